// The user's own methods: written in the page or dropped as vectors, kept, and kept apart.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "../support/fixture.mjs";
import { png } from "../support/pictures.mjs";

const LAYOUT = "function describe(picture) {\n  return resize(picture, 2, 2).pixels();\n}\n";
const CITY_BLOCK = "const distance = (a, b) => a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0);";

const addPictures = (app) =>
  app.add(
    "c",
    app.folder("set", Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`${"abc"[n % 3]}/${n}.png`, png(n)]))),
  );
const refusal = (app, method) =>
  app.page.evaluate(
    (method) =>
      collection.addMethod({ name: "m", ...method }).then(
        () => "",
        ({ message }) => message,
      ),
    method,
  );

test("a student writes a method, meets an error and an endless loop, and then finds it everywhere", async ({ app }) => {
  const { page } = app;
  await addPictures(app);
  await app.go("Own methods");
  const run = async (source) => {
    await page.getByLabel("Code", { exact: true }).press("Control+a");
    await page.keyboard.insertText(source);
    await page.keyboard.press("Control+Enter");
  };
  await page.getByLabel("Name").fill("<i>Mine");
  await run(
    "let seen = 0;\nfunction describe(picture) {\n  console.log('picture', ++seen);\n  return picture.pixel(seen === 2 ? -1 : 0, 0);\n}",
  );
  await expect(page.getByRole("alert")).toHaveText(/^Line 4, with “set\/a\/3.png”: There is no pixel \(-1, 0\)/);
  await expect(page.locator(".printed")).toHaveText("picture 1\npicture 2");
  await run("function describe() { for (;;); }");
  await page.getByText("Running describe").waitFor();
  await app.button("Cancel").click();
  await expect(page.locator("iframe")).toHaveCount(0);
  await run(LAYOUT);
  await page.getByText("“<i>Mine” is ready. From code: 12 numbers").waitFor();

  await page.reload();
  await expect(page.getByLabel("Code", { exact: true })).toContainText("resize(picture, 2, 2)");
  await app.button("Search <i>Mine").click();
  await expect(app.results()).toHaveCount(9);
  await expect(app.results().first()).toContainText("distance 0.000");
  await app.go("Overview");
  await page.getByLabel("Laid out by").selectOption("<i>Mine");
  await expect(page.locator(".tile")).toHaveCount(9);
  await app.go("Evaluate");
  await app.button("Run the evaluation").click();
  expect((await app.table("Scores (%)")).map(([name]) => name).slice(-2)).toEqual(["<i>Mine, re-ranked", "<i>Mine"]);

  await app.go("Own methods");
  await run(LAYOUT + CITY_BLOCK);
  await page.getByText("is ready. From code: 12 numbers a picture. Distance: its own").waitFor();
  await app.go("Evaluate");
  await expect(page.getByText("changed after this run")).toBeVisible();
  expect((await app.save(app.button("Save the report"))).text).toMatch(/&lt;i&gt;Mine.*Outdated/s);
});

test("code that is wrong is refused by line and picture, and leaves the earlier method as it was", async ({ app }) => {
  await addPictures(app);
  await refusal(app, { source: LAYOUT });
  const before = await app.page.evaluate(() => collection.status.methods);
  const cases = {
    "function describe(p) {\n  return [1;\n}": "Line 2: Unexpected token.",
    "\n\nnothing();": "Line 3: nothing is not defined.",
    "function descibe() {}": "The code must define a function describe(picture).",
    "function describe() {}": "With “set/a/0.png”: describe must return a list of numbers, but it returned nothing.",
    "const describe = () => [1, 0 / 0]": "Number 2 in the vector of “set/a/0.png” is NaN.",
    "let n = 1; const describe = () => Array(n++).fill(1)":
      "The vector of “set/a/3.png” has 2 numbers, but that of “set/a/0.png” has 1. All need one length.",
    [`${LAYOUT}const distance = (a, b) => (a === b ? 0 : a.b.c)`]:
      /^Line 4, comparing “set\/a\/0.png” with “set\/a\/3.png”: /,
    [`${LAYOUT}const distance = () => NaN`]: "The distance from “set/a/0.png” to “set/a/0.png” is NaN.",
  };
  for (const [source, message] of Object.entries(cases)) expect(await refusal(app, { source })).toMatch(message);
  expect(await refusal(app, { name: "PSNR", source: LAYOUT })).toMatch("built-in method");
  expect(await app.page.evaluate(() => collection.status.methods)).toEqual(before);
});

test("a distance of one's own ranks as the built-in one, for outside pictures too, and a backup runs no code", async ({
  app,
}) => {
  await addPictures(app);
  const outcome = await app.page.evaluate(
    async ([layout, cityBlock]) => {
      await collection.addMethod({ name: "own", source: layout + cityBlock });
      await collection.addMethod({ name: "built in", source: layout, distance: "cityblock" });
      await collection.addMethod({ name: "lbg", source: "const describe = (picture) => lbg(picture, 16)" });
      await collection.setNote("answer/1", "é");
      const [first, second] = await collection.images();
      await collection.remove([second.id]);
      const ranked = async (of, method, query, rerank) =>
        (await of.search(query ?? (await of.browse())[0], { method, rerank })).map(({ path, score }) => [path, score]);
      const outside = await collection.original(first.id);
      const pairs = [];
      for (const request of [[], [outside], [undefined, true], [{ picture: outside, region: [0, 0, 0.5, 1] }, true]]) {
        pairs.push([await ranked(collection, "own", ...request), await ranked(collection, "built in", ...request)]);
      }
      pairs.push([pairs[0][0], pairs[1][0]], [await ranked(collection, "lbg"), await ranked(collection, "codebook")]);

      let frames = 0;
      const count = (changes) =>
        (frames += changes.filter(({ addedNodes }) => addedNodes[0]?.tagName === "IFRAME").length);
      new MutationObserver(count).observe(document.body, { childList: true });
      const restored = await lookalike.restore(await collection.backup(), "restored");
      const score = async (of) =>
        (await of.evaluate({ methods: ["own"], rerank: [true, false] })).map(({ map }) => map);
      pairs.push([await ranked(restored, "own"), pairs[0][0]], [await score(restored), await score(collection)]);
      pairs.push([await restored.notes(), { "answer/1": "é" }]);

      await restored.add([new File([outside, "x"], "late.png")]);
      const late = await restored.evaluate({ methods: ["own"] }).catch(({ message }) => message);
      return {
        pairs,
        frames,
        late,
        lacking: (await restored.searchInDetail((await restored.browse())[1], { method: "own" })).lacking,
      };
    },
    [LAYOUT, CITY_BLOCK],
  );
  for (const [one, other] of outcome.pairs) expect(one).toEqual(other);
  expect(outcome.pairs[0][0]).toHaveLength(8);
  expect(outcome).toMatchObject({
    frames: 0,
    lacking: 1,
    late: "“own” has no vector for “late.png”, which came later. Run its code again.",
  });
});

test("a dropped CSV file becomes a method", async ({ app }) => {
  await addPictures(app);
  const lines = Array.from({ length: 9 }, (_, n) => `${n}.png;${n % 3},5;${n / 100}`);
  await app.go("Own methods");
  await app.drop([
    join(app.folder("vectors", { "from python.csv": ["file;x;y", ...lines].join("\r\n") }), "from python.csv"),
  ]);
  await app.button("Add the method").click();
  await app.page.getByText("Added “from python”. From a file: 2 numbers").waitFor();
  expect(await app.page.evaluate(async () => (await collection.evaluate({ methods: ["from python"] }))[0].map)).toBe(
    100,
  );
});

test("the code reaches no storage, no other tab and no server, not even the site's own", async ({ app, site }) => {
  const asked = [];
  const server = createServer((request, response) => response.end(String(asked.push(request.url))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const page = await app.restart(site.url, { offline: false });
  await addPictures(app);
  const addresses = [`http://127.0.0.1:${server.address().port}/`, `${site.url}icon.svg`];
  const source = `
    const tries = {
      database: () => indexedDB.open("lookalike"),
      caches: () => caches.keys(),
      files: () => navigator.storage.getDirectory(),
      locks: () => navigator.locks.query(),
      page: () => parent.lookalike.version,
      ...Object.fromEntries(${JSON.stringify(addresses)}.flatMap((address) => [
        ["fetch " + address, () => fetch(address, { mode: "no-cors" })],
        ["import " + address, () => importScripts(address)],
      ])),
    };
    async function describe() {
      new BroadcastChannel("lookalike").postMessage("erased");
      for (const [name, attempt] of Object.entries(tries)) {
        try { await attempt(); console.log(name); } catch {}
      }
      console.log(origin);
      return [1];
    }`;
  const outcome = await page.evaluate(async (source) => {
    const [printed, heard] = [new Set(), []];
    new BroadcastChannel("lookalike").onmessage = ({ data }) => data === "erased" && heard.push(data);
    await collection.addMethod({ name: "m", source, onPrint: (line) => printed.add(line) });
    return [[...printed], heard];
  }, source);
  server.close();
  expect([...outcome, asked]).toEqual([["null"], [], []]);
  app.errors = app.errors.filter((error) => !/Content Security Policy/.test(error));
});

// The deep pass, and the explanation of the methods that rank on a graph.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";
import { expect, test } from "../support/fixture.mjs";
import { jpeg, resaved, samplePng } from "../support/pictures.mjs";

const pictures = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, place) => [`${place}.png`, samplePng(3 * place)]));

test("Chromium runs the deep network on relaxed SIMD, and plain SIMD gives the same bits", async ({ app }) => {
  const generated = (name, encoding) => readFileSync(join(root, "www/generated", name), encoding);
  const page = await app.tab("about:blank");
  const usesRelaxedSimd = async ([glue, wasm, patches]) => {
    const module = Uint8Array.fromBase64(wasm);
    for (const { bytes, offset } of patches) module.set(bytes, offset);
    const core = await import(URL.createObjectURL(new Blob([glue], { type: "text/javascript" })));
    await core.default({ module_or_path: module });
    return core.usesRelaxedSimd();
  };
  const parts = [generated("lookalike.js", "utf8"), generated("lookalike_bg.wasm", "base64")];
  const patches = JSON.parse(generated("relaxed.json"));
  expect(await page.evaluate(usesRelaxedSimd, [...parts, patches])).toBe(true);
  expect(await page.evaluate(usesRelaxedSimd, [...parts, patches.filter((_, place) => place % 2)])).toBe(false);

  const folder = app.folder("photos", pictures(12));
  const scores = async (name, tab) => {
    await app.add(name, folder, {}, tab);
    // Ids go by which worker finishes first, so the query is chosen by its path.
    return tab.evaluate(async () => collection.search((await collection.browse())[0], { rerank: false }));
  };
  const relaxed = await scores("relaxed", app.page);
  await app.context.addInitScript(() => {
    const { validate } = WebAssembly;
    WebAssembly.validate = (bytes) => !bytes.join().includes("253,146,2") && validate(bytes);
  });
  const withoutIds = (hits) => hits.map(({ path, score }) => [path, score]);
  expect(withoutIds(await scores("plain", await app.tab()))).toEqual(withoutIds(relaxed));
});

test("the deep pass can be paused, holds nothing up, and goes on after a restart", async ({ app }) => {
  await app.add("c", app.folder("photos", pictures(96)));
  await app.page.evaluate(() => collection.indexed({ deep: false }));
  await app.button("Pause").click();
  await expect(app.page.getByText("Preparing the best match is paused")).toBeVisible();
  const meanwhile = await app.page.evaluate(async () => {
    const [best, quick] = await Promise.all(
      ["best", "quick"].map((method) => collection.searchInDetail(0, { method, provisional: true })),
    );
    const found = await collection.search(await collection.original(5), { provisional: true });
    await Promise.all([collection.duplicates(), collection.groups(), collection.map()]);
    return { best, quick, match: found[0].match, status: collection.status };
  });
  expect(meanwhile.best).toMatchObject({ method: "quick", provisional: true, hits: meanwhile.quick.hits });
  expect(meanwhile.quick.provisional).toBe(false);
  expect(meanwhile.match).toBeDefined();
  expect(meanwhile.status).toMatchObject({ paused: true, indexed: false, quicklyIndexed: true });

  await app.go("Overview");
  await expect(app.page.getByText("This is provisional until indexing ends.")).toBeVisible();
  await app.button("Resume").click();
  await app.page.getByText("running the deep network").waitFor();
  const page = await app.restart();
  await page.locator(".cell .pick").first().click();
  await expect(app.results()).toHaveCount(20);
  const final = await page.evaluate(async () => {
    const collection = await lookalike.open("c");
    await collection.indexed();
    return collection.searchInDetail((await collection.browse())[0], { provisional: true });
  });
  expect(final).toMatchObject({ method: "best", provisional: false });
  await expect(page.getByText("These results are provisional")).toBeHidden();
});

test("the shares of every kind of result add up to its score, and its parts to the plain cosine", async ({ app }) => {
  await app.add("c", app.folder("photos", { ...pictures(40), "a.jpg": jpeg(1, 600, 400), "b.jpg": jpeg(2) }));
  const crop = [...resaved(jpeg(1, 600, 400), 400, [0.1, 0.1, 0.6, 0.6])];
  const explained = await app.page.evaluate(async (crop) => {
    const searches = [
      [3, {}],
      [[3, 7], { method: "quick", unlike: [20] }],
      [3, { method: "vocabulary", rerank: false }],
      [new Blob([Uint8Array.from(crop)]), {}],
      [{ picture: 3, region: [0.2, 0.2, 0.6, 0.6] }, { confirm: false }],
    ];
    const all = [];
    for (const [query, options] of searches) {
      const hits = await collection.search(query, { ...options, limit: 42 });
      const plain = await collection.search(query, { ...options, limit: 42, rerank: false });
      for (const place of [0, 2, 30]) {
        const { heat, ...why } = await collection.why(query, hits[place].id, options);
        const plainPlace = plain.findIndex(({ id }) => id === hits[place].id);
        const cosine = options.unlike ? undefined : plain[plainPlace].score;
        all.push({ why, heat: heat.map(({ part }) => part), place, plainPlace, cosine, score: hits[place].score });
      }
    }
    return all;
  }, crop);
  const sum = (shares) => shares.reduce((total, { value }) => total + value, 0);
  for (const { why, heat, place, plainPlace, cosine, score } of explained) {
    expect([why.score, why.rank, why.plainRank]).toEqual([score, place + 1, plainPlace + 1]);
    expect(sum(why.terms)).toBeCloseTo(score, 5);
    if (cosine !== undefined) expect(sum(why.parts)).toBeCloseTo(cosine, 4);
    expect(heat).toEqual(why.parts.map(({ part }) => part));
    // The cosine is the remainder, so it would grow if the neighbours' shares were wrong.
    if (why.method !== "vocabulary") expect(Math.abs(why.terms[0].value)).toBeLessThanOrEqual(0.02);
  }
  const origins = new Set(explained.flatMap(({ why }) => why.terms.map(({ origin }) => origin.from)));
  expect([...origins].sort()).toEqual(["confirming", "cosine", "lead", "neighbour", "otherNeighbours", "unwanted"]);
});

test("“Why this result” explains the method that ranked it, and the score on its card", async ({ app }) => {
  const { page } = app;
  await app.add("c", app.folder("photos", pictures(40)));
  await page.evaluate(() => collection.indexed());
  await page.locator(".cell .pick").first().click();
  await expect(page.locator(".search-verdict strong")).not.toBeEmpty();
  const card = app.results().nth(5);
  const [score] = (await card.locator("strong").textContent()).match(/-?\d\.\d{3}/);
  await card.getByRole("button", { name: /^Why/ }).click();
  await expect(page.getByText(`Best match: rank 6, with a score of ${score}.`)).toBeVisible();
  const rows = await app.table("What makes up the score");
  expect(rows.pop()).toEqual(["The score", score]);
  expect(rows.reduce((sum, [, value]) => sum + Number(value), 0).toFixed(3)).toBe(score);
  await expect(page.locator(".heat-pair img")).toHaveCount(8);
  await expect(page.getByText("MSE and PSNR")).toBeHidden();
  await page.getByLabel("Ranked by").selectOption({ label: "Vocabulary" });
  await expect(page.locator(".heat-pair img")).toHaveCount(4);
  await page.getByLabel("Ranked by").selectOption({ label: "PSNR" });
  await expect(page.getByRole("heading", { name: "MSE and PSNR" })).toBeVisible();
});

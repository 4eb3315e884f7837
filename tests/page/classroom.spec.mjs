// The classroom's views, and everything that a student hands in.
import { join } from "node:path";
import { expect, test } from "../support/fixture.mjs";
import { png, samplePng } from "../support/pictures.mjs";

async function startLab(app) {
  await app.button("Start the lab").click();
  await app.page.getByText("The lab is ready").waitFor();
}

test("category search gathers examples from the collection and from outside", async ({ app }) => {
  const { page } = app;
  await startLab(app);
  await page.getByLabel("Filter by name").fill("blue-mug-0");
  await page.getByRole("heading", { name: "7 pictures" }).waitFor();
  await app.button("Select all").click();
  await app.button("Search with these").click();
  await app.button("Their category").click();
  await app.choose("From a file", [join(app.folder("outside", { "teapot.png": samplePng(200) }), "teapot.png")]);
  await expect(page.locator(".examples li")).toHaveCount(8);
  await expect(page.getByRole("heading", { name: "The winner: blue-mug" })).toBeVisible();
  const settings = [
    ["Distance", "City block"],
    ["Global codebook", "Sequential"],
    ["Codebook size", "8"],
    ["Method", "Best match"],
  ];
  for (const [label, option] of settings) {
    const earlier = await app.table("Categories, nearest first");
    await page.getByLabel(label, { exact: true }).selectOption(option);
    await expect.poll(() => app.table("Categories, nearest first")).not.toEqual(earlier);
  }
  await expect(page.locator(".cell").first()).toContainText("blue-mug");
});

test("exports open right, and a hostile label stays text in all of them", async ({ app }) => {
  const { page } = app;
  const labels = ["=1+1", "<img src=x onerror=alert(1)>", 'é, "quoted"'];
  await app.add(
    "c",
    app.folder("set", Object.fromEntries(Array.from({ length: 12 }, (_, seed) => [`${seed}.png`, png(seed)]))),
  );
  const sheet = [
    "My labels",
    "",
    "File;Category",
    ...Array.from({ length: 12 }, (_, n) => `${n}.PNG;"${labels[n % 3].replaceAll('"', '""')}"`),
    "gone.png;x",
  ];
  await app.go("Categories");
  await app.choose("Import labels", [
    join(app.folder("sheets", { "labels.csv": Buffer.from(sheet.join("\r\n"), "latin1") }), "labels.csv"),
  ]);
  expect(await app.table("Rows that are not used")).toEqual([["16", "gone.png", "No picture has this path"]]);
  await app.button("Apply these labels").click();
  await page.getByText("Changed 12 labels.").waitFor();
  const exported = await app.save(app.button("Export labels"));
  expect(exported.text).toMatch(/^\ufeff"path","label"\r\n"set\/0.png","'=1\+1"\r\n/);
  await page.evaluate(async () => collection.label(await collection.browse(), "lost"));
  await app.choose("Import labels", [exported.path]);
  await app.button("Apply these labels").click();
  await expect(page.locator(".cards strong")).toHaveText([labels[1], labels[0], labels[2]]);

  await app.go("Evaluate");
  await app.button("Run the evaluation").click();
  expect((await app.save(app.button(/^CSV of By category/))).text).toMatch(/\r\n"'=1\+1",4,[\d.]+,[\d.]+\r\n/);
  const svg = await app.save(app.button(/^SVG of Confusion matrix/));
  expect(
    await page.evaluate(
      (text) => new DOMParser().parseFromString(text, "image/svg+xml").documentElement.textContent,
      svg.text,
    ),
  ).toContain("<img src=x");
  const { bytes } = await app.save(app.button("PNG of Precision against recall"));
  expect([bytes.subarray(1, 4).toString(), bytes.readUInt32BE(16)]).toEqual(["PNG", 1440]);
  await page.locator(".cells rect").first().click();
  await expect(
    page
      .getByRole("dialog", { name: /nearest to/ })
      .locator(".cell")
      .first(),
  ).toBeVisible();
  await page.keyboard.press("Escape");

  const fingerprint = await page.evaluate(() => collection.fingerprint());
  const report = await app.tab(`file://${(await app.save(app.button("Save the report"))).path}`);
  for (const text of [fingerprint, "Lookalike 0.", "codebook size 16", "Seed", labels[1]])
    await expect(report.locator("body")).toContainText(text);
  await expect(report.locator("img, script, link")).toHaveCount(0);
  await expect(report.locator("svg").first()).toBeVisible();
  await report.close();

  await app.button("Search with worst query 1").click();
  await expect(app.results()).toHaveCount(12);
  expect((await app.save(app.button("CSV of the results"))).text.split("\r\n")).toHaveLength(14);
});

test("an evaluation can be cancelled, and a search never waits behind it", async ({ app }) => {
  const outcome = await app.page.evaluate(async () => {
    const [collection, controller] = [await lookalike.open("c"), new AbortController()];
    await collection.add(await lookalike.sample());
    const { promise: hasBegun, resolve } = Promise.withResolvers();
    const options = { methods: ["codebook"], codebookSizes: Array(200).fill(256), signal: controller.signal };
    const evaluation = collection.evaluate({
      ...options,
      onProgress: ({ stage }) => stage === "Scoring queries" && resolve(),
    });
    await hasBegun;
    const hits = await collection.search(await collection.original(0), { method: "psnr" });
    controller.abort();
    return [hits[0].id, await evaluation.catch(({ name }) => name)];
  });
  expect(outcome).toEqual([0, "AbortError"]);
});

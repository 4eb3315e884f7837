// Finding the very thing: confirmed matches, the verdict, and the proof.
import { join } from "node:path";
import { DATA, expect, pick, test } from "../support/fixture.mjs";
import { jpeg, resaved, scenes } from "../support/pictures.mjs";
import { measureVeryThing } from "../support/very-thing.mjs";

const ORIGINAL = jpeg(500, 400, 300);
const BOX = [0.1, 0.2, 0.5, 0.6];
const FILES = {
  ...scenes(20),
  "roll-0/original.jpg": ORIGINAL,
  "roll-1/part.jpg": resaved(ORIGINAL, 400, [0.65, 0.5, 0.35, 0.5]),
};
const QUERIES = {
  "absent.jpg": jpeg(501, 400, 300),
  "crop.jpg": resaved(ORIGINAL, 400, BOX),
  "smooth.jpg": resaved(ORIGINAL, 400, [0.4, 0.4, 0.03, 0.04]),
};

async function prepare(app) {
  await app.add("My pictures", app.folder("photos", FILES));
  await app.page.evaluate(() => collection.indexed());
  const folder = app.folder("queries", QUERIES);
  await pick(
    app.page,
    Object.keys(QUERIES).map((name) => join(folder, name)),
  );
  await app.page.evaluate(async () => {
    [window.absent, window.crop, window.smooth] = files;
    window.ids = Object.fromEntries((await collection.images()).map(({ id, path }) => [path.split("/").at(-1), id]));
    window.ask = async (...args) => {
      const { hits, verdict } = await collection.searchInDetail(...args);
      const matches = hits
        .filter((hit) => hit.match)
        .map(({ path, match }) => [path.split("/").at(-1), match.relation]);
      return { verdict, matches, hits };
    };
  });
  return folder;
}

const verdict = (app) => app.page.locator(".search-verdict");

test("a search confirms outside pictures and boxes, and stored ones when asked", async ({ app }) => {
  await prepare(app);
  const { page } = app;
  const found = await page.evaluate(() => ask(crop));
  expect(found).toMatchObject({
    verdict: { answer: "found", found: 1, more: false },
    matches: [["original.jpg", "contains"]],
  });
  const [left, top, width, height] = BOX;
  const corners = [left, top, left + width, top, left + width, top + height, left, top + height];
  expect(found.hits[0].match.outline.flat()).toEqual(corners.map((corner) => expect.closeTo(corner, 1.7)));
  const scores = found.hits.map(({ score }) => score);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  expect([scores[0] > 0.899, scores[1] < 0.899]).toEqual([true, true]);

  expect(await page.evaluate(() => ask(absent))).toMatchObject({ verdict: { answer: "absent" }, matches: [] });
  expect(await page.evaluate(() => ask(smooth))).toMatchObject({ verdict: { answer: "featureless" }, matches: [] });
  for (const options of [{ confirm: false }, { rerank: false }, { method: "vocabulary", confirm: true }])
    expect(await page.evaluate((options) => ask(crop, options), options)).toMatchObject({
      verdict: undefined,
      matches: [],
    });
  expect((await page.evaluate(() => ask(crop, { category: "roll-1" }))).matches).toEqual([]);
  expect((await page.evaluate(() => ask(crop, { unlike: [ids["original.jpg"]] }))).matches).toEqual([]);

  expect((await page.evaluate(() => ask(ids["original.jpg"]))).matches).toEqual([]);
  expect(await page.evaluate(() => ask(ids["original.jpg"], { confirm: true }))).toMatchObject({
    verdict: { found: 1 },
    matches: [
      ["original.jpg", "same"],
      ["part.jpg", "part"],
    ],
  });
  const boxed = (region) => page.evaluate((region) => ask({ picture: ids["original.jpg"], region }), region);
  expect((await boxed([0.6, 0.45, 0.4, 0.55])).matches.map(([name]) => name).sort()).toEqual([
    "original.jpg",
    "part.jpg",
  ]);
  expect((await boxed(BOX)).verdict.answer).toBe("absent");
});

test("matches follow removal and later imports, and a reload gives the same", async ({ app }) => {
  const queries = await prepare(app);
  const before = await app.page.evaluate(() => ask(crop));
  await app.page.evaluate(() => collection.remove([ids["original.jpg"]]));
  expect((await app.page.evaluate(() => ask(crop))).verdict.answer).toBe("absent");
  await app.add("My pictures", app.folder("photos", FILES));
  const page = await app.restart();
  await pick(page, [join(queries, "crop.jpg")]);
  const after = await page.evaluate(async () => (await lookalike.open("My pictures")).search(files[0]));
  expect(after.map(({ id, ...hit }) => hit)).toEqual(before.hits.map(({ id, ...hit }) => hit));
});

test("a search says so while pictures are not indexed, and buries no near picture of a smooth crop", async ({
  app,
}) => {
  await prepare(app);
  await pick(app.page, app.folder("more", scenes(150, 240, 160, 100)));
  const early = await app.page.evaluate(() => collection.add(files).then(() => ask(absent, { provisional: true })));
  expect(early.verdict.answer).toBe("unfinished");
  const [ranked, plain] = await app.page.evaluate(async () => [
    await collection.search(smooth, { limit: 200 }),
    await collection.search(smooth, { limit: 30, rerank: false }),
  ]);
  for (const [place, { id }] of plain.entries())
    expect(ranked.findIndex((hit) => hit.id === id)).toBeLessThan(2 * (place + 1));
});

test("the page gives its verdict, outlines the match, and shows the proof", async ({ app }) => {
  const queries = await prepare(app);
  const { page } = app;
  const searchWith = async (name) => {
    await app.go("Search");
    await app.choose("From a file", [join(queries, name)]);
  };
  await searchWith("absent.jpg");
  await expect(verdict(app)).toHaveText("No picture here contains this. These look alike.");
  await searchWith("smooth.jpg");
  await expect(verdict(app)).toContainText("too little detail");
  await searchWith("crop.jpg");
  await expect(verdict(app)).toContainText("Found in 1 picture.");
  await expect(app.results().first()).toContainText("Contains it");
  await expect(page.locator(".match-outline")).toHaveCount(1);

  await app.button("Why original.jpg?").click();
  await expect(page.getByText(/^Confirmed, with \d+ points/)).toBeVisible();
  expect(await page.locator(".matched-pair .agreeing").count()).toBeGreaterThan(20);
  await app.button("Step through it").click();
  for (const title of ["Keypoints", "Visual words", "Votes", "Pairs", "RANSAC"]) {
    await expect(page.locator(".matching-step strong")).toContainText(title);
    await app.button("Step forward").click();
  }
  await page.getByRole("slider", { name: "Step" }).press("End");
  await expect(page.locator(".matching-step")).toContainText("Confirmed");
});

test("a stored picture's matches come first, unless that would move a result under the pointer", async ({ app }) => {
  await prepare(app);
  const corners = [0, 0.3, 0.6].map((top) => [`corner-${top}.jpg`, resaved(ORIGINAL, 400, [0, top, 0.3, 0.4])]);
  await app.add("My pictures", app.folder("corners", Object.fromEntries(corners)));
  const { page } = app;
  await page.evaluate(() => collection.indexed());
  const names = () =>
    page.locator(".results .pick").evaluateAll((picks) => picks.map(({ title }) => title.split("/").at(-1)));
  const painted = await page.evaluate(async () =>
    (await ask(ids["original.jpg"])).hits.map(({ path }) => path.split("/").at(-1)),
  );
  await app.go("Pictures");
  await page.locator('.pick[title$="part.jpg"]').click();
  await expect(verdict(app)).toContainText("Found in 1 other picture.");
  const { y } = await app.results().first().boundingBox();

  await app.button("Search with original.jpg").click();
  await expect(app.button("Show matches first")).toBeVisible();
  expect([await names(), (await app.results().first().boundingBox()).y]).toEqual([painted, y]);
  await app.button("Show matches first").click();
  await expect(app.results().nth(1)).toContainText("A crop or part of it");

  await page.goBack();
  await expect(app.results().first()).toContainText("part.jpg");
  await page.goForward();
  await expect(app.results().nth(1)).toContainText("A crop or part of it");
});

test("an evaluation scores `best` with and without confirming, as searches would", async ({ app }) => {
  const pair = (seed) => {
    const whole = jpeg(seed, 400, 300);
    return [
      [`${seed}/whole.jpg`, whole],
      [`${seed}/part.jpg`, resaved(whole, 400, [0.55, 0.5, 0.45, 0.5])],
    ];
  };
  await app.add("My pictures", app.folder("pairs", Object.fromEntries([1, 2, 3, 4, 5, 6].flatMap(pair))));
  const { plain, confirming, searched } = await app.page.evaluate(async () => {
    const [plain, confirming] = await collection.evaluate({ methods: ["best"], confirm: [false, true] });
    let sum = 0;
    for (const { id, label } of await collection.images())
      sum += 100 / (await collection.search(id, { confirm: true })).findLastIndex((hit) => hit.label === label);
    return { plain: plain.map, confirming: confirming.map, searched: sum / 12 };
  });
  expect(confirming).toBeCloseTo(searched, 6);
  expect(confirming).toBeGreaterThan(plain);
  await app.go("Evaluate");
  await app.button("Run the evaluation").click();
  const runs = (await app.table("Scores (%)")).map(([name]) => name);
  expect(runs).toEqual(expect.arrayContaining(["Best match", "Best match, confirming"]));
});

test("phone photos, covers and edits find the very thing among real pictures, and absent ones do not", async ({
  app,
}) => {
  test.skip(!DATA, "LOOKALIKE_DATA names no data folder");
  test.slow();
  await app.page.evaluate(async () => {
    window.collection = await lookalike.open("real");
  });
  const { milliseconds, ...figures } = await measureVeryThing(app.page, DATA);
  console.log(figures);
  expect(figures.photoFirst).toBeGreaterThanOrEqual(98);
  expect(figures.coverMap).toBeGreaterThanOrEqual(96);
  expect(figures.editFirst).toBeGreaterThanOrEqual(97);
  expect(figures.editConfirmed).toBeGreaterThanOrEqual(88);
  expect(figures.absentConfirmed).toBeLessThanOrEqual(1);
});

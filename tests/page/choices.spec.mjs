// Looking changes nothing, and the page does what it says.
import { join } from "node:path";
import { expect, test } from "../support/fixture.mjs";
import { jpeg, png, resaved, scenes } from "../support/pictures.mjs";

/** Opens the collection "c", of `count` pictures in categories of ten, which the page then shows. */
async function withPictures(app, count = 30) {
  await app.add("c", app.folder("photos", scenes(count)));
  await app.page.getByRole("heading", { name: `${count} pictures` }).waitFor();
}

const counts = (app) =>
  app.page.evaluate(async () => {
    const all = await Promise.all((await lookalike.collections()).map(({ name }) => lookalike.open(name)));
    return all.map(({ status }) => [status.name, status.count, status.temporary]);
  });

test("an evaluation's failures are looked at without changing the settings, and the report names those used", async ({
  app,
}) => {
  const { page } = app;
  await withPictures(app);
  const settings = () => page.evaluate(() => collection.status.settings);
  const before = await settings();
  await app.go("Evaluate");
  for (const box of await page.getByRole("group", { name: "Methods" }).locator("label").all()) {
    if (!(await box.textContent()).includes("LBG")) await box.click();
  }
  const sizes = page.getByRole("group", { name: "Codebook sizes" });
  await sizes.getByLabel("4", { exact: true }).check();
  await sizes.getByLabel("16", { exact: true }).uncheck();
  await app.button("Run the evaluation").click();
  await page.locator(".cells rect").first().click();
  await page.getByRole("dialog").locator(".pick").first().waitFor();
  await page.keyboard.press("Escape");
  const report = (await app.save(app.button("Save the report"))).text;
  expect(report).toMatch(/Settings<\/td><td[^>]*>codebook size 4<\/td>/);
  expect(report).toMatch(/Confusions: .*The worst queries: /s);
  expect(report).not.toMatch(/click/i);
  await app.button("Search with worst query 1").click();
  await expect(app.results()).toHaveCount(20);
  await expect(page.getByText("The run used 4")).toBeVisible();
  expect(await settings()).toEqual(before);
});

test("a number field keeps what is typed while the collection changes, and never shows a value it does not use", async ({
  app,
}) => {
  const { page } = app;
  await withPictures(app);
  await app.go("Clusters");
  const field = page.getByLabel("Clusters (k)");
  await field.fill("1");
  await page.evaluate(() => collection.remove([0]));
  await page.getByText("1 to 10 of 29").waitFor();
  await page.keyboard.type("2");
  await page.keyboard.press("Tab");
  await expect.poll(() => page.evaluate(() => collection.status.settings.k)).toBe(12);
  await field.fill("999");
  await page.keyboard.press("Tab");
  await expect(field).toHaveValue("12");
  await expect(page.getByRole("alert")).toContainText("stays 12");
});

test("an experiment goes on while the user looks elsewhere, and its tables show only under its own seed", async ({
  app,
}) => {
  const { page } = app;
  await withPictures(app);
  await app.go("Papers");
  await app.button("Run the experiment").click();
  await app.go("Pictures");
  await expect(page.getByText("has finished")).toBeVisible();
  await app.go("Papers");
  for (const [, ...spread] of await app.table("The spread of the speed-up"))
    expect(spread.map(Number)).toEqual(spread.map(Number).toSorted((a, b) => a - b));
  await page.getByLabel("Seed").fill("2");
  await page.keyboard.press("Tab");
  await expect(page.getByText("The last run used seed 1")).toBeVisible();
  await expect(page.locator("table")).toHaveCount(0);
});

test("a folder dropped on the search zone is searched with, and never added", async ({ app }) => {
  await withPictures(app);
  const outside = { "a.jpg": resaved(jpeg(17), 120), "deep/b.jpg": resaved(jpeg(17), 100), "notes.txt": "text" };
  await app.drop([app.folder("outside", outside)], 1000);
  await expect(app.results().first()).toContainText("photo-17.jpg");
  await expect(app.page.locator(".examples li")).toHaveCount(2);
  await app.drop([app.folder("many", scenes(51, 16, 16, 100))], 1000);
  await expect(app.page.getByRole("alert")).toContainText("Nothing was added");
  expect(await counts(app)).toEqual([["c", 30, false]]);
  await app.button("Add 2 pictures to the collection").click();
  await expect(app.page.getByText("Added 2 pictures")).toBeVisible();
  await expect(app.button(/to the collection$/)).toBeHidden();
});

test("a drop that waits its turn goes where it was dropped, and each import keeps its skipped files", async ({
  app,
  site,
}) => {
  const page = await app.restart(site.url, { offline: false, serviceWorkers: "block" });
  await withPictures(app, 2);
  await page.evaluate(async () => {
    await lookalike.open("other");
    const { add } = collection;
    const gate = Promise.withResolvers();
    window.release = gate.resolve;
    collection.add = (...args) => gate.promise.then(() => add(...args));
  });
  await app.choose("Add a folder", app.folder("first", { "1.png": png(1), "bad.jpg": "" }));
  await app.choose("Add a folder", app.folder("second", { "2.png": png(2), "a.txt": "a", "b.txt": "b" }));
  await page.getByLabel("Collection", { exact: true }).selectOption("other");
  await page.getByRole("heading", { name: "Drop a folder" }).waitFor();
  await page.evaluate(() => release());
  await expect(app.button(/skipped: see why/)).toHaveText(["2 skipped: see why", "1 skipped: see why"]);
  await expect(page.getByLabel("Collection", { exact: true }).locator("option:checked")).toHaveText("other");
  expect(await counts(app)).toEqual([
    ["c", 4, false],
    ["other", 0, false],
  ]);
});

test("pictures for this visit go into the collection just created", async ({ app }) => {
  await app.go("Storage");
  await app.button("New collection").click();
  await app.page.keyboard.type("   \n");
  await app.page.getByLabel("Name").fill("Trip");
  await app.button("Create").click();
  await app.page.getByRole("heading", { name: "Drop a folder" }).waitFor();
  await app.choose("Add a folder", app.folder("photos", scenes(3)));
  await app.button("Only for this visit").click();
  await expect(app.page.getByRole("heading", { name: "3 pictures" })).toBeVisible();
  expect(await counts(app)).toEqual([["Trip", 3, true]]);
});

test("imports from the sample all go to one collection", async ({ app, site }) => {
  const page = await app.restart(site.url, { offline: false, serviceWorkers: "block" });
  await page.evaluate(() => lookalike.open("Sample").then(() => {}));
  for (const number of [1, 2]) {
    await page.getByLabel("Collection", { exact: true }).selectOption("Sample");
    await page.getByRole("heading", { name: "Drop a folder" }).waitFor();
    await app.choose("Add a folder", app.folder(`roll ${number}`, { "a.png": png(number) }));
    await page.getByRole("heading", { name: new RegExp(`^${number} picture`) }).waitFor();
  }
  expect(await counts(app)).toEqual([
    ["My pictures", 2, false],
    ["Sample", 0, false],
  ]);
});

test("each removal can be undone for a minute", async ({ app }) => {
  const { page } = app;
  await withPictures(app, 5);
  await page.clock.install();
  for (const number of [0, 1]) {
    await app.button(`Select photo-${number}.jpg`).click();
    await app.button("Remove").click();
    await page.getByRole("heading", { name: `${4 - number} pictures` }).waitFor();
  }
  await page.clock.fastForward(45_000);
  await app.button("Undo").last().click();
  await expect(app.button("photo-0.jpg")).toBeVisible();
  await expect(app.button("Undo")).toHaveCount(1);
  await page.clock.fastForward(16_000);
  await expect(app.button("Undo")).toHaveCount(0);
});

test("a double click searches with the picture clicked, and a box is shown only where it is used", async ({ app }) => {
  const { page } = app;
  await withPictures(app);
  await page.evaluate(() => collection.indexed());
  const { x, y } = await app.button("photo-3.jpg").boundingBox();
  await page.mouse.click(x + 80, y + 80);
  await expect(app.results()).toHaveCount(20);
  const steps = await page.evaluate(() => history.length);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect(await page.evaluate(() => history.length)).toBe(steps);

  await page.locator(".region-picker").press("ArrowRight");
  await expect(page.locator(".region")).toBeVisible();
  await app.results().nth(1).locator(".pick").click();
  await expect(page.locator(".region")).toBeHidden();
  await page.locator(".region-picker").press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect(app.button("Search with the whole picture")).toBeVisible();
});

test("a search survives the removal of an example, and an original is saved under its own name", async ({ app }) => {
  const { page } = app;
  await app.add("c", app.folder("photos", { ...scenes(4), "Été (2) IMG_1.JPEG": jpeg(9) }));
  await app.button("photo-0.jpg").click();
  await app.button("More like photo-1.jpg").click();
  await page.evaluate(async () => collection.remove(await collection.browse({ name: "photo-0" })));
  await expect(app.results()).toHaveCount(4);
  await expect(app.results().first()).toContainText("photo-1.jpg");
  await app.button(/^Open Été/).click();
  const picture = page.locator(".viewer img:not(.thumbnail)");
  const middle = async () => {
    const { x, width } = await picture.boundingBox();
    return [Math.round(x + width / 2), Math.round(width)];
  };
  const [centre, width] = await middle();
  await page.keyboard.press("+");
  await expect.poll(middle).toEqual([centre, 2 * width]);
  expect((await app.save(app.button("Save the original"))).path).toBe(join(app.scratch, "Été (2) IMG_1.JPEG"));
  await page.goBack();
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("a control character in a label breaks no export", async ({ app }) => {
  await withPictures(app, 20);
  await app.page.evaluate(() => collection.label([0, 1, 2], "a\u0001b\uFFFF"));
  await app.go("Evaluate");
  await app.button("Run the evaluation").click();
  expect((await app.save(app.button(/^SVG of Confusion matrix/))).text).toContain("a\uFFFDb\uFFFD");
  expect((await app.save(app.button(/^PNG of Confusion matrix/))).bytes.subarray(1, 4).toString()).toBe("PNG");
});

// Course files, and the lecture hall.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "../support/fixture.mjs";
import { jpeg } from "../support/pictures.mjs";

const NAME = '</script><img src=x onerror=alert(1)> "é" $&';

/** Runs in the page. */
async function figuresOf(name) {
  const collection = await lookalike.open(name, { create: false });
  const stages = new Set();
  const onProgress = ({ stage }) => stages.add(stage);
  collection.subscribe(({ indexing }) => indexing && onProgress(indexing));
  await collection.indexed();
  const runs = await collection.evaluate({ probes: [undefined, 1], confirm: [false, true], onProgress });
  return {
    runs,
    settings: collection.status.settings,
    fingerprint: await collection.fingerprint(),
    stages: [...stages],
  };
}

test("a course file from the site opens into its collection, indexed, and holds nothing else", async ({
  app,
  site,
}) => {
  const page = await app.restart(site.url, { offline: false });
  await app.add("private", app.folder("private", { "holiday-secret.jpg": jpeg(20, 64, 48) }));
  const photos = Array.from({ length: 6 }, (_, n) => [`${"ab"[n % 2]}/${n}.jpg`, jpeg(n, 1200, 900)]);
  await app.add("c", app.folder("set", { ...Object.fromEntries(photos), "a/removed-secret.jpg": jpeg(9, 64, 48) }));
  await page.evaluate(async () => {
    await collection.remove(await collection.browse({ name: "secret" }));
    await collection.configure({ k: 2, codebookSize: 8, base: (await collection.browse())[0] });
    await collection.addMethod({
      name: "mine",
      source: "const describe = (picture) => resize(picture, 1, 1).pixels()",
    });
    await collection.setNote("answer/1", "answer-secret");
  });
  const expected = await page.evaluate(figuresOf, "c");
  await page.getByLabel("Collection").selectOption("c");
  await app.go("Course");
  await page.getByLabel("Your questions").fill(`${NAME}\nin two lines\n\nSecond?`);
  await page.getByLabel("Course name").fill(NAME);
  await page.getByLabel("With the originals").uncheck();
  const told = await page.evaluate(
    (name) => Promise.all([false, true].map((originals) => collection.courseFileSize({ name, originals }))),
    NAME,
  );
  await expect(page.getByText(`It will take ${Math.round(told[0] / 1e6)} MB`)).toBeVisible();
  const { path, text, bytes } = await app.save(app.button("Save as a course file"));
  expect(Math.abs(bytes.length - told[0])).toBeLessThan(2000);
  expect(told[1] - told[0]).toBeGreaterThan(photos.reduce((sum, [, file]) => sum + file.length, 0));
  const carried = Buffer.concat(
    [...text.matchAll(/class="course-part">([^<]*)/g)].map(([, part]) => Buffer.from(part, "base64")),
  );
  expect(
    ["set/a/0.jpg", "-secret", jpeg(9, 64, 48)].map((part) => carried.includes(part) || text.includes(part)),
  ).toEqual([true, false, false]);

  await site.close();
  app.requests.length = 0;
  const url = pathToFileURL(path).href;
  const student = await app.restart(url);
  const found = await student.evaluate(figuresOf, NAME);
  expect(found).toEqual({ ...expected, stages: ["Scoring queries"] });
  await expect(student.locator(".cell")).toHaveCount(6);
  await expect(student.locator("dialog, iframe, .banner, link[rel=manifest]")).toHaveCount(0);
  await app.go("Course");
  await expect(student.locator(".questions p")).toHaveText([`${NAME}\nin two lines`, "Second?"]);
  await expect(student.getByLabel("Answer 1")).toHaveValue("");
  await student.reload();
  expect(await student.evaluate(() => lookalike.collections())).toEqual([
    { name: NAME, sealed: false, temporary: false },
  ]);
  expect(app.requests.filter((request) => !request.startsWith(url))).toEqual([]);

  await student.evaluate((name) => lookalike.delete(name), NAME);
  writeFileSync(join(app.scratch, "cut.html"), bytes.subarray(0, -5000));
  const cut = await app.tab(pathToFileURL(join(app.scratch, "cut.html")).href);
  await expect(cut.getByRole("alert")).toHaveText(/This course file is incomplete/);
  expect(await cut.evaluate(() => lookalike.collections())).toEqual([]);
});

test("the lab asks before it erases work, and its figures fit a projector at 100% and 200%", async ({ app }) => {
  const { page } = app;
  await app.button("Start the lab").click();
  await page.getByText("The lab is ready").waitFor();
  await app.go("Course");
  await page.getByLabel("Answer 1", { exact: true }).fill("mine");
  await app.go("Learn");
  await app.button("Start the lab").click();
  await app.button("Go on with it").click();
  await expect(page.getByLabel("Answer 1", { exact: true })).toHaveValue("mine");

  await app.go("Learn");
  for (const [lesson, title] of [
    ["K-means", "K-means on the PSNR plane"],
    ["LBG", "The windows"],
  ]) {
    await app.button(lesson).click();
    for (const zoom of [1, 2]) {
      await page.setViewportSize({ width: 1280 / zoom, height: 720 / zoom });
      await app.button(`Full screen: ${title}`).click();
      const screen = page.locator(":fullscreen");
      await screen.getByLabel("Step", { exact: true }).press("End");
      await expect(screen.locator(".centroids text")).toHaveCount(lesson === "LBG" ? 16 : 8);
      for (const part of [".plot svg", ".stepper", ".narration"])
        await expect(screen.locator(part)).toBeInViewport({ ratio: 0.99 });
      const boxes = await screen
        .locator(".centroids text")
        .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
      const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      expect(boxes.filter((a) => boxes.some((b) => overlap(a, b)))).toEqual([]);
      expect(boxes[0].height * zoom).toBeGreaterThan(14);
      await app.button("Leave the full screen").click();
    }
  }
});

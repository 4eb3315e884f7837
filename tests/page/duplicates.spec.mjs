// The review of duplicates, and the list of files to delete.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixture.mjs";
import { jpeg, png, resaved, scenes } from "../support/pictures.mjs";

const listOf = (app) => app.page.evaluate(async () => (await lookalike.open("c")).deletionList());
const listed = async (app) => (await listOf(app)).paths;

/** Two photos, each with a smaller copy. */
function twoPairs() {
  const [first, second] = [jpeg(1, 600, 400), jpeg(2, 600, 400)];
  return { "1.jpg": first, "1 small.jpg": resaved(first, 300), "2.jpg": second, "2 small.jpg": resaved(second, 300) };
}

test("duplicates are reviewed by keyboard, and the list names only what can go", async ({ app }) => {
  const { page } = app;
  const [first, second] = [jpeg(1, 900, 600), jpeg(2, 600, 400)];
  const copies = {
    "x/same.jpg": jpeg(13),
    "1.jpg": first,
    "1 small.jpg": resaved(first, 300),
    "2.jpg": second,
    "2 crop.jpg": resaved(second, 500, [0.05, 0.08, 0.9, 0.9]),
  };
  await app.add("c", app.folder("photos", { ...scenes(10, 240, 160, 10), ...copies }));
  await app.go("Duplicates");
  await expect(app.button("Identical (1)")).toBeVisible();
  await expect(page.getByText(/^3 groups: [\d.]+ kB to win, or up to/)).toBeVisible();
  await app.button("Copies (2)").click();
  await app.button("Compare group 1").press("Enter");
  await expect(page.locator(".compared li")).toHaveText([
    /1\.jpg.*900 × 600.*No date taken.*The source: no\. 2 is a smaller copy.*Keep \(suggested\)/,
    /1 small\.jpg.*Made from no\. 1.*To delete/,
  ]);
  await page.keyboard.press("1");
  await expect(page.locator(".verdict")).toHaveText(["To delete", "Keep"]);
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".compared li")).toHaveText([/2\.jpg.*Cropped/, /2 crop\.jpg.*Cropped/]);
  await expect(page.locator(".verdict")).toHaveText(["Keep", "Keep"]);
  await page.keyboard.press("n");
  await expect(app.button("Copies (1)")).toBeVisible();

  await app.restart();
  await app.go("Duplicates");
  await app.button("List the files to delete").click();
  const { text } = await app.save(app.button("Save the list"));
  expect(text).toMatch(/^photos\/1\.jpg\nphotos\/(x\/same|roll-1\/photo-13)\.jpg\n$/);
});

test("a double click dismisses one group, Undo keeps verdicts, and a dismissed group comes back", async ({ app }) => {
  const { page } = app;
  await app.add("c", app.folder("photos", twoPairs()));
  await app.go("Duplicates");
  await app.button("Compare group 1").click();
  await app.button("To delete").click();
  await expect(page.locator(".verdict")).toHaveText(["Keep", "Keep"]);
  await app.button("Not duplicates").dblclick({ delay: 100 });
  await expect(app.button("Dismissed (1)")).toBeVisible();
  await app.button("Undo").click();
  await expect(app.button("Copies (2)")).toBeVisible();
  expect(await listed(app)).toEqual(["photos/2 small.jpg"]);

  await page.keyboard.press("ArrowRight");
  await expect(page.getByText("photos/2 small.jpg")).toBeVisible();
  await page.keyboard.press("n");
  await expect(app.button("Dismissed (1)")).toBeVisible();
  expect(await listed(app)).toEqual([]);
  await app.restart();
  await app.go("Duplicates");
  await app.button("Dismissed (1)").click();
  await expect(app.page.locator(".strip img")).toHaveCount(2);
  await app.button("Compare group 1").click();
  await expect(app.page.getByRole("dialog")).toContainText("photos/2 small.jpg");
  await app.page.keyboard.press("Escape");
  await app.button("Bring this group back").click();
  await expect(app.button("Dismissed (0)")).toBeVisible();
  expect(await listed(app)).toEqual(["photos/2 small.jpg"]);
});

/** Runs in the page: four frames of one picture. All but frame 2 are shaken and noisy. */
async function addBurst(bytes) {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
  const frame = async (shake, number) => {
    const canvas = new OffscreenCanvas(900, 600);
    const context = canvas.getContext("2d");
    for (let step = 0; step < shake; step++) {
      context.globalAlpha = 1 / (step + 1);
      context.drawImage(picture, -9 * number - step, -30 + 7 * number);
    }
    const pixels = context.getImageData(0, 0, 900, 600);
    const noise = (place) => (shake > 1 && place % 4 < 3 ? ((Math.imul(place, place + number) >>> 9) % 25) - 12 : 0);
    pixels.data.set(Uint8ClampedArray.from(pixels.data, (value, place) => value + noise(place)));
    context.putImageData(pixels, 0, 0);
    return new File([await canvas.convertToBlob({ type: "image/jpeg" })], `burst/${number}.jpg`);
  };
  await collection.add(await Promise.all([6, 9, 1, 5].map(frame)));
  return (await collection.images()).filter(({ path }) => path.startsWith("burst")).map(({ size }) => size);
}

test("a burst is one group with its sharpest frame first, zoomed in step and decided with one key", async ({ app }) => {
  const { page } = app;
  await app.add("c", app.folder("photos", scenes(10, 240, 160, 10)));
  const sizes = await page.evaluate(addBurst, [...jpeg(5, 960, 640)]);
  expect(sizes[2]).toBe(Math.min(...sizes));
  await app.go("Duplicates");
  await expect(app.button("All (1)")).toBeVisible();
  await app.button("Compare group 1").click();
  await expect(page.locator(".compared li")).toHaveText([/burst\/2\.jpg.*The sharpest/, /burst/, /burst/, /burst/]);

  const pictures = page.locator(".viewer img:not(.thumbnail)");
  await expect(pictures).toHaveCount(4);
  const views = () =>
    pictures.evaluateAll((all) =>
      all.map((picture) => {
        const [{ left, width, height }, pane] = [picture, picture.parentNode].map((one) => one.getBoundingClientRect());
        return [Math.round(Math.min(width, 1.5 * height)), Math.round(left - pane.left)];
      }),
    );
  await page.keyboard.press("z");
  await expect.poll(async () => (await views())[0][0]).toBe(900);
  const [[, left]] = await views();
  const { x, y } = await page.locator(".viewer").nth(3).boundingBox();
  await page.mouse.move(x + 50, y + 50);
  await page.mouse.down();
  await page.mouse.move(x + 90, y + 50);
  await page.mouse.up();
  await expect.poll(views).toEqual(Array(4).fill([900, left + 40]));

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("k");
  await expect(page.locator(".verdict")).toHaveText(["Keep", "To delete", "To delete", "To delete"]);
  expect(await listed(app)).toEqual(["burst/0.jpg", "burst/1.jpg", "burst/3.jpg"]);
  await page.keyboard.press("u");
  await expect(page.locator(".verdict")).toHaveText(Array(4).fill("Keep"));
});

test("a third copy overrides no verdict, and only new pairs are compared", async ({ app }) => {
  const source = jpeg(3, 600, 400);
  const files = { ...twoPairs(), "a.jpg": resaved(source, 400), "b.jpg": resaved(source, 200) };
  await app.add("c", app.folder("photos", files));
  const compared = () =>
    app.page.evaluate(async () => {
      let pairs = 0;
      const onProgress = ({ stage }) => (pairs += stage === "Comparing originals" ? 1 : 0);
      await collection.duplicates({ onProgress });
      return pairs;
    });
  expect(await compared()).toBeGreaterThan(0);
  await app.add("c", app.folder("other", { "unrelated.jpg": jpeg(4) }));
  expect(await compared()).toBe(0);

  await app.page.evaluate(async () => {
    const ids = (await collection.images()).filter(({ path }) => /\/[ab]\.jpg/.test(path)).map(({ id }) => id);
    await collection.notDuplicates(ids);
  });
  await app.add("c", app.folder("later", { "source.jpg": source }));
  expect(await listed(app)).toEqual(["photos/1 small.jpg", "photos/2 small.jpg"]);
});

test("nothing is listed in favour of a file that was overwritten, emptied or deleted", async ({ app }) => {
  const [twin, other] = [jpeg(1), jpeg(2)];
  const changes = [(file) => writeFileSync(file, other), (file) => writeFileSync(file, ""), rmSync];
  const folder = app.folder("photos", { "a/1.jpg": twin, "b/x.jpg": twin, "b/other.jpg": other });
  await app.add("c", folder);
  const [spare] = await listed(app);
  const kept = join(folder, spare.endsWith("x.jpg") ? "a/1.jpg" : "b/x.jpg");
  for (const change of changes) {
    change(kept);
    await app.add("c", folder);
    expect(await listed(app)).not.toContain(spare);
    writeFileSync(kept, twin);
    await app.add("c", folder);
  }
});

test("without originals, only pictures that are their own working copies are listed", async ({ app }) => {
  const large = jpeg(3, 1200, 800);
  const files = { ...twoPairs(), "3.jpg": large, "3 small.jpg": resaved(large, 600) };
  await app.add("c", app.folder("photos", files), { originals: false });
  expect(await listed(app)).toEqual(["photos/1 small.jpg", "photos/2 small.jpg"]);
  expect(await app.page.evaluate(async () => (await collection.duplicates()).length)).toBe(3);
});

test("a sensor's readings in two depths are no duplicates, and their twin is", async ({ app }) => {
  const folder = app.folder("readings", { "scene.png": png(4, 200, 150) });
  const save = (name, divisor) =>
    execFileSync(
      "convert",
      ["scene.png", "-colorspace", "Gray", "-depth", "16", "-evaluate", "divide", divisor, "-strip", name],
      { cwd: folder },
    );
  test.skip(spawnSync("convert", ["-version"]).status !== 0, "ImageMagick is not installed");
  save("ten.tif", "64.1");
  save("twelve.tif", "16.1");
  await app.add("c", app.folder("readings", { "twin.tif": readFileSync(join(folder, "ten.tif")) }));
  const groups = await app.page.evaluate(async () => {
    const paths = new Map((await collection.images()).map(({ id, path }) => [id, path]));
    return (await collection.duplicates()).map(({ ids }) => ids.map((id) => paths.get(id)).sort());
  });
  expect(groups).toEqual([["readings/ten.tif", "readings/twin.tif"]]);
});

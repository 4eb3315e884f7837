// Working with one's own photos: dates, a folder that changes, getting files out, and coming back.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "../support/fixture.mjs";
import { dated, jpeg, png, resaved, scenes } from "../support/pictures.mjs";

const names = (page) => page.locator(".cell .caption");
const images = (page) => page.evaluate(async () => (await lookalike.open("c")).images());

async function show(app, files, options) {
  const folder = app.folder("Photos", files);
  await app.add("c", folder, options);
  await app.button("Leave it unprotected").click();
  return folder;
}

/** Presses "Save the ZIP", and unpacks that with another program. Gives the path of each file by its name in the ZIP. */
async function unzipped(app, into) {
  const folder = join(app.scratch, into);
  execFileSync("python3", ["-m", "zipfile", "-e", (await app.save(app.button("Save the ZIP"))).path, folder]);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files.map(({ parentPath, name }) => join(parentPath, name)).map((path) => [relative(folder, path), path]),
  );
}

test("the gallery sorts, groups and filters by date, and so does a search", async ({ app }) => {
  const page = await app.restart(undefined, { timezoneId: "Asia/Tokyo" });
  const older = Array.from({ length: 24 }, (_, n) => [`old-${n}.jpg`, dated(jpeg(n), `${1990 + n}:03:01 12:00:00`)]);
  const folder = app.folder("Photos", {
    ...Object.fromEntries(older),
    "late.jpg": dated(jpeg(30), "2015:07:31 23:30:00"),
    "early.jpg": dated(jpeg(31), "2015:07:01 00:00:00"),
    "scan.png": png(32),
  });
  // In Tokyo, that is already August.
  utimesSync(join(folder, "scan.png"), 0, new Date("2015-07-31T20:00:00Z"));
  await show(app, {});
  await page.getByLabel("Sort", { exact: true }).selectOption("Newest first");
  await expect(page.locator(".month h2")).toContainText(["August 2015", "July 2015", "March 2013"]);
  await expect(names(page)).toContainText(["scan.png", "late.jpg", "early.jpg"]);
  await expect(page.locator(".cell", { hasText: "file date" })).toHaveText([/scan\.png/]);
  await page.getByRole("slider", { name: "Month" }).press("End");
  await expect(page.getByRole("heading", { name: "March 1990" })).toBeInViewport();

  await page.getByLabel("From", { exact: true }).fill("2015-07-01");
  await page.getByLabel("To", { exact: true }).fill("2015-07-31");
  await expect(names(page)).toHaveText(["late.jpg", "early.jpg"]);
  await app.button("Open late.jpg at full size").click();
  await expect(page.getByRole("dialog")).toContainText(/Taken 31 July 2015.*23:30:00 · Brownie · ISO 400/);
  await app.button("Search with this").click();
  await page.getByLabel("Method").selectOption("PSNR");
  await expect(app.results()).toHaveCount(20);
  await page.getByLabel("From", { exact: true }).fill("2015-07-31");
  await expect(app.results()).toHaveText([/late\.jpg/, /scan\.png/]);
  await page.getByLabel("To", { exact: true }).fill("2001-01-01");
  await expect(page.getByRole("alert")).toContainText("lies after the last");
});

test("a folder added again shows what is new, changed, moved and gone", async ({ app }) => {
  const { page } = app;
  const folder = await show(app, scenes(12));
  await page.evaluate(async () => collection.label(await collection.browse({ name: "photo-1.jpg" }), "mine"));
  app.folder("Photos", { "roll-0/photo-0.jpg": jpeg(50), "best/new.jpg": jpeg(51), "notes.txt": "text" });
  for (const name of ["photo-1.jpg", "photo-2.jpg"])
    renameSync(join(folder, "roll-0", name), join(folder, "best", name));
  rmSync(join(folder, "roll-1"), { recursive: true });
  await app.choose("Add a folder", folder);
  await expect(page.getByText("1 new, 1 changed, 2 moved, 2 gone. 7 unchanged.")).toBeVisible();
  await expect(app.button("1 skipped: see why")).toBeVisible();
  const moved = (await images(page)).filter(({ path }) => /photo-[12].jpg/.test(path));
  expect(moved.map(({ path, label }) => `${path} ${label}`)).toEqual([
    "Photos/best/photo-1.jpg mine",
    "Photos/best/photo-2.jpg best",
  ]);

  await app.button("See which").click();
  const dialog = page.getByRole("dialog");
  await expect(names(dialog)).toHaveText(["new.jpg"]);
  await app.button("1 changed").click();
  await expect(names(dialog)).toHaveText(["earlier version photo-0.jpg", "photo-0.jpg"]);
  await app.button("2 moved").click();
  expect((await app.table("Moved files"))[0]).toEqual(["Photos/roll-0/photo-1.jpg", "Photos/best/photo-1.jpg"]);
  await app.button("2 gone").click();
  await expect(names(dialog)).toHaveText(["gone photo-10.jpg", "gone photo-11.jpg"]);
  await app.button("Drop these pictures").click();
  await expect(page.getByRole("heading", { name: "12 pictures" })).toBeVisible();
  await page.reload();
  await app.button("Drop 1 earlier version").click();
  await expect(page.getByRole("heading", { name: "11 pictures" })).toBeVisible();

  await app.choose("Add a folder", app.folder("another card/Photos", scenes(3, 240, 160, 60)));
  await expect(page.getByText("Added 3 pictures.")).toBeVisible();
  expect((await images(page)).filter(({ absence }) => absence)).toEqual([]);
});

test("the page asks whether a folder was moved or copied", async ({ app }) => {
  const { page } = app;
  const folder = await show(app, scenes(3));
  const addAs = async (name, answer) => {
    cpSync(folder, join(app.scratch, name), { recursive: true, preserveTimestamps: true });
    // Copying keeps the time only roughly.
    for (const path of Object.keys(scenes(3)))
      utimesSync(join(app.scratch, name, path), 0, statSync(join(folder, path)).mtimeMs / 1000);
    await app.choose("Add a folder", join(app.scratch, name));
    await app.button(answer).click();
  };
  await addAs("Pictures", "They are the same files");
  await expect(page.getByText("0 new, 0 changed, 3 moved, 0 gone.")).toBeVisible();
  await addAs("Pictures copy", "They are copies");
  await expect(page.getByText("Added 3 pictures.")).toBeVisible();
  await app.go("Duplicates");
  await expect(app.button("Identical (3)")).toBeVisible();
  expect(await page.evaluate(async () => (await collection.deletionList()).paths.length)).toBe(3);

  rmSync(join(app.scratch, "Pictures copy/roll-0/photo-0.jpg"));
  await app.choose("Add a folder", join(app.scratch, "Pictures copy"));
  await expect(app.button("Identical (2)")).toBeVisible();
});

test("Look again reads a remembered folder in one click, also after a reload", async ({ app, site }) => {
  const page = await app.restart(site.url, { offline: false, serviceWorkers: "block" });
  // The browser's own picker cannot be driven. A folder of the page's private file system is a real handle all the same.
  const put = (name, bytes) =>
    page.evaluate(
      async ([name, bytes]) => {
        const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("Photos", { create: true });
        await new Blob([Uint8Array.from(bytes)])
          .stream()
          .pipeTo(await (await folder.getFileHandle(name, { create: true })).createWritable());
        window.showDirectoryPicker = async () => folder;
      },
      [name, [...bytes]],
    );
  await app.add("c", app.folder("Photos", { "a.jpg": jpeg(1) }));
  await put("a.jpg", jpeg(1));
  await app.button("Look again").click();
  await expect(page.getByText("0 new, 0 changed, 0 moved, 0 gone. 1 unchanged.")).toBeVisible();
  await expect(app.button("Look again")).toHaveAttribute("title", /“Photos”/);
  await put("b.jpg", jpeg(2));
  await page.reload();
  await app.button("Look again").click();
  await expect(page.getByText("1 new, 0 changed, 0 moved, 0 gone.")).toBeVisible();
  await page.evaluate(async () => (await lookalike.open("c")).seal("password"));
  await expect.poll(() => page.evaluate(() => localStorage["lookalike/folders"])).toBeUndefined();
});

test("groups are named in place, strays are moved, and the files come out as folders", async ({ app }) => {
  const { page } = app;
  const files = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`${n % 2}/photo-${n >> 1}.jpg`, jpeg(n)]));
  await show(app, files);
  await page.evaluate(() => collection.indexed());
  await app.go("Overview");
  await app.button("Groups").click();
  await page.getByLabel("Groups (k)").fill("2");
  await page.keyboard.press("Tab");
  await expect(page.getByText("0 of 2 named")).toBeVisible();
  await page.getByLabel("Name of group 1").focus();
  await page.keyboard.type("../Sea\nHills\n");
  await expect(page.getByText("2 of 2 named")).toBeVisible();
  const sizes = async () => (await page.evaluate(() => collection.categories())).map(({ count }) => count);
  const [sea, hills] = await sizes();
  await app.button("Group 1").click();
  await page
    .locator(".cell")
    .getByRole("button", { name: /^Select/ })
    .first()
    .click();
  await page.getByLabel("Move to").selectOption("Hills");
  await app.button("Move").click();
  await expect(page.locator(".cell")).toHaveCount(sea - 1);
  await page.reload();
  await app.button("All groups").click();
  await expect(page.locator(".groups .caption")).toHaveText([
    `${sea - 1} pictures`,
    new RegExp(`^${hills + 1} pictures`),
  ]);

  await app.button("Save as folders").click();
  const saved = await unzipped(app, "sorted");
  const inFolder = (name) => Object.keys(saved).filter((path) => path.startsWith(`${name}/`)).length;
  expect([inFolder(".._Sea"), inFolder("Hills")]).toEqual([sea - 1, hills + 1]);
  const contents = (buffers) => buffers.map((bytes) => bytes.toString("hex")).sort();
  expect(contents(Object.values(saved).map((path) => readFileSync(path)))).toEqual(contents(Object.values(files)));
});

test("results and a region of the map can be selected, saved, and their paths copied", async ({ app }) => {
  const { page } = app;
  await show(app, { ...scenes(5), "large.jpg": jpeg(9, 900, 600) }, { originals: false });
  await app.context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.button("photo-1.jpg").click();
  await app.button("Select photo-1.jpg").click();
  await app.button("Search with large.jpg").click();
  await app.button("Copy paths").click();
  await expect(page.getByText("Copied 2 paths")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("Photos/roll-0/photo-1.jpg\nPhotos/large.jpg");
  await app.button("Save as ZIP").click();
  await expect(page.getByText("Of 1 picture, only a small working copy was kept.")).toBeVisible();
  expect(Object.keys(await unzipped(app, "two")).sort()).toEqual([
    "Not the originals.txt",
    "Photos/large (working copy).jpg",
    "Photos/roll-0/photo-1.jpg",
  ]);
  await app.button("1 without the original: see which").click();
  expect(await app.table("What the ZIP has")).toEqual([["Photos/large.jpg", "A small working copy"]]);
  await page.keyboard.press("Escape");

  await page.evaluate(() => collection.indexed());
  await app.go("Overview");
  await app.button("Select a region").click();
  await expect(page.locator(".tile")).toHaveCount(6);
  const { x, y, width, height } = await page.locator(".tiles").boundingBox();
  const centres = await page
    .locator(".tile")
    .evaluateAll((tiles) => tiles.map((tile) => tile.getBoundingClientRect().left));
  await page.mouse.move(x + 1, y + height - 1);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 1);
  await page.mouse.up();
  const onTheLeft = centres.filter((left) => left < x + width / 2).length;
  await expect(page.locator(".tile.selected")).toHaveCount(onTheLeft);
  await app.button("Select all in view").click();
  await expect(page.getByText("6 selected")).toBeVisible();
});

test("a reload and Back return to the same gallery, search and map, also in a sealed collection", async ({ app }) => {
  const { page } = app;
  await app.choose("Add a folder", app.folder("Photos", scenes(60, 96, 64)));
  await app.button("Keep them sealed").waitFor();
  for (const field of await page.locator("dialog input[type=password]").all()) await field.fill("password");
  await app.button("Keep them sealed").click();
  await expect(page.getByText("Added 60 pictures")).toBeVisible();
  const reload = async () => {
    // A change is stored within a tenth of a second, and this answer comes after that.
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 100)));
    await page.evaluate(() => lookalike.collections());
    await page.reload();
    await page.getByLabel("Passphrase").fill("password");
    await page.keyboard.press("Enter");
  };
  const scrolled = () => page.locator(".grid").evaluate((grid) => grid.scrollTop);
  await page.getByLabel("Filter by name").fill("photo-");
  await page.locator(".grid").hover();
  await page.mouse.wheel(0, 600);
  await expect.poll(scrolled).toBe(600);
  await app.button("photo-30.jpg").click();
  await page.getByLabel("Method").selectOption("PSNR");
  await page.locator(".region-picker").press("ArrowRight");
  await page.keyboard.press("Enter");
  await page.getByLabel("Within category").selectOption("roll-2 (10)");
  await expect(app.results()).toHaveCount(10);
  const results = await app.results().allTextContents();
  await app.choose("From a file", [join(app.folder("outside", { "secret.jpg": resaved(jpeg(3), 100) }), "secret.jpg")]);
  await expect(page.locator(".examples li")).toHaveCount(2);

  await reload();
  await expect(page.getByText("1 picture from outside the collection")).toBeVisible();
  await expect(app.results()).toHaveText(results);
  await expect(page.locator(".region")).toBeVisible();
  expect(
    await page.evaluate(() => JSON.stringify([location.hash, history.state, localStorage, sessionStorage])),
  ).not.toMatch(/roll|photo|secret|psnr/);
  await page.evaluate(() => history.go(-4));
  await expect(page.getByLabel("Filter by name")).toHaveValue("photo-");
  await expect.poll(scrolled).toBe(600);
  await app.button("Open photo-30.jpg at full size").click();
  await page.getByRole("dialog").waitFor();
  await page.goBack();
  await expect(page.getByRole("dialog")).toBeHidden();
  await reload();
  await expect.poll(scrolled).toBe(600);

  await app.go("Overview");
  await page.locator(".tile").first().waitFor();
  await app.button("Zoom in").click();
  await page.keyboard.press("ArrowRight");
  const tiles = () =>
    page
      .locator(".tile")
      .evaluateAll((all) =>
        all.map(({ style }) => style.width + Math.round(Number.parseFloat(style.transform.slice(10)))),
      );
  const before = await tiles();
  await reload();
  await expect.poll(tiles).toEqual(before);
});

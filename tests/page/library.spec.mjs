// The main job, through the real controls of the single file.
import { join } from "node:path";
import { expect, pick, test } from "../support/fixture.mjs";
import { jpeg, png, resaved, scenes } from "../support/pictures.mjs";

const cells = (page) => page.locator(".cell");

async function importFolder(app, folder, count) {
  await app.choose("Add a folder", folder);
  await app.keepUnprotected();
  await expect(app.page.getByText(`Added ${count} pictures.`)).toBeVisible();
}

test("the sample leads to a search, any result is the next query, and Back works", async ({ app }) => {
  const { page } = app;
  await app.button("Try the sample").click();
  await expect(app.results()).toHaveCount(20);
  await page.getByLabel("Method").selectOption("LBG codebook");
  await page.getByLabel("Distance").selectOption("Chessboard");
  await expect(app.results().first()).toContainText("distance 0.000");
  await expect(page.getByText(/Compared \d+ of 288 records in full, in .* ms/)).toBeVisible();
  const nameOf = (place) => app.results().nth(place).locator(".caption").last();
  const [first, fifth] = [await nameOf(0).textContent(), await nameOf(4).textContent()];
  await app.button(`Search with ${fifth}`).click();
  await expect(nameOf(0)).toHaveText(fifth);
  await page.goBack();
  await expect(nameOf(0)).toHaveText(first);

  await page.getByLabel("Method").selectOption("PSNR");
  await page.getByLabel("Clusters searched").selectOption("Its own, as in the paper");
  await expect(app.results().first()).toContainText("∞ dB");
  await expect(page.getByText(/Recall: \d+%/)).toBeVisible();
  expect(app.requests.filter((url) => !url.endsWith("lookalike.html"))).toEqual([]);
});

test("a dropped folder is imported whole, bad files are named, and all is there after a restart", async ({ app }) => {
  const many = Object.fromEntries(
    Array.from({ length: 130 }, (_, seed) => [`train/cat/${seed}.png`, png(seed, 32, 32)]),
  );
  const bad = { "notes.txt": "hello", "empty.jpg": "", ".DS_Store": "x", "train/._1.png": "x" };
  await app.drop([
    app.folder("pets", { ...many, "test/cat/a.PNG": jpeg(200), "test/dog/big": jpeg(201, 1600, 1200), ...bad }),
  ]);
  await app.keepUnprotected();
  await app.button("2 skipped: see why").click();
  expect(await app.table("Files and reasons")).toEqual([
    ["pets/empty.jpg", "The file is empty."],
    ["pets/notes.txt", "The file is not a picture."],
  ]);
  const state = () =>
    app.page.evaluate(async () => {
      const collection = await lookalike.open("My pictures");
      const stages = [];
      collection.subscribe(({ indexing }) => indexing && stages.push(indexing.stage));
      await collection.indexed();
      const [{ id }] = await collection.images();
      const onProgress = ({ stage }) => stages.push(stage);
      const found = [
        await collection.clusters({ onProgress }),
        await collection.search(id, { onProgress }),
        await collection.categories(),
      ];
      return { stages, found };
    });
  const before = await state();
  expect(before.found[2].map(({ label, count }) => [label, count])).toEqual([
    ["cat", 131],
    ["dog", 1],
  ]);
  const page = await app.restart();
  expect(await state()).toEqual({ stages: [], found: before.found });
  await expect(page.getByRole("heading", { name: "132 pictures" })).toBeVisible();
  expect(await cells(page).count()).toBeLessThan(80);
});

test("a dropped or pasted picture is searched with and not added", async ({ app }) => {
  const { page } = app;
  await importFolder(app, app.folder("photos", scenes(30)), 30);
  await app.drop([join(app.folder("outside", { "query.jpg": resaved(jpeg(17), 120) }), "query.jpg")], 1000);
  await expect(app.results().first()).toContainText("photo-17.jpg");
  await page.evaluate(
    (bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([Uint8Array.from(bytes)], "image.png"));
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    [...resaved(jpeg(4), 100)],
  );
  await expect(app.results().first()).toContainText("photo-4.jpg");
  await app.go("Pictures");
  await expect(page.getByRole("heading", { name: "30 pictures" })).toBeVisible();
});

test("the gallery filters, opens, labels, removes and undoes", async ({ app }) => {
  const { page } = app;
  await importFolder(app, app.folder("photos", scenes(30)), 30);
  await page.getByLabel("Category", { exact: true }).selectOption("roll-1 (10)");
  await expect(cells(page)).toHaveCount(10);
  await page.getByLabel("Filter by name").fill("PHOTO-12");
  await expect(cells(page)).toHaveCount(1);
  await app.button("Open photo-12.jpg at full size").click();
  await expect(page.getByRole("dialog").getByRole("img", { name: "photos/roll-1/photo-12.jpg" })).toHaveJSProperty(
    "naturalWidth",
    240,
  );
  await page.keyboard.press("Escape");

  await page.getByLabel("Filter by name").fill("");
  await app.button("Select photo-10.jpg").click();
  await app.button("photo-12.jpg").click({ modifiers: ["Shift"] });
  await app.button("Remove").click();
  await expect(cells(page)).toHaveCount(7);
  await app.button("Undo").click();
  await expect(cells(page)).toHaveCount(10);

  await app.button("Select all").click();
  await app.button("Label").click();
  await page.keyboard.type("<b>=1+1</b>\n");
  await app.go("Categories");
  await expect(page.getByText("<b>=1+1</b>")).toBeVisible();
});

test("a flat set is offered labels from its names, and other rules have a preview", async ({ app }) => {
  const { page } = app;
  const flat = Object.fromEntries(Array.from({ length: 12 }, (_, seed) => [`obj${seed % 3}__${seed}.png`, png(seed)]));
  await importFolder(app, app.folder("flat", flat), 12);
  await expect(page.getByText("gives 3 categories: obj0 (4), obj1 (4), obj2 (4)")).toBeVisible();
  await app.button("Use these labels").click();
  await app.go("Categories");
  await expect(page.getByText("3 categories with 12 pictures")).toBeVisible();
  await page.getByLabel("Categories come from").selectOption("Number ÷ group size");
  await page.getByLabel("Group size").fill("6");
  await page.keyboard.press("Tab");
  await expect(page.getByText("Preview: 2 categories with 12 pictures")).toBeVisible();
});

test("collections are created, renamed, switched, deleted and erased", async ({ app }) => {
  const { page } = app;
  await importFolder(app, app.folder("photos", scenes(3)), 3);
  await app.button("New").click();
  await page.keyboard.type("Second\n");
  await expect(page.getByRole("heading", { name: "Drop a folder" })).toBeVisible();
  await app.go("Storage");
  await app.button("Rename My pictures").click();
  await page.keyboard.type("First\n");
  await page.getByLabel("Collection", { exact: true }).selectOption("First");
  await expect(page.getByText("on show, 3 pictures")).toBeVisible();
  await app.button("Delete Second").click();
  await app.button("Delete").click();
  await expect(page.getByLabel("Collection", { exact: true }).getByRole("option")).toHaveText(["First"]);
  await app.button("Erase everything").click();
  await page.getByRole("dialog").getByRole("button", { name: "Erase everything" }).click();
  await expect(page.getByRole("heading", { name: "Drop a folder" })).toBeVisible();
  expect(
    await page.evaluate(async () => [(await indexedDB.databases()).map(({ name }) => name), localStorage.length]),
  ).toEqual([["lookalike"], 0]);
});

test("an import can be cancelled, and dropping the folder again resumes it", async ({ app }) => {
  const folder = app.folder("photos", scenes(400));
  await pick(app.page, folder);
  const outcome = await app.page.evaluate(async () => {
    const [collection, controller] = [await lookalike.open("resumed"), new AbortController()];
    const error = await collection
      .add(files, { signal: controller.signal, onProgress: () => controller.abort() })
      .catch((thrown) => thrown);
    const stored = (await collection.images()).length;
    return { name: error.name, reported: error.result.added, stored, again: await collection.add(files) };
  });
  expect(outcome).toMatchObject({
    name: "AbortError",
    reported: outcome.stored,
    again: { added: 400 - outcome.stored },
  });
  expect(outcome.stored).toBeLessThan(400);
  expect(outcome.again.skipped).toHaveLength(outcome.stored);
});

test("the cluster table follows k, the base image and removals", async ({ app }) => {
  const { page } = app;
  await importFolder(app, app.folder("photos", scenes(40)), 40);
  await app.go("Clusters");
  const counts = async () => (await app.table("Clusters")).map((row) => Number(row[3]));
  const total = async () => (await counts()).reduce((sum, count) => sum + count);
  expect([(await counts()).length, await total()]).toEqual([8, 40]);
  await page.getByLabel("Clusters (k)").fill("3");
  await page.keyboard.press("Tab");
  await expect.poll(async () => (await counts()).length).toBe(3);

  const dot = page.locator(".plot circle").first();
  await dot.hover({ force: true });
  await expect(page.locator(".pointed img")).toBeVisible();
  await dot.click({ force: true });
  await expect(page.getByRole("dialog", { name: /Cluster \d: \d+ picture/ })).toBeVisible();
  await page.keyboard.press("Escape");

  await app.button("From the collection").click();
  await app.button("photo-0.jpg").click();
  await expect.poll(async () => (await app.table("Records"))[0].slice(1, 3)).toEqual(["∞", "∞"]);
  await expect(page.getByText("1 record of the base image or a copy of it")).toBeVisible();
  await page.evaluate(async () => {
    const collection = await lookalike.open("My pictures");
    await collection.remove((await collection.browse()).slice(0, 5));
  });
  await expect.poll(total).toBe(35);
});

test("queries take feedback, a region and a category, and the overview leads to searches", async ({ app }) => {
  const { page } = app;
  await app.addSample("Objects", { objects: 5 });
  await page.locator(".cell .pick").first().click();
  await expect(app.results()).toHaveCount(20);
  await page.evaluate(() => collection.indexed());
  await expect(page.getByText("provisional")).toBeHidden();
  const third = await app.results().nth(2).locator(".caption").last().textContent();
  await app.button(`Less like ${third}`).click();
  await expect(app.button(`Search with ${third}`)).toBeHidden();
  await app
    .button(/^More like/)
    .nth(3)
    .click();
  await expect(page.getByText("Like these", { exact: true })).toBeVisible();

  const { x, y } = await page.locator(".region-picker").boundingBox();
  await page.mouse.move(x + 40, y + 40);
  await page.mouse.down();
  await page.mouse.move(x + 200, y + 220);
  await page.mouse.up();
  await expect(app.button("Search with the whole picture")).toBeVisible();

  await page.getByLabel("Within category").selectOption({ index: 5 });
  const category = (await page.getByLabel("Within category").locator("option").nth(5).textContent()).replace(
    " (24)",
    "",
  );
  await expect(app.results().filter({ hasText: category })).toHaveCount(20);

  await app.go("Overview");
  const tiles = page.locator(".tile");
  const { width } = await tiles.first().boundingBox();
  await page.locator(".tiles").hover();
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await tiles.first().boundingBox()).width).toBeGreaterThan(width);
  await tiles.nth(8).dispatchEvent("click");
  await expect(app.results()).toHaveCount(20);
  await app.go("Overview");
  await app.button("Groups").click();
  await page.getByLabel("Name of group 1", { exact: true }).click();
  await page.keyboard.type("saved group\n");
  await app.go("Categories");
  await expect(app.button("saved group")).toBeVisible();
});

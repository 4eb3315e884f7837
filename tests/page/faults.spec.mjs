// Things going wrong around the app. Nothing that was stored may be lost.
import { readdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, pick, test } from "../support/fixture.mjs";
import { jpeg, scenes } from "../support/pictures.mjs";

/** The number of pictures, after checking that each has its thumbnail, its original and its descriptors. */
const intactCount = (page, name = "c") =>
  page.evaluate(async (name) => {
    const collection = await lookalike.open(name);
    const images = await collection.images();
    for (const { id, size } of images) {
      const [thumbnail, original] = await Promise.all([collection.thumbnail(id), collection.original(id)]);
      (await createImageBitmap(thumbnail)).close();
      if ((await original.arrayBuffer()).byteLength !== size) throw new Error(`The original of ${id} is not whole`);
    }
    const hits =
      images.length > 0 ? await collection.search(images[0].id, { method: "psnr", limit: images.length }) : [];
    if (new Set(hits.map(({ path }) => path)).size !== images.length)
      throw new Error("Pictures are missing or doubled");
    return images.length;
  }, name);

async function kill(app) {
  const session = await app.context.newCDPSession(app.page);
  const crashed = app.page.waitForEvent("crash");
  session.send("Page.crash").catch(() => {});
  await crashed;
  await app.page.close();
  app.page = await app.tab();
}

test("a tab that is killed again and again, in mid-import and mid-index, ends with the same collection", async ({
  app,
}) => {
  const folder = app.folder("photos", { ...scenes(900, 160, 120), ...scenes(6, 2000, 1500, 1000) });
  for (const stopAt of [100, 350, 600]) {
    await pick(app.page, folder);
    const shown = await app.page.evaluate(async (stopAt) => {
      const collection = await lookalike.open("c");
      void collection.add(files);
      return new Promise((resolve) => collection.subscribe(({ count }) => count >= stopAt && resolve(count)));
    }, stopAt);
    await kill(app);
    expect(await intactCount(app.page)).toBeGreaterThanOrEqual(shown);
  }
  await app.add("c", folder);
  for (let round = 0; round < 3; round++) {
    await app.page.evaluate(async () => {
      const collection = await lookalike.open("c");
      await Promise.race([
        collection.indexed({ deep: false }),
        new Promise((resolve) => collection.subscribe(({ indexing }) => indexing?.done > 150 && resolve())),
      ]);
    });
    await kill(app);
  }
  expect(await intactCount(app.page)).toBe(906);
  await app.add("undisturbed", folder);
  const ranking = (name) =>
    app.page.evaluate(async (name) => {
      const collection = await lookalike.open(name);
      await collection.pause();
      await collection.indexed({ deep: false });
      return (await collection.search((await collection.browse())[0], { method: "quick", limit: 906 })).map(
        ({ path, score }) => [path, score],
      );
    }, name);
  expect(await ranking("c")).toEqual(await ranking("undisturbed"));
});

test("two tabs import overlapping files into one collection, and each sees all", async ({ app }) => {
  const [second, folder] = [await app.tab(), app.folder("photos", scenes(400, 96, 64))];
  for (const page of [app.page, second]) await pick(page, folder);
  const add = (page, from, to) =>
    page.evaluate(
      async ([from, to]) =>
        (await lookalike.open("c")).add(files.toSorted((a, b) => a.name.localeCompare(b.name)).slice(from, to)),
      [from, to],
    );
  const [a, b] = await Promise.all([add(app.page, 0, 300), add(second, 100, 400)]);
  expect(a.added + b.added).toBe(400);
  for (const page of [app.page, second]) {
    await expect(page.getByRole("heading", { name: "400 pictures" })).toBeVisible();
    expect(await intactCount(page)).toBe(400);
  }
});

test("a collection that is deleted in one tab stops cleanly in the other", async ({ app }) => {
  const second = await app.tab();
  await pick(second, app.folder("photos", scenes(1500, 96, 64)));
  await second.evaluate(async () => {
    window.collection = await lookalike.open("c");
    await new Promise((onProgress) => {
      window.importing = collection
        .add(files, { onProgress })
        .then(() => collection.indexed())
        .catch(({ message }) => message);
    });
  });
  await app.page.evaluate(() => lookalike.delete("c"));
  expect(await second.evaluate(() => importing)).toMatch(/deleted/);
  expect(await second.evaluate(() => collection.images().catch(({ message }) => message))).toMatch(/deleted/);
  await expect(second.getByRole("heading", { name: "Drop a folder" })).toBeVisible();
  expect(
    await second.evaluate(async () => [await lookalike.collections(), (await indexedDB.databases()).length]),
  ).toEqual([[], 1]);
});

test("a full quota is foreseen, stops the import cleanly, and working copies still fit", async ({ app, site }) => {
  const page = await app.restart(site.url, { offline: false, serviceWorkers: "block" });
  const session = await app.context.newCDPSession(page);
  const { origin } = new URL(site.url);
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 30e6 });
  const photo = jpeg(1, 3000, 2000);
  const count = Math.ceil(60e6 / photo.length);
  const folder = app.folder(
    "large",
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.jpg`, Buffer.concat([photo, Buffer.from([n])])])),
  );
  await pick(page, folder);
  const { name, message, added } = await page.evaluate(async () => {
    const { name, message, result } = await (await lookalike.open("c")).add(files).catch((error) => error);
    return { name, message, added: result.added };
  });
  expect([name, message]).toEqual(["QuotaExceededError", expect.stringContaining("storage is full")]);
  expect(added).toBeGreaterThan(0);
  expect(await intactCount(page)).toBe(added);
  await page.evaluate(async () => (await lookalike.open("c")).indexed());

  await page.evaluate(() => lookalike.delete("c"));
  // Chromium holds on to the originals that were read above until the page lets go of them.
  await page.reload();
  const usage = async () => (await session.send("Storage.getUsageAndQuota", { origin })).usage;
  await expect.poll(usage).toBeLessThan(1e6);
  await page.evaluate(() => {
    navigator.storage.estimate = async () => ({ usage: 0, quota: 30e6 });
  });
  await app.choose("Add a folder", folder);
  await app.button("Keep working copies only").click();
  await expect(page.getByText(`Added ${count} pictures.`)).toBeVisible();
  const original = await page.evaluate(async () =>
    (await lookalike.open("My pictures")).original(0).catch((error) => error.message),
  );
  expect(original).toMatch(/Only the working copy/);
});

test("pictures too large for the standing workers share a few others, which end with the import", async ({ app }) => {
  const { page } = app;
  await app.add("c", app.folder("small", scenes(1)));
  await page.evaluate(() => collection.indexed({ deep: false }).then(() => collection.pause()));
  const names = Array.from({ length: 10 }, (_, number) => `${number}.ppm`);
  const folder = app.folder("large", Object.fromEntries(names.map((name) => [name, `P6 4200 4200 255\n${name}`])));
  for (const name of names) truncateSync(join(folder, name), 17 + 3 * 4200 * 4200);
  const started = [];
  page.on("worker", (worker) => started.push(worker));
  expect(await app.add("c", folder, { originals: false })).toMatchObject({ added: 10, skipped: [] });
  expect(started.length).toBeGreaterThan(0);
  expect(started.length).toBeLessThan(10);
  await expect.poll(() => page.workers().includes(started[0])).toBe(false);
});

test("a file that vanishes after being picked costs only itself", async ({ app }) => {
  const folder = app.folder("photos", {
    // Enough that several are read together.
    ...scenes(19),
    "a-large.jpg": jpeg(5, 3000, 2000),
    "b-large.jpg": jpeg(6, 3000, 2000),
  });
  await pick(app.page, folder);
  await app.page.evaluate(() => files.map(({ size }) => size));
  for (const path of ["roll-0/photo-1.jpg", "b-large.jpg"]) rmSync(join(folder, path));
  const { added, skipped } = await app.page.evaluate(async () => (await lookalike.open("c")).add(files));
  expect(added).toBe(19);
  expect(skipped.map(({ reason }) => reason)).toEqual(Array(2).fill(expect.stringContaining("no longer be read")));
  rmSync(folder, { recursive: true });
  expect(await intactCount(await app.restart())).toBe(19);
});

test("pictures whose stored files are lost are named, stop nothing, and are repaired by their folder", async ({
  app,
}) => {
  const folder = app.folder("lost", scenes(3));
  await app.add("c", folder);
  await app.context.close();
  const blobs = readdirSync(join(app.scratch, "profile/Default/IndexedDB")).filter((name) => name.endsWith(".blob"));
  expect(blobs).toHaveLength(1);
  rmSync(join(app.scratch, "profile/Default/IndexedDB", blobs[0]), { recursive: true });
  await app.start();
  await app.add("c", app.folder("whole", scenes(2, 240, 160, 10)));
  const goOn = () =>
    app.page.evaluate(async () => {
      const restored = await lookalike.restore(await collection.backup());
      await collection.indexed();
      await collection.duplicates();
      return [restored.status.count, (await collection.unreadable()).map(({ path }) => path)];
    });
  expect(await goOn()).toEqual([2, Object.keys(scenes(3)).map((path) => `lost/${path}`)]);
  expect(await app.add("c", folder)).toMatchObject({ added: 0, repaired: 3, skipped: [] });
  expect([await goOn(), await intactCount(app.page)]).toEqual([[5, []], 5]);
});

test("a database that the browser closes is opened again", async ({ app }) => {
  await app.context.addInitScript(() => {
    // Each connection is closed soon after it has written, as Safari does in a background tab.
    const sabotage = `{ const begin = IDBDatabase.prototype.transaction;
      IDBDatabase.prototype.transaction = function (...args) {
        const transaction = begin.apply(this, args);
        if (args[1] === "readwrite") transaction.addEventListener("complete", () => this.close());
        return transaction;
      } }`;
    const link = URL.createObjectURL;
    URL.createObjectURL = (blob) =>
      link(blob.type.includes("javascript") ? new Blob([sabotage, blob], { type: blob.type }) : blob);
  });
  await app.page.reload();
  expect((await app.add("c", app.folder("photos", scenes(5)))).added).toBe(5);
  await app.page.evaluate(() => collection.indexed());
  expect(await intactCount(app.page)).toBe(5);
});

test("erasing everything leaves no collection, whatever its name or its tab", async ({ app }) => {
  const second = await app.tab();
  await second.evaluate(() => lookalike.open("private", { temporary: true }).then(() => {}));
  await app.page.evaluate(async () => {
    await lookalike.open("\uffff odd");
    await lookalike.eraseEverything();
  });
  const left = async () => [await lookalike.collections(), (await indexedDB.databases()).map(({ name }) => name)];
  await expect.poll(() => second.evaluate(left)).toEqual([[], ["lookalike"]]);
});

for (const [fault, code, reason] of [
  ["traps", 'throw new WebAssembly.RuntimeError("unreachable");', "decoder failed"],
  ["hangs", "for (;;);", "gave no answer"],
]) {
  test(`a worker that ${fault} is replaced, and only the file that causes it is lost`, async ({ app }) => {
    // No known file does this to a decoder, so each worker is made to when it hands the core a file of a certain length.
    // Long waits are cut.
    const poison = jpeg(99);
    await app.context.addInitScript((code) => {
      const sabotage = `{ const [set, wait] = [Uint8Array.prototype.set, setTimeout];
      Uint8Array.prototype.set = function (bytes, offset) {
        ${code}
        set.call(this, bytes, offset);
      };
      self.setTimeout = (work, delay, ...rest) => wait(work, Math.min(delay, 8000), ...rest); }`;
      const link = URL.createObjectURL;
      URL.createObjectURL = (blob) =>
        link(blob.type.includes("javascript") ? new Blob([sabotage, blob], { type: blob.type }) : blob);
    }, `if (bytes.length === ${poison.length}) { ${code} }`);
    await app.page.reload();
    const { added, skipped } = await app.add(
      "c",
      app.folder("photos", { ...scenes(60, 64, 48), "roll-3/poison.jpg": poison }),
    );
    expect([added, skipped]).toEqual([
      60,
      [{ path: "photos/roll-3/poison.jpg", reason: expect.stringContaining(reason) }],
    ]);
    expect(await intactCount(app.page)).toBe(60);
  });
}

test("a database from a newer version is refused and left untouched", async ({ app }) => {
  await app.add("c", app.folder("photos", scenes(5)));
  await app.page.evaluate(() => collection.indexed());
  const inspect = (version) =>
    app.page.evaluate(async (version) => {
      const settled = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const { name } = (await indexedDB.databases()).find((database) => database.name.startsWith("lookalike/"));
      const database = await settled(indexedDB.open(name, version));
      const keys = await settled(database.transaction("rows").objectStore("rows").getAllKeys());
      database.close();
      return [database.version, keys];
    }, version);
  const upgraded = await inspect(3);
  const page = await app.restart();
  await expect(page.getByText("stored by a newer version of Lookalike")).toBeVisible();
  expect(await page.evaluate(() => lookalike.open("c").catch(({ name }) => name))).toBe("NewerDatabase");
  expect(await inspect(undefined)).toEqual(upgraded);
});

test.describe(() => {
  // The headless shell has no preferences.
  test.use({ wholeBrowser: true });

  test("a browser that refuses storage works for the visit, and says so", async ({ app, site }) => {
    await app.context.close();
    const preferences = JSON.parse(readFileSync(join(app.scratch, "profile/Default/Preferences"), "utf8"));
    preferences.profile.default_content_setting_values = { cookies: 2 };
    app.folder("profile/Default", { Preferences: JSON.stringify(preferences) });
    const page = await app.start(`${site.url}lookalike.html`, { offline: false });
    await expect(page.getByText("nothing will be kept")).toBeVisible();
    await app.choose("Add a folder", app.folder("photos", scenes(5)));
    await app.button("photo-3.jpg").click();
    await expect(app.results()).toHaveCount(5);
  });
});

test("a browser without wasm SIMD is told the cause", async ({ app }) => {
  await app.context.addInitScript(() => {
    WebAssembly.validate = () => false;
  });
  await app.page.reload();
  await expect(app.page.getByRole("alert")).toContainText("no WebAssembly SIMD");
});

// Backups, ZIP archives, and what is kept on disk.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, pick, test } from "../support/fixture.mjs";
import { jpeg, scenes } from "../support/pictures.mjs";

/** A deflated ZIP by another program than ours. */
function zipOf(folder) {
  const git = (...args) => execFileSync("git", args, { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
  git("init");
  git("add", "--all", "--force");
  git("archive", "--output", `${folder}.zip`, git("write-tree"));
  return `${folder}.zip`;
}

const snapshot = (page, name) =>
  page.evaluate(async (name) => {
    const collection = await lookalike.open(name);
    await collection.indexed();
    const images = await collection.images();
    const digest = async (blob) =>
      String(new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer())));
    const describe = async ({ id, ...image }) => ({
      ...image,
      original: await collection.original(id).then(digest, () => "not kept"),
      hits: (await collection.search(id, { limit: 3 })).map(({ path, score }) => [path, score]),
    });
    const { clusters } = await collection.clusters();
    return {
      settings: collection.status.settings,
      clusters,
      list: await collection.deletionList(),
      images: await Promise.all(images.map(describe)),
    };
  }, name);

test("a backup restores originals, labels, settings and choices, also when dropped", async ({ app }) => {
  const { page } = app;
  const twins = { "a/twin.jpg": jpeg(50), "b/twin.jpg": jpeg(50), "a/other.jpg": jpeg(51), "b/other.jpg": jpeg(51) };
  await app.add(
    "Mine",
    app.folder("photos", {
      ...scenes(12),
      ...twins,
      "é/large.jpg": jpeg(60, 3000, 2000),
      "é/wide.jpg": jpeg(61, 900, 300),
    }),
  );
  await app.add("Mine", app.folder("more", { "reduced.jpg": jpeg(62, 2000, 1500) }), { originals: false });
  await page.evaluate(async () => {
    const ids = await collection.browse({ name: "photo-1" });
    await collection.label(ids, "chosen");
    await collection.configure({ k: 3, codebookSize: 8, base: ids[0] });
    await collection.notDuplicates(await collection.browse({ name: "other" }));
  });
  const before = await snapshot(page, "Mine");
  expect(before.list.paths).toHaveLength(1);
  await app.go("Storage");
  const { path } = await app.save(app.button("Back up Mine"));
  await app.drop([path]);
  await app.keepUnprotected();
  await expect(page.getByText("Restored “Mine 2”.")).toBeVisible();
  expect(await snapshot(await app.restart(), "Mine 2")).toEqual(before);
});

test("a damaged or newer backup is refused with its cause, and changes nothing", async ({ app }) => {
  await app.add("c", app.folder("photos", { ...scenes(4, 64, 48), "large.jpg": jpeg(9, 900, 600) }));
  const outcomes = await app.page.evaluate(async () => {
    const whole = new Uint8Array(await (await collection.backup()).arrayBuffer());
    const expected = await collection.fingerprint();
    let seed = 1;
    const random = (limit) => {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    };
    const outcomes = [];
    for (let round = 0; round < 90; round++) {
      const place = [random(whole.length), random(3000), whole.length - 1 - random(600)][round % 3];
      const damaged = round % 2 ? whole.slice(0, place) : whole.with(place, whole[place] ^ (1 + random(255)));
      const restored = await lookalike.restore(new Blob([damaged]), "new").catch(({ message }) => message);
      const isWhole = typeof restored !== "string" && (await restored.fingerprint()) === expected;
      if (isWhole) await lookalike.delete("new");
      outcomes.push([isWhole ? "whole" : restored, (await lookalike.collections()).length]);
    }
    return outcomes;
  });
  expect(outcomes).toEqual(Array(90).fill([expect.stringMatching(/^whole$|damaged|not a Lookalike backup/), 1]));

  const manifest = JSON.stringify({ format: "lookalike-backup", version: 3 });
  await app.go("Storage");
  await app.choose("Restore a backup", [zipOf(app.folder("newer", { "lookalike-backup.json": manifest }))]);
  await app.keepUnprotected();
  await expect(app.page.getByRole("alert")).toContainText("newer version");
  expect(
    await app.page.evaluate(async () =>
      lookalike.restore(await collection.backup(), "c").catch(({ message }) => message),
    ),
  ).toMatch(/already has pictures/);
});

test("a ZIP is imported like a folder", async ({ app }) => {
  const files = {
    "cats/1.jpg": jpeg(1),
    "dogs/ü.jpg": jpeg(2, 3000, 2000),
    "__MACOSX/cats/._1.jpg": "x",
    "read me.txt": "hello",
  };
  const result = await app.add("c", [zipOf(app.folder("pets", files))]);
  expect(result).toMatchObject({ added: 2, skipped: [{ path: "read me.txt", reason: "The file is not a picture." }] });
  const images = await app.page.evaluate(async () =>
    Promise.all(
      (await collection.images()).map(async ({ id, path, label }) => [
        path,
        label,
        (await collection.original(id)).size,
      ]),
    ),
  );
  expect(images).toEqual([
    ["cats/1.jpg", "cats", files["cats/1.jpg"].length],
    ["dogs/ü.jpg", "dogs", files["dogs/ü.jpg"].length],
  ]);
});

test("overlapping drops invent no duplicates", async ({ app }) => {
  const folder = app.folder("Photos", scenes(20));
  await app.add("c", folder);
  expect((await app.add("c", join(folder, "roll-1"))).added).toBe(0);
  expect(await app.page.evaluate(() => collection.deletionList())).toEqual({ paths: [], withheld: [] });
});

test("a file that has left its folder, or lies in a ZIP, is never kept in place of a real one", async ({ app }) => {
  const folder = app.folder("Photos", { "a.jpg": jpeg(1), "mail/a copy.jpg": jpeg(1), "b.jpg": jpeg(2) });
  await app.add("c", folder);
  await app.add("c", [zipOf(app.folder("for-mum", { "2.jpg": jpeg(2) }))]);
  const listed = () => app.page.evaluate(async () => (await collection.deletionList()).paths);
  const [first] = await listed();
  expect(await listed()).toEqual([expect.stringMatching(/^Photos\/(a|mail\/a copy)\.jpg$/)]);
  rmSync(join(folder, first.endsWith("copy.jpg") ? "a.jpg" : "mail/a copy.jpg"));
  const backup = await app.page.evaluate(async () => [...(await (await collection.backup()).bytes())]);
  const again = await app.add("c", app.folder("Photos", { "backup.zip": Buffer.from(backup) }));
  expect(await listed()).toEqual([]);
  expect(again.restored).toEqual([]);
  expect(again.skipped).toContainEqual({ path: "Photos/backup.zip", reason: expect.stringContaining("by itself") });
});

test("a removal is purged from storage once it can no longer be undone", async ({ app }) => {
  await app.add("c", app.folder("photos", { ...scenes(6), "large.jpg": jpeg(9, 3000, 2000) }));
  const storedIds = () =>
    app.page.evaluate(async () => {
      await (await lookalike.open("c")).indexed();
      const settled = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const { name } = (await indexedDB.databases()).find((database) => database.name.startsWith("lookalike/"));
      const rows = (await settled(indexedDB.open(name))).transaction("rows").objectStore("rows");
      const [keys, values] = await Promise.all([settled(rows.getAllKeys()), settled(rows.getAll())]);
      const idsIn = ({ value }, place) => {
        const [family, rest] = keys[place].split("/");
        if (family === "original") return [Number(rest)];
        // A row of histograms holds its ids, and then as many descriptors.
        if (rest?.startsWith("histogram")) return [...new Uint32Array(value.buffer, 0, value.length / (4 + 1024))];
        return ["pack", "records"].includes(family)
          ? JSON.parse(new TextDecoder().decode(value)).map((one) => one.id ?? one[0])
          : [];
      };
      return new Set(values.flatMap(idsIn)).size;
    });
  await app.page.evaluate(async () => collection.remove((await collection.browse()).slice(0, 3)));
  expect(await storedIds()).toBe(7);
  await expect.poll(storedIds, { intervals: [5000] }).toBe(4);
  const after = await snapshot(await app.restart(), "c");
  await pick(app.page, join(app.scratch, "photos"));
  await app.page.evaluate(
    async (paths) =>
      (await lookalike.open("fresh")).add(files.filter((file) => paths.includes(file.webkitRelativePath))),
    after.images.map(({ path }) => path),
  );
  expect(after).toEqual(await snapshot(app.page, "fresh"));
});

test("pictures for this visit only are never written to disk", async ({ app }) => {
  await app.choose("Add a folder", app.folder("photos", scenes(5)));
  await app.button("Only for this visit").click();
  await app.button("photo-3.jpg").click();
  await expect(app.results()).toHaveCount(5);
  const page = await app.restart();
  await expect(page.getByText("Had a library here before?")).toBeVisible();
  expect(
    await page.evaluate(async () => [
      (await indexedDB.databases()).length,
      localStorage.length,
      await lookalike.collections(),
    ]),
  ).toEqual([1, 0, []]);
});

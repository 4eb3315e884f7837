// What earlier releases stored opens whole. tests/fixtures/README.md says what the fixtures hold.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, pick, test } from "../support/fixture.mjs";

const fixture = (name) => readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url));
const expected = JSON.parse(fixture("expected.json"));
const NAME = "First release";

/** Runs in a page without the app: puts the rows back as that release left them. */
async function layDatabases(databases) {
  const revive = (_, value) => {
    if (!value?.$) return value;
    if (value.$ === "Map") return new Map(value.entries);
    const bytes = Uint8Array.from(atob(value.bytes), (letter) => letter.charCodeAt(0));
    return value.$ === "Blob" ? new Blob([bytes]) : new globalThis[value.$](bytes.buffer);
  };
  const when = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve));
  for (const { name, version, rows } of JSON.parse(databases, revive)) {
    await when(indexedDB.deleteDatabase(name), "success");
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore("rows");
      for (const [key, value] of rows) store.put(value, key);
    };
    await when(opening, "success");
    opening.result.close();
  }
}

/** Runs in the page. */
async function describe([name, options]) {
  const collection = await lookalike.open(name, { ...options, create: false });
  await collection.indexed();
  const digest = async (blob) =>
    new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer())).toHex();
  const describeImage = async (image) => ({
    ...image,
    original: await collection.original(image.id).then(digest, () => "not kept"),
    thumbnail: (await createImageBitmap(await collection.thumbnail(image.id))).width > 0,
    codebookHits: (await collection.search(image.id, { method: "codebook", limit: 3 })).map(({ path, score }) => [
      path,
      score,
    ]),
  });
  return {
    settings: collection.status.settings,
    fingerprint: await collection.fingerprint(),
    deletionList: (await collection.deletionList()).paths,
    images: await Promise.all((await collection.images()).map(describeImage)),
  };
}

function expectWhole(found, keepsIds) {
  const images = expected.images.map(({ id, ...image }) => ({ ...image, thumbnail: true, ...(keepsIds && { id }) }));
  expect(found).toMatchObject({ ...expected, images });
  // That release read no dates. The background work gets this one from the stored original.
  expect(found.images.flatMap(({ path, taken }) => (taken ? [[path, taken]] : []))).toEqual([
    ["photos/wide/dated.jpg", "2015-07-31T23:30:00"],
  ]);
}

test("a library of format 1 opens whole, also after a purge, a restart and sealing", async ({ app }) => {
  await app.page.goto(`file://${app.folder("blank", { "index.html": "" })}/index.html`);
  await app.page.evaluate(layDatabases, gunzipSync(fixture("databases.json.gz")).toString());
  expectWhole(await (await app.restart()).evaluate(describe, [NAME]), true);
  await (await app.restart()).evaluate(async (name) => (await lookalike.open(name)).seal("secret"), NAME);
  expectWhole(await (await app.restart()).evaluate(describe, [NAME, { passphrase: "secret" }]), true);
});

test("a backup of format 1 restores whole, under its own name", async ({ app }) => {
  await pick(app.page, [`${app.folder("old", { "backup.zip": gunzipSync(fixture("backup.zip.gz")) })}/backup.zip`]);
  await app.page.evaluate(() => lookalike.restore(files[0]).then(() => {}));
  expectWhole(await app.page.evaluate(describe, [NAME]), false);
});

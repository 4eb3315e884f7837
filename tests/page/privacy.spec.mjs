// What sealed and temporary collections leave on the disk: nothing that can be read.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, pick, test } from "../support/fixture.mjs";
import { jpeg, scenes } from "../support/pictures.mjs";

// Its history and its saved form entries are among the files that could betray something.
test.use({ wholeBrowser: true });

const large = () => Buffer.concat([jpeg(5, 900, 600), Buffer.from("zebra-trailer ".repeat(50_000))]);

/** Runs in the page: fills a collection, and gives the hashes that would betray its pictures. */
async function fill(options) {
  window.collection = await lookalike.open("c", options);
  await collection.add(files);
  await collection.label([0], "zebra-label");
  await collection.configure({ base: 1 });
  await collection.indexed();
  await collection.duplicates();
  return [collection.status.settings.base.hash, ...(await collection.images()).map(({ hash }) => hash)];
}

/** Runs in any local page: all keys and values of all databases, as text. */
async function readEverything() {
  const settled = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const parts = [];
  for (const { name } of await indexedDB.databases()) {
    const database = await settled(indexedDB.open(name));
    const rows = database.transaction("rows").objectStore("rows");
    const [keys, values] = await Promise.all([settled(rows.getAllKeys()), settled(rows.getAll())]);
    parts.push(...keys, ...values.flatMap((row) => Object.values(row)));
    database.close();
  }
  return new TextDecoder("latin1").decode(await new Blob(parts).arrayBuffer());
}

const found = (text, secrets) => secrets.filter((secret) => text.includes(secret));

function onDisk(app, secrets) {
  const entries = readdirSync(join(app.scratch, "profile"), { recursive: true, withFileTypes: true });
  const texts = entries
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  return [...new Set(texts.flatMap((text) => found(text, secrets)))].sort();
}

const summary = (options) =>
  lookalike.open("c", options).then(
    async (collection) => {
      const images = await collection.images();
      const sizes = await Promise.all(
        images.map(async ({ id }) => (await (await collection.original(id)).bytes()).length),
      );
      const hits = await collection.search(await collection.original(0));
      return { sizes, labels: images.map(({ label }) => label), hits: hits.map(({ path, score }) => [path, score]) };
    },
    ({ name }) => name,
  );

test("another local page can read an open collection, and nothing of it once it is sealed", async ({ app }) => {
  await pick(app.page, app.folder("zebra-folder", { ...scenes(5), "large.jpg": large() }));
  const secrets = ["zebra-folder", "zebra-label", "zebra-trailer", "JFIF", ...(await app.page.evaluate(fill))];
  const before = await app.page.evaluate(summary);
  const other = await app.tab(`file://${app.folder("other", { "index.html": "" })}/index.html`);
  expect(found(await other.evaluate(readEverything), secrets)).toEqual(secrets);

  const second = await app.tab();
  await second.evaluate(async () => {
    window.collection = await lookalike.open("c");
  });
  await app.page.evaluate(() => collection.seal("pässword"));
  expect(found(await other.evaluate(readEverything), secrets)).toEqual([]);
  expect(await second.evaluate(() => collection.label([0], "late").catch(({ name }) => name))).toBe("CollectionClosed");
  expect(await app.page.evaluate(async () => [collection.status.sealed, (await collection.images()).length])).toEqual([
    true,
    6,
  ]);

  const page = await app.restart();
  const stored = await page.evaluate(readEverything);
  expect(await page.evaluate(summary)).toBe("PassphraseNeeded");
  expect(await page.evaluate(summary, { passphrase: "password" })).toBe("WrongPassphrase");
  expect((await page.evaluate(readEverything)) === stored).toBe(true);
  expect(await page.evaluate(summary, { passphrase: "pässword".normalize("NFD") })).toEqual(before);
});

for (const [kind, options, readable] of [
  ["an open", {}, ["zebra-label", "zebra-trailer"]],
  ["a sealed", { passphrase: "secret" }, []],
  ["a temporary", { temporary: true }, []],
]) {
  test(`${kind} collection leaves ${readable.length > 0 ? "its contents" : "nothing"} readable in the browser's files`, async ({
    app,
  }) => {
    await pick(app.page, app.folder("photos", { ...scenes(3), "large.jpg": large() }));
    await app.page.evaluate(fill, options);
    await app.context.close();
    expect(onDisk(app, ["zebra-label", "zebra-trailer"])).toEqual(readable);
  });
}

test("the name of a temporary collection, and what is typed in it, stay out of the browser's files", async ({
  app,
}) => {
  const { page } = app;
  await app.go("Storage");
  await app.button("New collection").click();
  await page.getByLabel("Name").fill("zebra-name");
  await page.getByRole("dialog").getByRole("checkbox").first().check();
  await app.button("Create").click();
  await page.getByRole("heading", { name: "Drop a folder" }).waitFor();
  await app.choose("Add a folder", app.folder("photos", { "zebra-folder/a.jpg": jpeg(1), "other/b.jpg": jpeg(2) }));
  const category = page.getByRole("combobox", { name: "Category" });
  await category.selectOption({ label: await category.getByRole("option", { name: "zebra-folder" }).textContent() });
  await page.getByRole("searchbox").fill("zebra-typed");
  // Leaving the page is what makes the browser save the state of its forms.
  await app.go("Storage");
  await page.goBack();
  await page.goto("about:blank");
  await app.context.close();
  const secrets = ["zebra-name", "zebra-folder", "zebra-typed"];
  expect(onDisk(app, [...secrets, ...secrets.map((text) => [...text].join("\0"))])).toEqual([]);
});

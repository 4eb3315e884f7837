// Safari's engine: lasting storage over restarts, and a private window on the single file.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DATA, expect, test } from "../support/fixture.mjs";
import { jpeg, scenes } from "../support/pictures.mjs";
import { lastingWindow, privateWindow, WEBKIT_DRIVER } from "../support/webkit.mjs";

test.skip(!WEBKIT_DRIVER, "WebKitGTK is not installed");

// The large ones are stored apart from their pack, as slices of the backup when they are restored.
const padded = (bytes) => Buffer.concat([bytes, Buffer.alloc(600_000)]);
const photos = () => ({ ...scenes(4), "a.jpg": padded(jpeg(5, 900, 600)), "b.jpg": padded(jpeg(6, 900, 600)) });
const digests = (files) =>
  Object.values(files)
    .map((bytes) => createHash("sha256").update(bytes).digest("hex"))
    .sort();

/** Runs in the page. Gives the digest of every original, once each picture shows and finds itself. */
async function storedDigests(name, options) {
  const collection = await lookalike.open(name, { ...options, create: false });
  const digestOf = async ({ id }) => {
    (await createImageBitmap(await collection.thumbnail(id))).close();
    const original = await collection.original(id);
    if ((await collection.search(original))[0].id !== id) throw new Error(`${id} does not find itself`);
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await original.arrayBuffer()));
    return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  };
  return (await Promise.all((await collection.images()).map(digestOf))).sort();
}

/** Runs in the page. A file that IndexedDB gives back lies on the disk, as a picked one does. */
async function shelf(file) {
  const settled = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const opening = indexedDB.open("shelf");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const transaction = (await settled(opening)).transaction("files", "readwrite");
  if (!file) return settled(transaction.objectStore("files").get(0));
  transaction.objectStore("files").put(file, 0);
  await new Promise((resolve) => transaction.addEventListener("complete", resolve));
}

test("WebKit keeps imports, sealed collections and restored originals over a restart", async ({ app }) => {
  const files = photos();
  const encoded = JSON.stringify(Object.entries(files).map(([path, bytes]) => [path, bytes.toString("base64")]));
  const made = `${encoded}.map(([path, text]) => new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], path))`;
  const webkit = await lastingWindow(app.folder("webkit", { keep: "" }));
  try {
    await webkit.run(
      `lookalike.open("c").then(async (c) => (await c.add(${made})) && (${shelf})(new Blob([await (await c.backup()).arrayBuffer()])))`,
    );
    await webkit.restart();
    await webkit.run(`(${shelf})().then(async (zip) => {
      await lookalike.restore(zip, "restored");
      await lookalike.restore(zip, "sealed", { passphrase: "secret" });
    })`);
    await webkit.restart();
    for (const which of ['"c"', '"restored"', '"sealed", { passphrase: "secret" }']) {
      expect(await webkit.run(`(${storedDigests})(${which})`)).toEqual(digests(files));
    }
  } finally {
    await webkit.close();
  }
});

test("WebKit imports, backs up and restores in a private window on the single file", async ({ app }) => {
  const heic = DATA && { "c.heic": readFileSync(join(DATA, "formats/heic/cheers_1440x960.heic")) };
  const files = Object.fromEntries(
    Object.entries({ ...photos(), ...heic }).map(([path, bytes]) => [path.replace("/", "-"), bytes]),
  );
  const folder = app.folder("photos", files);
  const webkit = await privateWindow(app.folder("webkit", { keep: "" }));
  try {
    const input = await webkit.run(
      `document.body.appendChild(Object.assign(document.createElement("input"), { type: "file", multiple: true, id: "pick" }))`,
    );
    const paths = Object.keys(files).map((path) => join(folder, path));
    await webkit.command(`/element/${Object.values(input)[0]}/value`, { text: paths.join("\n") });
    const result = await webkit.run(`lookalike.open("c").then((c) => c.add(document.getElementById("pick").files))`);
    expect(result).toMatchObject({ added: paths.length, skipped: [] });
    await webkit.run(
      `lookalike.open("c").then(async (c) => void (await lookalike.restore(await c.backup(), "restored")))`,
    );
    await webkit.reload();
    for (const name of ["c", "restored"])
      expect(await webkit.run(`(${storedDigests})("${name}")`)).toEqual(digests(files));
    await expect
      .poll(() =>
        webkit.run(`[...document.querySelectorAll(".cell img")].filter((image) => image.naturalWidth > 0).length`),
      )
      .toBe(paths.length);
  } finally {
    await webkit.close();
  }
});

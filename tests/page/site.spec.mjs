// The site, and the single file as a whole.
import { readFileSync } from "node:fs";
import { SINGLE_FILE } from "../support/browser.mjs";
import { expect, test } from "../support/fixture.mjs";
import { jpeg } from "../support/pictures.mjs";

test.describe(() => {
  // Only the whole browser says whether a site can be installed.
  test.use({ wholeBrowser: true });

  test("the site works under a sub-path, offline after one visit, and offers the single file", async ({
    app,
    site,
  }) => {
    let page = await app.restart(site.url, { offline: false });
    await page.evaluate(() => navigator.serviceWorker.ready);
    const { installabilityErrors } = await (await app.context.newCDPSession(page)).send("Page.getInstallabilityErrors");
    expect(installabilityErrors).toEqual([]);
    await app.go("Storage");
    const { bytes } = await app.save(page.getByRole("link", { name: "Download as a single file" }));
    expect(bytes.equals(readFileSync(new URL(SINGLE_FILE)))).toBe(true);
    await site.close();
    page = await app.restart(site.url);
    await app.add("c", app.folder("photos", { "a.jpg": jpeg(1), "b.jpg": jpeg(2) }));
    expect(await page.evaluate(async () => (await collection.searchInDetail(0)).method)).toBe("best");
    await page.evaluate(() => lookalike.delete("c"));
    await app.button("Try the sample").click();
    await expect(app.results()).toHaveCount(20);
    expect(app.requests.filter((url) => !url.startsWith(site.url) && url !== SINGLE_FILE)).toEqual([]);
  });
});

test("the site answers before it has the deep network, and goes on once it can fetch that", async ({ app, site }) => {
  const page = await app.restart("about:blank", { offline: false, serviceWorkers: "block" });
  await page.route("**/deep-*.bin", (route) => route.fulfill({ status: 404 }));
  await page.goto(site.url);
  await app.add("c", app.folder("photos", { "a.jpg": jpeg(1), "b.jpg": jpeg(2) }));
  expect(await page.evaluate(() => collection.indexed().catch(({ message }) => message))).toMatch(/Go online once/);
  const method = (provisional) => collection.searchInDetail(0, { provisional }).then((result) => result.method);
  expect(await page.evaluate(method, true)).toBe("quick");
  await page.unrouteAll();
  await page.evaluate(() => collection.indexed());
  expect(await page.evaluate(method, true)).toBe("best");
  expect(app.errors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
});

test("no data in the single file is so long that WebKit takes long to read it", () => {
  const parts = readFileSync(new URL(SINGLE_FILE), "latin1").matchAll(/"application\/gzip">([\w+/=]+)</g);
  const lengths = Array.from(parts, ([, base64]) => base64.length);
  expect(lengths.reduce((sum, length) => sum + length)).toBeGreaterThan(25e6);
  expect(Math.max(...lengths)).toBeLessThan(200_000);
});

test("the single file is under 32 MB, allows no other origin, and carries the licences", async ({ app }) => {
  expect(readFileSync(new URL(SINGLE_FILE)).length).toBeLessThan(32e6);
  const policy = await app.page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(policy).toMatch(/^default-src 'none'/);
  expect(policy).not.toMatch(/http|\*|'self'/);
  await app.go("Storage");
  await app.button("Licences").click();
  for (const name of [
    "MIT License",
    "zune-jpeg",
    "preact",
    "comlink",
    "@codemirror/view",
    "workbox-core",
    "libde265 1.0.15",
    "GNU LESSER GENERAL PUBLIC LICENSE",
  ]) {
    await expect(app.page.getByRole("dialog")).toContainText(name);
  }
});

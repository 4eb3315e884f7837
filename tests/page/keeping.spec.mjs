// How the page keeps pictures when it is opened from a file.
import { rmSync } from "node:fs";
import { expect, pick, test } from "../support/fixture.mjs";
import { jpeg, scenes } from "../support/pictures.mjs";

const PASSPHRASE = "correct horse";
const listed = (app) => app.page.evaluate(() => lookalike.collections());
const pictures = (app, count) => app.page.getByRole("heading", { name: `${count} pictures` });

async function typeTwice(page, second = PASSPHRASE) {
  await page.getByLabel(/^Passphrase/).fill(PASSPHRASE);
  await page.getByLabel("Type it again").fill(second);
  await page.keyboard.press("Enter");
}

async function unlock(page, passphrase) {
  await page.getByLabel("Passphrase").fill(passphrase);
  await page.keyboard.press("Enter");
}

test("the main choice seals, and only the passphrase opens the collection again", async ({ app }) => {
  await app.choose("Add a folder", app.folder("photos", scenes(4)));
  await expect(app.page.getByRole("dialog")).toContainText("cannot be recovered");
  await typeTwice(app.page, "a slip");
  await typeTwice(app.page);
  await expect(pictures(app, 4)).toBeVisible();
  expect(await listed(app)).toEqual([{ name: "My pictures", temporary: false, sealed: true }]);

  const page = await app.restart();
  await unlock(page, "wrong");
  await expect(page.getByRole("alert")).toContainText("passphrase");
  await unlock(page, PASSPHRASE);
  await expect(page.locator(".cell img")).toHaveCount(4);

  await app.button("Lock").click();
  await page.getByRole("heading", { name: "“My pictures” is sealed" }).waitFor();
  await app.drop([app.folder("more", scenes(2, 32, 32, 50))]);
  await page.getByRole("dialog").getByLabel("Passphrase").fill(PASSPHRASE);
  await page.keyboard.press("Enter");
  await expect(pictures(app, 6)).toBeVisible();
});

test("sealing an unprotected collection is offered once, and a deleted one leaves no name behind", async ({ app }) => {
  const { page } = app;
  await app.add("Diary", app.folder("photos", scenes(3)));
  await app.button("Seal this collection").click();
  await page.keyboard.press("Escape");
  await page.reload();
  await expect(pictures(app, 3)).toBeVisible();
  await expect(app.button("Seal this collection")).toBeHidden();
  await app.go("Storage");
  await app.button("Seal Diary").click();
  await typeTwice(page);
  await page.getByText("“Diary” is sealed.").waitFor();
  expect(await listed(app)).toEqual([{ name: "Diary", temporary: false, sealed: true }]);
  await app.button("Delete Diary").click();
  await app.button("Delete").click();
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toBe("{}");
});

test("a sample that was interrupted is completed at the next visit", async ({ app }) => {
  await app.page.evaluate(() => {
    const { open } = lookalike;
    lookalike.open = async (...args) => {
      const opened = await open(...args);
      const { add } = opened;
      return Object.assign(opened, { add: (files) => add(files.slice(0, 10)).then(() => new Promise(() => {})) });
    };
  });
  await app.button("Try the sample").click();
  await pictures(app, 10).waitFor();
  await app.page.reload();
  await expect(pictures(app, 288)).toBeVisible();
});

/** `count` different files that are large enough to have a working copy besides their original. */
function largePhotos(count) {
  const photo = jpeg(1, 3000, 2000);
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`${n}.jpg`, Buffer.concat([photo, Buffer.from([n])])]),
  );
}

test("a disk that fills up unannounced offers to go on with working copies", async ({ app, site }) => {
  const page = await app.restart(site.url, { offline: false, serviceWorkers: "block" });
  const session = await app.context.newCDPSession(page);
  const allow = (quotaSize) =>
    session.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize });
  await allow(20e6);
  await page.evaluate(() => {
    navigator.storage.estimate = async () => ({ usage: 0, quota: 10 * 2 ** 30 });
  });
  await app.choose("Add a folder", app.folder("large", largePhotos(23)));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  const images = () => page.evaluate(async () => (await lookalike.open("My pictures")).images());
  const stored = (await images()).map(({ path }) => path);
  expect(stored.length).toBeLessThan(23);
  // How much the failed write left free is chance. This is enough for the working copies, and not for the originals.
  await allow(23e6);
  await app.button("Keep working copies only").click();
  await expect(pictures(app, 23)).toBeVisible();
  expect((await images()).filter(({ hasOriginal }) => hasOriginal).map(({ path }) => path)).toEqual(stored);
});

test("pictures that can no longer be read are named, and adding them again repairs them", async ({ app }) => {
  const { page } = app;
  const photos = largePhotos(2);
  const folder = app.folder("large", photos);
  await pick(page, folder);
  await page.evaluate(async () => void (await (await lookalike.open("c", { temporary: true })).add(files)));
  rmSync(folder, { recursive: true });
  await app.go("Storage");
  await app.save(app.button("Back up c"));
  await expect(page.getByRole("alert")).toContainText("lacks the files of 2 pictures");
  await app.button("See which").click();
  expect((await app.table("Files to add again")).map(([path]) => path)).toEqual(["large/0.jpg", "large/1.jpg"]);
  await page.keyboard.press("Escape");
  await app.choose("Add a folder", app.folder("large", photos));
  await expect(page.getByText("Repaired 2 pictures.")).toBeVisible();
  await expect(app.button("See which")).toBeHidden();
});

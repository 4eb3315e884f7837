// How the page keeps pictures when it is opened from a file.
import { expect, test } from "../support/fixture.mjs";
import { scenes } from "../support/pictures.mjs";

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

// Labels from sheets: shown first, applied on request, and undone.
import { join } from "node:path";
import { expect, test } from "../support/fixture.mjs";
import { png, samplePng } from "../support/pictures.mjs";

async function withPets(app) {
  await app.add("c", app.folder("pets", { "cat/a1.png": png(1), "cat/7.png": png(2), "dog/b1.png": png(3) }));
  await app.go("Categories");
}

const categories = (app) => app.page.locator(".cards strong");
const chooseSheet = (app, bytes) =>
  app.choose("Import labels", [join(app.folder("sheets", { "s.csv": bytes }), "s.csv")]);

test("a sheet shows its changes and its guessed encoding first, and can be undone", async ({ app }) => {
  const { page } = app;
  await withPets(app);
  const rows = ["file,label", "a1.png,for\x90t", "b1.png,\x8et\x8e", "7,seven", "Wedding/a1.png,other"];
  await chooseSheet(app, Buffer.from(rows.join("\r"), "latin1"));
  await expect(page.getByText(/windows-\d+ is a guess/)).toBeVisible();
  await page.getByLabel("Encoding").selectOption("Western (Mac Roman)");
  await expect
    .poll(() => app.table("Changes"))
    .toEqual([
      ["pets/cat/a1.png", "cat", "forêt"],
      ["pets/dog/b1.png", "dog", "été"],
    ]);
  expect(await page.evaluate(() => collection.ownLabels())).toEqual([]);
  await page.getByLabel("The bare numbers").check();
  await page.getByText("This changes 3 labels.").waitFor();
  await app.button("Apply these labels").click();
  await expect(categories(app)).toHaveText(["forêt", "seven", "été"]);
  await app.button("Undo").click();
  await expect(categories(app)).toHaveText(["cat", "dog"]);
  expect(await page.evaluate(() => collection.ownLabels())).toEqual([]);

  await chooseSheet(app, 'a1.png,x\nb1.png,"y\n');
  await expect(page.getByRole("alert")).toContainText("Line 2 opens a quote");
});

test("an export pins nothing, a rule's preview is its result, and labels go back to the rule", async ({ app }) => {
  const { page } = app;
  await withPets(app);
  const outcome = await page.evaluate(async () => {
    await collection.add([{ file: new File([await collection.original(0)], "x"), path: "pets/dog/b1.png" }]);
    await collection.label(await collection.browse({ name: "a1" }), "mine");
    const { labelled, changes, unmatched } = await collection.importLabels(await collection.exportLabels());
    const refusal = await collection.label([0], "x".repeat(5e6)).catch(({ message }) => message);
    return { labelled, changes, unmatched, refusal };
  });
  expect(outcome).toEqual({
    labelled: 4,
    changes: [],
    unmatched: [],
    refusal: "A label can have at most 1000 characters",
  });
  await page.getByLabel("Categories come from").selectOption("A folder level");
  await page.getByLabel("Level, from the top").fill("1");
  await page.keyboard.press("Tab");
  await expect(categories(app)).toHaveText(["mine", "pets"]);
  await app.button("Use this rule").click();
  await expect(categories(app)).toHaveText(["mine", "pets"]);
  await app.button("Back to the rule").click();
  await expect(categories(app)).toHaveText(["pets"]);
});

test("suggestions are stored only when accepted, as corrected, and can be undone", async ({ app }) => {
  const { page } = app;
  // Eight views of each of three objects, in one flat folder. The third is never labelled.
  const views = [0, 24, 48].flatMap((first, object) =>
    Array.from({ length: 8 }, (_, view) => [`${"abc"[object]}${view}.png`, samplePng(first + view)]),
  );
  await app.add("c", app.folder("flat", Object.fromEntries(views)));
  const labels = () => page.evaluate(async () => (await collection.images()).map(({ label }) => label));
  await page.evaluate(async () => {
    const ids = await collection.browse();
    await collection.label([ids[0], ids[1]], "<b>a</b>");
    await collection.label([ids[8], ids[9]], "b");
    await collection.indexed();
  });
  const before = await labels();
  await app.go("Categories");
  await app.button("Suggest categories").click();
  const cards = page.getByRole("list", { name: "Suggestions" }).getByRole("listitem");
  await expect(cards).toHaveCount(12);
  const sureness = (await cards.locator(".caption").allTextContents()).map(Number.parseFloat);
  expect(sureness).toEqual(sureness.toSorted((a, b) => a - b));
  await app.button("No category for a7.png").click();
  await page.getByLabel("Category of b7.png").selectOption({ label: "<b>a</b>" });
  expect(await labels()).toEqual(before);
  await app.button("Accept all 11 suggestions").click();
  const [a, b, none] = ["<b>a</b>", "b", before[23]];
  await expect.poll(labels).toEqual([...Array(7).fill(a), none, ...Array(7).fill(b), a, ...Array(8).fill(none)]);
  await app.button("Undo").click();
  await expect.poll(labels).toEqual(before);
});

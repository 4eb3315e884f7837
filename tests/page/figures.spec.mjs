// Every figure is the same, whatever the history of imports and whatever the browser.
import { SINGLE_FILE } from "../support/browser.mjs";
import { figuresScript } from "../support/figures.mjs";
import { FIREFOX, inFirefox } from "../support/firefox.mjs";
import { expect, test } from "../support/fixture.mjs";
import { privateWindow, WEBKIT_DRIVER } from "../support/webkit.mjs";

/** Runs in the page. */
async function searchAll(opening, method) {
  const collection = await opening;
  const search = async ({ id }) =>
    (await collection.search(id, { method, limit: 5 })).map(({ path, score, label }) => [path, score, label]);
  return Promise.all((await collection.images()).map(search));
}

let made;

/** What Chromium gives after one straight import. It is made once, as it waits for the deep pass. */
async function reference(app) {
  if (!made) {
    const figures = JSON.parse(await app.page.evaluate(figuresScript(false)));
    expect(figures.evaluations).toHaveLength(20);
    await app.go("Storage");
    const backup = (await app.save(app.button("Back up straight"))).bytes;
    const results = (method) => app.page.evaluate(`(${searchAll})(lookalike.open("straight"), "${method}")`);
    made = { figures, backup, best: await results("best"), quick: await results("quick") };
  }
  return made;
}

test("every figure is the same whatever the order and history of imports", async ({ app }) => {
  const { figures } = await reference(app);
  expect(JSON.parse(await app.page.evaluate(figuresScript(true)))).toEqual(figures);
});

test("every figure is the same in Firefox, which also restores Chromium's backup", async ({ app }) => {
  test.skip(!FIREFOX, "Firefox is not installed");
  const { figures, backup, best, quick } = await reference(app);
  await inFirefox(SINGLE_FILE, async (page) => {
    expect(JSON.parse(await page.evaluate(figuresScript(true)))).toEqual(figures);
    const zip = `new Blob([Uint8Array.from(atob("${backup.toString("base64")}"), (letter) => letter.charCodeAt(0))])`;
    expect(await page.evaluate(`(${searchAll})(lookalike.restore(${zip}, "restored"), "best")`)).toEqual(best);
    const unkept = `lookalike.restore(${zip}, "unkept", { temporary: true })`;
    expect(await page.evaluate(`(${searchAll})(${unkept}, "quick")`)).toEqual(quick);
    await page.reload();
    await page.waitForSelector(".cell img");
  });
});

test("every figure is the same in WebKit", async ({ app }) => {
  test.skip(!WEBKIT_DRIVER, "WebKitGTK is not installed");
  const { figures } = await reference(app);
  const webkit = await privateWindow(app.folder("webkit", { keep: "" }));
  try {
    expect(JSON.parse(await webkit.run(figuresScript(false)))).toEqual(figures);
  } finally {
    await webkit.close();
  }
});

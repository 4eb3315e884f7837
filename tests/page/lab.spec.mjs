// The lab's answer key, from one course file in three browsers.
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { FIREFOX, inFirefox } from "../support/firefox.mjs";
import { expect, test } from "../support/fixture.mjs";
import { answerKey, labScripts } from "../support/lab.mjs";
import { privateWindow, WEBKIT_DRIVER } from "../support/webkit.mjs";

let made;

/** The lab as a lecturer saves it. It is made once, as it waits for the deep pass. */
async function courseFile(app) {
  if (!made) {
    await app.button("Start the lab").click();
    await app.page.getByText("The lab is ready").waitFor();
    await app.go("Course");
    await app.page.getByText("For the lecturer").click();
    await app.page.getByLabel("Course name").fill("Retrieval");
    await app.page.getByText("It will take").waitFor({ timeout: 600_000 });
    const { path } = await app.save(app.button("Save as a course file"));
    made = join(mkdtempSync(join(tmpdir(), "lookalike-")), "retrieval.html");
    copyFileSync(path, made);
  }
  return pathToFileURL(made).href;
}

test.afterAll(() => made && rmSync(join(made, ".."), { recursive: true }));

async function expectKey(run) {
  const answers = {};
  for (const script of labScripts) Object.assign(answers, await run(script));
  expect(answers).toEqual(answerKey);
}

test("a course file gives the lab's answer key in Chromium, and a reload keeps what must be handed in", async ({
  app,
}) => {
  const page = await app.tab(await courseFile(app));
  await app.page.close();
  app.page = page;
  await expectKey((script) => page.evaluate(script));
  await app.go("Course");
  await expect(page.getByLabel(/^Answer \d+$/)).toHaveCount(Object.keys(answerKey).length);
  await page.getByLabel("Answer 22").fill("Proof, <b>and</b> a verdict");
  await app.go("Evaluate");
  const scores = await app.table("Scores (%)");
  await page.reload();
  expect(await app.table("Scores (%)")).toEqual(scores);
  const { text } = await app.save(app.button("Save the report"));
  for (const part of [
    "Proof, &lt;b&gt;and",
    "means[3 * band",
    "Table IV: category search",
    "Against the other runs: Bands",
  ]) {
    expect(text).toContain(part);
  }
  expect(text).not.toMatch(/Outdated|Click /);
});

test("it gives the same in Firefox", async ({ app }) => {
  test.skip(!FIREFOX, "Firefox is not installed");
  await inFirefox(await courseFile(app), (page) => expectKey((script) => page.evaluate(script)));
});

test("it gives the same in WebKit", async ({ app }) => {
  test.skip(!WEBKIT_DRIVER, "WebKitGTK is not installed");
  const webkit = await privateWindow(app.folder("webkit", { keep: "" }), await courseFile(app));
  try {
    await expectKey(webkit.run);
  } finally {
    await webkit.close();
  }
});

// The site, the single file as a whole, and every view's accessibility.
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { SINGLE_FILE } from "../support/browser.mjs";
import { expect, test } from "../support/fixture.mjs";
import { jpeg } from "../support/pictures.mjs";

test("the site works under a sub-path, offline after one visit, and offers the single file", async ({ app, site }) => {
  let page = await app.restart(site.url, { offline: false });
  await page.evaluate(() => navigator.serviceWorker.ready);
  const { installabilityErrors } = await (await app.context.newCDPSession(page)).send("Page.getInstallabilityErrors");
  expect(installabilityErrors).toEqual([]);
  await app.go("Storage");
  const { bytes } = await app.save(page.getByRole("link", { name: "Download as a single file" }));
  expect(bytes.equals(readFileSync(new URL(SINGLE_FILE)))).toBe(true);
  await site.close();
  page = await app.restart(site.url);
  await app.button("Try the sample").click();
  await expect(app.results()).toHaveCount(20);
  const search = async () => (await (await lookalike.open("Sample")).searchInDetail(0)).method;
  expect(await page.evaluate(search)).toBe("best");
  expect(app.requests.filter((url) => !url.startsWith(site.url) && url !== SINGLE_FILE)).toEqual([]);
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

test("the keyboard alone leads from the first screen to a search", async ({ app }) => {
  const { page } = app;
  const tabTo = async (target) => {
    await target.waitFor();
    for (
      let presses = 0;
      presses < 40 && !(await target.evaluate((element) => element === document.activeElement));
      presses++
    ) {
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  await tabTo(app.button("Start the lab"));
  await page.keyboard.press("Enter");
  await page.getByText("The lab is ready").waitFor();
  await tabTo(page.locator(".cell .pick").first());
  await page.keyboard.press("End");
  const last = page.locator('[data-place="287"] .pick');
  await expect(last).toBeFocused();
  await expect(last).toHaveAttribute("title");
  const name = await last.getAttribute("title");
  await page.keyboard.press("Enter");
  await expect(app.results().first().getByTitle(name, { exact: true })).toBeVisible();
});

for (const [name, options] of Object.entries({
  "wide and light": {},
  "narrow and dark": { viewport: { width: 380, height: 740 }, colorScheme: "dark" },
})) {
  test(`every view passes an axe scan and fits the window, ${name}`, async ({ app }) => {
    const page = await app.restart(undefined, options);
    const scan = async (view) => {
      await expect(page.locator(".working, [aria-busy=true]")).toHaveCount(0);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => axe.run());
      const overflow = await page
        .locator("main")
        .evaluate((main) => Math.max(main.scrollWidth - main.clientWidth, document.body.scrollWidth - innerWidth));
      expect
        .soft({ view, overflow, violations: violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`) })
        .toEqual({ view, overflow: 0, violations: [] });
      if (process.env.LOOKALIKE_SCREENSHOTS)
        await page.screenshot({ path: `${process.env.LOOKALIKE_SCREENSHOTS}/${name} ${view}.png` });
    };
    await scan("Welcome");
    await app.button("Try the sample").click();
    await expect(app.results()).toHaveCount(20);
    await page.evaluate(async () => {
      const collection = await lookalike.open("Sample");
      // A third of the sample fills every view, and is quicker to index and to experiment on.
      const ids = await collection.browse();
      await collection.remove(ids.filter((_, place) => place % 3 > 0));
      await collection.add([new File([await collection.original(ids[0])], "copies/twin.png")]);
      await collection.indexed();
    });
    await scan("Search");
    const steps = {
      "Their category": ["Side by side"],
      Pictures: [/at full size/],
      Categories: [],
      Overview: ["Select all in view", "Groups", "Group 1"],
      Duplicates: ["Compare group 1", "Close", "List the files to delete"],
      Clusters: [],
      Learn: ["Step forward", "LBG", "Why this result"],
      "Own methods": ["Run on every picture"],
      Course: [],
      Evaluate: ["Run the evaluation"],
      Papers: ["Run the experiment", /^Second paper/, "Run the experiment"],
      Storage: ["New collection"],
    };
    for (const [view, buttons] of Object.entries(steps)) {
      await (view === "Their category" ? app.button(view).click() : app.go(view));
      await scan(view);
      for (const [place, button] of buttons.entries()) {
        await app.button(button).first().click();
        await scan(`${view} ${place + 1}`);
      }
      await page.keyboard.press("Escape");
    }
  });
}

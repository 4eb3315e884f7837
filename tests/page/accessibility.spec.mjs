// Every view by keyboard, under an axe scan, and on a phone's screen.
import axe from "axe-core";
import { expect, test } from "../support/fixture.mjs";

const LOOKS = {
  "wide and light": { viewport: { width: 1280, height: 800 }, colorScheme: "light" },
  "narrow and dark": { viewport: { width: 380, height: 740 }, colorScheme: "dark" },
};

/** The buttons that are pressed in each view, with a scan after each. */
const STEPS = {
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

/** Runs in the page. Two frames let it follow a new size. */
async function faultsInView() {
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  const main = document.querySelector("main");
  return {
    overflow: Math.max(main.scrollWidth - main.clientWidth, document.body.scrollWidth - innerWidth),
    violations: violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
  };
}

test("every view passes an axe scan and fits the window, wide and light, and narrow and dark", async ({ app }) => {
  const { page } = app;
  const looks = Object.entries(LOOKS);
  const scan = async (view) => {
    for (const [look, { viewport, colorScheme }] of looks) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await expect(page.locator(".working, [aria-busy=true]")).toHaveCount(0);
      expect.soft(await page.evaluate(faultsInView), `${view}, ${look}`).toEqual({ overflow: 0, violations: [] });
      if (process.env.LOOKALIKE_SCREENSHOTS)
        await page.screenshot({ path: `${process.env.LOOKALIKE_SCREENSHOTS}/${look} ${view}.png` });
    }
    // So the steps are taken in each look by turns.
    looks.reverse();
  };
  await page.evaluate(axe.source);
  await scan("Welcome");
  await app.addSample("Objects", { poses: 8 });
  await page.evaluate(async () => {
    await collection.add([new File([await collection.original(0)], "copies/twin.png")]);
    await collection.indexed();
  });
  await page.locator(".cell .pick").first().click();
  await expect(app.results()).toHaveCount(20);
  await scan("Search");
  for (const [view, buttons] of Object.entries(STEPS)) {
    await (view === "Their category" ? app.button(view).click() : app.go(view));
    await scan(view);
    for (const [place, button] of buttons.entries()) {
      await app.button(button).first().click();
      await scan(`${view} ${place + 1}`);
    }
    await page.keyboard.press("Escape");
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

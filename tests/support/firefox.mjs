// Firefox, with its usual rules for pages that are opened from a file.
import puppeteer from "puppeteer-core";
import { findBrowser } from "../../scripts/browsers.mjs";
import { LONGEST_SCRIPT_MILLISECONDS } from "./browser.mjs";

export const FIREFOX = findBrowser("firefox");

/** Gives `work` a page at `url`, and ends the browser after it. */
export async function inFirefox(url, work) {
  const firefox = await puppeteer.launch({
    browser: "firefox",
    executablePath: FIREFOX,
    extraPrefsFirefox: { "security.fileuri.strict_origin_policy": true },
    protocolTimeout: LONGEST_SCRIPT_MILLISECONDS,
    defaultViewport: { width: 1280, height: 800 },
    timeout: LONGEST_SCRIPT_MILLISECONDS,
  });
  try {
    const page = await firefox.newPage();
    page.setDefaultTimeout(LONGEST_SCRIPT_MILLISECONDS);
    await page.goto(url);
    await work(page);
  } finally {
    await firefox.close();
  }
}

// Starting Chromium on a profile that outlives it, and handing it files from disk.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { CHROMIUM_FLAGS, needBrowser } from "../../scripts/browsers.mjs";
import { root } from "../../scripts/shell.mjs";

export const SINGLE_FILE = pathToFileURL(join(root, "dist", "lookalike.html")).href;
/** It only catches a hang. */
export const LONGEST_SCRIPT_MILLISECONDS = 800_000;

export function launch(profile, options = {}) {
  const defaults = {
    executablePath: needBrowser("chromium"),
    args: CHROMIUM_FLAGS,
    viewport: { width: 1280, height: 800 },
  };
  return chromium.launchPersistentContext(profile, { ...defaults, offline: true, ...options });
}

/** Sets `window.files` to the files of a folder, or to some files, as a user's pick would give them. */
export async function pick(page, folderOrFiles) {
  await page.bringToFront();
  const input = await page.evaluateHandle((isFolder) => {
    const element = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
    element.webkitdirectory = isFolder;
    return document.body.appendChild(element);
  }, !Array.isArray(folderOrFiles));
  await input.setInputFiles(folderOrFiles, { timeout: 600_000 });
  await input.evaluate((element) => {
    window.files = [...element.files];
    element.remove();
  });
}

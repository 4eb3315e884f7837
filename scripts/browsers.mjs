// Finds the installed browsers. Nothing is downloaded.
import which from "which";
import { fail } from "./shell.mjs";

const BROWSERS = {
  chromium: {
    names: [
      "chromium",
      "chromium-browser",
      "google-chrome",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
    advice: "Chromium is missing: install it (on Debian, apt install chromium), or name it in LOOKALIKE_CHROMIUM.",
  },
  shell: {
    names: ["chromium-headless-shell", "chrome-headless-shell"],
    advice:
      "Chromium's headless shell is missing: install it (on Debian, apt install chromium-headless-shell), or name it in LOOKALIKE_SHELL.",
  },
  chromedriver: {
    names: ["chromedriver"],
    advice:
      "ChromeDriver is missing: install it (on Debian, apt install chromium-driver), or name it in LOOKALIKE_CHROMEDRIVER.",
  },
  firefox: {
    names: ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"],
    advice: "Firefox is missing: install it (on Debian, apt install firefox-esr), or name it in LOOKALIKE_FIREFOX.",
  },
  webkitdriver: {
    names: ["WebKitWebDriver"],
    advice:
      "WebKitGTK is missing: install it (on Debian, apt install webkit2gtk-driver xvfb xauth), or name its driver in LOOKALIKE_WEBKITDRIVER.",
  },
};

export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
];

/** The program's path, or nothing. One that is named in the environment must be there. */
export function findBrowser(name) {
  const named = process.env[`LOOKALIKE_${name.toUpperCase()}`];
  const path = (named ? [named] : BROWSERS[name].names).map((one) => which.sync(one, { nothrow: true })).find(Boolean);
  return named && !path ? fail(adviceOn(name)) : path;
}

export const adviceOn = (name) => BROWSERS[name].advice;
export const needBrowser = (name) => findBrowser(name) ?? fail(adviceOn(name));

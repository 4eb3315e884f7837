// Every check: format, lints, types, and the tests at three levels.
import { resolve } from "node:path";
import { ensurePackages, run, startScript } from "./shell.mjs";

ensurePackages();
const { adviceOn, findBrowser, needBrowser } = await import("./browsers.mjs");
for (const name of ["chromium", "chromedriver"]) needBrowser(name);
for (const name of ["firefox", "webkitdriver"]) {
  if (!findBrowser(name)) console.log(`${adviceOn(name)} Its tests are skipped.`);
}
if (process.env.LOOKALIKE_DATA) process.env.LOOKALIKE_DATA = resolve(process.env.LOOKALIKE_DATA);
else console.log("LOOKALIKE_DATA names no data folder, so the checks on real pictures are skipped.");

const { buildCore } = await import("./core.mjs");
// Many steps keep only one processor busy, so Rust's checks run beside the page's.
const rustChecks = startScript("test-rust.mjs");
buildCore();
run("biome", ["ci", "--error-on-warnings"]);
run("tsc", []);
run("vite", ["build"]);
run("playwright", ["test"]);
await rustChecks;
console.log("Every check has passed.");

// Every check: format, lints, types, and the tests at three levels.
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ensurePackages, root, run, startScript } from "./shell.mjs";
import { TARGET } from "./toolchain.mjs";

ensurePackages();
const { adviceOn, CHROMIUM_FLAGS, findBrowser, needBrowser } = await import("./browsers.mjs");
const [chromium, chromedriver] = [needBrowser("chromium"), needBrowser("chromedriver")];
for (const name of ["firefox", "webkitdriver"]) {
  if (!findBrowser(name)) console.log(`${adviceOn(name)} Its tests are skipped.`);
}
if (process.env.LOOKALIKE_DATA) process.env.LOOKALIKE_DATA = resolve(process.env.LOOKALIKE_DATA);
else console.log("LOOKALIKE_DATA names no data folder, so the checks on real pictures are skipped.");

const { buildCore } = await import("./core.mjs");
// Most of a build keeps only one processor busy, so the native checks run beside these steps.
const nativeChecks = startScript("test-native.mjs");
buildCore();
run("biome", ["ci", "--error-on-warnings"]);
run("tsc", []);
run("vite", ["build"]);

const capabilities = join(root, ".tools", "webdriver.json");
writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": { binary: chromium, args: CHROMIUM_FLAGS } }));
run("cargo", ["test", "--locked", "--target", TARGET, "--test", "store"], {
  // These tests compute nothing, and optimising the crate once more would take minutes.
  CARGO_PROFILE_DEV_OPT_LEVEL: "0",
  CHROMEDRIVER: chromedriver,
  WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
  WASM_BINDGEN_TEST_TIMEOUT: "120",
});

await nativeChecks;
run("playwright", ["test"]);

// The checks that need no built page: Rust's format, lints and tests. `npm test` runs this.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHROMIUM_FLAGS, needBrowser } from "./browsers.mjs";
import { root, run } from "./shell.mjs";
import { TARGET } from "./toolchain.mjs";

/** For the examples in the docs, which compute next to nothing. */
const UNOPTIMISED = ["--config", "profile.dev.package.lookalike.opt-level=0"];

run("cargo", ["fmt", "--check"]);
run("cargo", ["fmt", "--check", "--manifest-path", "fuzz/Cargo.toml"]);
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
run("cargo", ["clippy", "--locked", "--lib", "--tests", "--target", TARGET, "--", "-D", "warnings"]);
run("cargo", ["test", "--locked", "--lib", ...(process.env.LOOKALIKE_DATA ? ["--", "--include-ignored"] : [])]);
run("cargo", ["test", "--locked", "--doc", ...UNOPTIMISED]);

const capabilities = join(root, ".tools", "webdriver.json");
const options = { binary: needBrowser("chromium"), args: CHROMIUM_FLAGS };
writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": options }));
run("cargo", ["test", "--locked", "--target", TARGET, "--test", "store"], {
  // These tests compute nothing, and optimising the crate once more would take minutes.
  CARGO_PROFILE_DEV_OPT_LEVEL: "0",
  CHROMEDRIVER: needBrowser("chromedriver"),
  WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
  // These only catch a hang, on a computer that the page's tests keep busy.
  WASM_BINDGEN_TEST_DRIVER_TIMEOUT: "300",
  WASM_BINDGEN_TEST_TIMEOUT: "300",
});

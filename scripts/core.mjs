// Builds what the page embeds, into www/generated.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { relaxedPatches } from "./relaxed.mjs";
import { weights } from "./setup.mjs";
import { root, run } from "./shell.mjs";
import { TARGET } from "./toolchain.mjs";

export function buildCore() {
  const generated = join(root, "www", "generated");
  const target = join(root, "target");
  // Panic messages would otherwise carry the builder's home folder into the page.
  const remap = `target.${TARGET}.rustflags=['--remap-path-prefix=${process.env.CARGO_HOME ?? homedir()}=']`;
  run("cargo", [
    "build",
    "--locked",
    "--release",
    "--lib",
    "--target",
    TARGET,
    "--target-dir",
    target,
    "--config",
    remap,
  ]);
  const wasm = join(target, TARGET, "release", "lookalike.wasm");
  const names = process.env.LOOKALIKE_PROFILE ? [] : ["--remove-name-section"];
  run("wasm-bindgen", [wasm, "--target=web", "--omit-default-module-path", "--out-dir", generated, ...names]);
  const patches = relaxedPatches(readFileSync(join(generated, "lookalike_bg.wasm")));
  writeFileSync(join(generated, "relaxed.json"), JSON.stringify(patches));
  for (const path of weights) copyFileSync(path, join(generated, basename(path)));
}

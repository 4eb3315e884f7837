// Builds what the page embeds, into www/generated.
import { copyFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ensurePackages, root, run } from "./shell.mjs";
import { ensureToolchain, TARGET } from "./toolchain.mjs";

export async function buildCore() {
  ensurePackages();
  ensureToolchain();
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
  const { ensureWeights } = await import("./weights.mjs");
  copyFileSync(await ensureWeights(), join(generated, "network.safetensors"));
}

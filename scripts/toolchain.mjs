// Finds or installs what the wasm build needs, into the ignored .tools folder.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fail, root, run } from "./shell.mjs";

export const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
const tools = join(root, ".tools");

const succeeds = (command, args, seconds) =>
  spawnSync(command, args, { timeout: seconds * 1000, killSignal: "SIGKILL", stdio: "ignore" }).status === 0;

function preferFolder(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

function hasTarget() {
  const libraries = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  return libraries.status === 0 && existsSync(libraries.stdout.trim());
}

function ensureTarget() {
  const prefix = join(tools, "rust");
  preferFolder(join(prefix, "bin"));
  if (hasTarget()) return;
  const hasMamba = succeeds("micromamba", ["--version"], 10);
  console.log(`Adding the ${TARGET} target`);
  // Behind some proxies rustup hangs instead of failing, so it gets less time where there is another way.
  if (succeeds("rustup", ["target", "add", TARGET], hasMamba ? 30 : 300) && hasTarget()) return;
  if (!hasMamba) fail(`Rust's wasm target is missing. Run "rustup target add ${TARGET}", or install micromamba.`);
  console.log("rustup could not add it; installing Rust from conda-forge");
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages]);
}

function ensureBindgen() {
  const [, version] = readFileSync(join(root, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\s+version = "(.+)"/);
  const prefix = join(tools, `wasm-bindgen-${version}`);
  preferFolder(join(prefix, "bin"));
  if (existsSync(join(prefix, "bin"))) return;
  console.log("Building wasm-bindgen, once; this takes a minute or two");
  // Optimising it would take far longer than the tool ever runs.
  const env = { CARGO_PROFILE_RELEASE_OPT_LEVEL: "0", CARGO_PROFILE_RELEASE_LTO: "off" };
  run("cargo", ["install", "wasm-bindgen-cli", "--version", version, "--locked", "--root", prefix], env);
}

/** Puts a Rust with the wasm target, and the matching wasm-bindgen, on this process's PATH. */
export function ensureToolchain() {
  ensureTarget();
  ensureBindgen();
}

// Running commands from the project's scripts. Nothing here may need an npm package: it is what installs them.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
const LONGEST_STEP_MINUTES = 75;

process.env.PATH = `${join(root, "node_modules", ".bin")}${delimiter}${process.env.PATH}`;

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a command in the project's folder, and ends the script if it fails. */
export function run(command, args, env = {}) {
  // On Windows npm's commands are batch files, which only a shell can run.
  const shell = process.platform === "win32";
  const { status, error } = spawnSync(command, shell ? args.map((word) => `"${word}"`) : args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ["ignore", "inherit", "inherit"],
    timeout: LONGEST_STEP_MINUTES * 60_000,
    shell,
  });
  if (status !== 0) fail(`Failed: ${command} ${args.join(" ")}${error ? ` (${error.message})` : ""}`);
}

/** Starts another of these scripts beside this one. If it fails, so does this one, once it waits for it. */
export function startScript(name) {
  const child = spawn(process.execPath, [join(root, "scripts", name)], { stdio: ["ignore", "inherit", "inherit"] });
  process.on("exit", () => child.kill());
  return new Promise((resolve) => child.on("exit", (status) => (status === 0 ? resolve() : fail(`Failed: ${name}`))));
}

export function ensurePackages() {
  const installed = join(root, "node_modules", ".package-lock.json");
  const wanted = statSync(join(root, "package-lock.json")).mtimeMs;
  if (!existsSync(installed) || statSync(installed).mtimeMs < wanted) run("npm", ["ci", "--ignore-scripts"]);
}

// Python, for checking the page's figures against independent tools.
import { execFileSync, spawnSync } from "node:child_process";

export const hasPython = (...modules) => spawnSync("python3", ["-c", `import ${modules.join(", ")}`]).status === 0;

/** Runs `script` in `folder`, and gives the JSON that it prints, if any. */
export function python(script, folder) {
  return JSON.parse(execFileSync("python3", ["-c", script], { cwd: folder, encoding: "utf8" }) || "null");
}

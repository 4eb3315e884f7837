import { buildCore } from "./core.mjs";
import { run } from "./shell.mjs";

await buildCore();
run("vite", ["build"]);

import { buildCore } from "./core.mjs";
import { run } from "./shell.mjs";

buildCore();
run("vite", ["build"]);

// npm runs this before it packs the project or installs it from git, which is when the package needs the built app.
// It also does so after installing this folder's own dependencies, which should not take minutes.
import { resolve } from "node:path";
import { root } from "./shell.mjs";

const { npm_command: command, INIT_CWD: folder = "" } = process.env;
const isForOwnDependencies = command !== "pack" && command !== "publish" && resolve(folder) === resolve(root);
if (!isForOwnDependencies) await import("./build.mjs");

// The benchmark. docs/performance.md explains its options and holds its figures.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { confirming } from "./confirming.mjs";
import { features } from "./features.mjs";
import { formats } from "./formats.mjs";
import { imports } from "./imports.mjs";
import { kernels } from "./kernels.mjs";
import { inBrowser } from "./measure.mjs";
import { networks } from "./networks.mjs";

const PARTS = { imports, formats, networks, kernels, features, confirming };

const { values } = parseArgs({
  options: {
    only: { type: "string", default: Object.keys(PARTS).join(",") },
    photos: { type: "string" },
    folder: { type: "string" },
    sizes: { type: "string", default: "2000,20000" },
    repeats: { type: "string", default: "5" },
    wait: { type: "string", default: "500" },
    seed: { type: "string", default: "1" },
  },
});
const options = {
  ...values,
  sizes: values.sizes.split(",").map(Number),
  repeats: Number(values.repeats),
  wait: Number(values.wait),
  seed: Number(values.seed),
};

const browser = await inBrowser("about:blank", (_, context) => context.browser().version());
console.log(`${cpus()[0].model}, ${cpus().length} cores, Chromium ${browser}. Medians of ${options.repeats} runs.`);
for (const name of values.only.split(",")) {
  if (!PARTS[name]) throw new Error(`--only takes ${Object.keys(PARTS).join(", ")}`);
  await PARTS[name](options);
}

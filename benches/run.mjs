// The benchmark. docs/performance.md explains its options and holds its figures.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { confirming } from "./confirming.mjs";
import { features } from "./features.mjs";
import { imports } from "./imports.mjs";
import { kernels } from "./kernels.mjs";
import { inBrowser } from "./measure.mjs";
import { networks } from "./networks.mjs";

const PARTS = { imports, networks, kernels, features, confirming };

const { values } = parseArgs({
  options: {
    only: { type: "string", default: Object.keys(PARTS).join(",") },
    photos: { type: "string" },
    folder: { type: "string" },
    sizes: { type: "string", default: "200,4000,40000" },
    repeats: { type: "string", default: "5" },
    seed: { type: "string", default: "1" },
  },
});
const options = {
  ...values,
  sizes: values.sizes.split(",").map(Number),
  repeats: Number(values.repeats),
  seed: Number(values.seed),
};

const browser = await inBrowser("about:blank", (_, context) => context.browser().version());
console.log(`${cpus()[0].model}, ${cpus().length} cores, Chromium ${browser}. Medians of ${options.repeats} runs.`);
for (const name of values.only.split(",")) {
  if (!PARTS[name]) throw new Error(`--only takes ${Object.keys(PARTS).join(", ")}`);
  await PARTS[name](options);
}

// Installs whatever a build still lacks, and puts the tools on this process's PATH.
import { ensurePackages } from "./shell.mjs";
import { ensureToolchain } from "./toolchain.mjs";
import { ensureWeights } from "./weights.mjs";

ensurePackages();
ensureToolchain();

/** The paths of the shrunk weights. */
export const weights = await ensureWeights();

// Browsers optimise wasm only after it has run for a while, which would double the time of a first small import.
// So while the user is still choosing a folder, made-up photos are imported into a collection that nobody sees.
import type { Catalogue } from "../generated/lookalike.js";
import { newJob } from "./job.ts";
import { bulk } from "./workers.ts";

/** How long the engine must have had nothing to do. */
const QUIET_MILLISECONDS = 30;
/** Indexing has long tasks, which cannot be stopped. An import that starts at once would wait for them. */
const BEFORE_INDEXING_MILLISECONDS = 1200;
/** Wide enough to be decoded at an eighth, as camera photos are; and small enough to be its own working copy. */
const SIZES = [
  [3200, 192],
  [384, 256],
] as const;
const COPIES = 6;

const ending = new AbortController();
let timer: number | undefined;
let hasBegun = false;

async function rehearse(catalogue: Catalogue): Promise<void> {
  hasBegun = true;
  using library = await catalogue.scratch();
  const job = newJob("foreground", ending.signal, () => {});
  const blobs = await Promise.all(SIZES.map(([width, height]) => bulk.run((worker) => worker.scene(width, height))));
  const files = Array.from({ length: COPIES }, (_, copy) =>
    blobs.map((data, place) => ({ source: { data }, path: `${copy}-${place}`, modified: 0, unfiled: true })),
  );
  await catalogue.add(job, library, files.flat(), {});
  await new Promise((resolve) => setTimeout(resolve, BEFORE_INDEXING_MILLISECONDS));
  await library.settle(job);
}

/** Gets the catalogue when the engine falls idle, and nothing when it gets work. It rehearses once. */
export function noteIdle(catalogue: Catalogue | undefined): void {
  clearTimeout(timer);
  if (!catalogue || hasBegun || ending.signal.aborted) return;
  // It only saves time, so it may fail or be cancelled without harm.
  timer = setTimeout(() => rehearse(catalogue).catch(endRehearsal), QUIET_MILLISECONDS);
}

/** Real work on pictures needs the cores, and warms the code just as well. */
export function endRehearsal(): void {
  ending.abort();
}

// Browsers optimise wasm only after it has run for a while, which would double the time of a first small import.
// So while the user is still choosing a folder, made-up photos are imported into a collection that nobody sees.
import { importFiles } from "./importing.ts";
import { Library } from "./library.ts";
import { bulk } from "./workers.ts";

/** How long the engine must have had nothing to do. */
const QUIET_MILLISECONDS = 80;
/** Wide enough to be decoded at an eighth, as camera photos are; and small enough to be its own working copy. */
const SIZES = [
  [3200, 192],
  [384, 256],
] as const;
const COPIES = 6;

const ending = new AbortController();
let timer: number | undefined;
let hasBegun = false;

async function rehearse(): Promise<void> {
  hasBegun = true;
  const library = await new Library("", "", true, () => {}).open();
  const close = () => library.close("The rehearsal is over.");
  ending.signal.addEventListener("abort", close);
  const blobs = await Promise.all(SIZES.map(([width, height]) => bulk.run((worker) => worker.scene(width, height))));
  const files = Array.from({ length: COPIES }, (_, copy) =>
    blobs.map((blob, place) => ({ blob, path: `${copy}-${place}` })),
  );
  await importFiles(library, { signal: library.signal, report() {} }, files.flat(), true);
  await library.background.idle().finally(close);
}

/** Tells whether the engine is idle. The rehearsal takes place once, in the first quiet moment. */
export function noteIdle(isIdle: boolean): void {
  clearTimeout(timer);
  if (!isIdle || hasBegun || ending.signal.aborted) return;
  timer = setTimeout(() => rehearse().catch(() => {}), QUIET_MILLISECONDS);
}

/** Real work on pictures needs the cores, and warms the code just as well. */
export function endRehearsal(): void {
  ending.abort();
}

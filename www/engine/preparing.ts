// Sharing files out among the workers, so that a huge or hostile one costs only itself.
import type { Arrival, Outcome, Recipe } from "../tasks/describing.ts";
import { messageOf, nameOf } from "../workers/protocol.ts";
import { inLanes } from "./pool.ts";
import { allowance, bulk, PATIENCE_SECONDS, runAlone } from "./workers.ts";

const FILES_PER_TASK = 16;
const BYTES_PER_TASK = 1 << 20;

/** Runs of small files, or single large ones. The runs shrink toward the end, so that all cores finish together. */
export function* batches<T>(items: T[], sizeOf: (item: T) => number): Generator<T[]> {
  for (let start = 0; start < items.length; ) {
    const most = Math.min(FILES_PER_TASK, Math.ceil((items.length - start) / bulk.capacity));
    let end = start;
    for (let bytes = 0; end - start < most && bytes < BYTES_PER_TASK; end++) bytes += sizeOf(items[end] as T);
    yield items.slice(start, end);
    start = end;
  }
}

const failure = (error: unknown): Outcome => ({ outcome: "failed", name: nameOf(error), message: messageOf(error) });

async function prepareAlone(arrival: Arrival, recipe: Recipe, memory: number, signal: AbortSignal): Promise<Outcome> {
  const prepare = runAlone(memory, signal, (worker) => worker.prepareAll([arrival], recipe, memory));
  const [outcome] = (await prepare.catch((error) => [failure(error)])) as [Outcome];
  signal.throwIfAborted();
  return retried(outcome, arrival, recipe, signal);
}

/** A file learns its need for memory in steps: from its size, and then from its header. */
function retried(outcome: Outcome, arrival: Arrival, recipe: Recipe, signal: AbortSignal): Outcome | Promise<Outcome> {
  const needsMemory = outcome.outcome === "failed" && outcome.name === "NeedsMemory";
  return needsMemory ? prepareAlone(arrival, recipe, Number(outcome.message), signal) : outcome;
}

/** Prepares every item, and hands each to `take` with its outcome. */
export async function prepareEach<T>(
  items: T[],
  toArrival: (item: T) => Arrival,
  recipe: Recipe,
  signal: AbortSignal,
  take: (item: T, outcome: Outcome) => Promise<void> | void,
): Promise<void> {
  const pairs = items.map((item) => ({ item, arrival: toArrival(item) }));
  const sizeOf = ({ arrival }: { arrival: Arrival }) => arrival.entry?.size ?? arrival.blob.size;
  await inLanes(batches(pairs, sizeOf), bulk.capacity, async (batch) => {
    signal.throwIfAborted();
    const arrivals = batch.map(({ arrival }) => arrival);
    const outcomes = await bulk
      .run((worker) => worker.prepareAll(arrivals, recipe, allowance), PATIENCE_SECONDS)
      .catch(() => []);
    for (const [place, { item, arrival }] of batch.entries()) {
      const outcome = outcomes[place];
      // Any file that a crashed worker held may be the cause, so each is tried by itself.
      await take(
        item,
        await (outcome ? retried(outcome, arrival, recipe, signal) : prepareAlone(arrival, recipe, allowance, signal)),
      );
    }
  });
}

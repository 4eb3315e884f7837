// The engine's standing workers, and the one memory budget that they share.
import { Semaphore } from "async-mutex";
import { isNamed } from "../workers/protocol.ts";
import { Pool, type Worker } from "./pool.ts";

const MEGABYTE = 1 << 20;
const STANDING_BUDGET = 400 * MEGABYTE;
/** An ordinary JPEG must fit a standing worker, however many cores share the budget. */
const CAMERA_PHOTO_MEMORY = 48 * MEGABYTE;
/** In megabytes: at each release, the semaphore counts through all its units. */
const LARGE_FILE_BUDGET = 600;
/** Far beyond the slowest picture within the limits, on a slow laptop. */
export const PATIENCE_SECONDS = 120;

export const cores = Math.min(navigator.hardwareConcurrency || 2, 16);
/** For imports and background work. */
export const bulk = new Pool(cores, 2);
/** For what a user waits on, so that it never queues behind an import. */
export const express = new Pool(2);
/** The most memory that a picture may take on a standing worker, since wasm memory never shrinks. */
export const allowance = Math.max(CAMERA_PHOTO_MEMORY, STANDING_BUDGET / (cores + express.size));

const largeFiles = new Semaphore(LARGE_FILE_BUDGET);
/** Workers that have just finished, with the megabytes that each may hold. Their decoders are loaded and warm. */
const spares = new Map<Pool, number>();

function retire(pool: Pool): void {
  if (spares.delete(pool)) pool.close();
}

/** A worker that holds no more than `megabytes`. */
function workerWithin(megabytes: number): Pool {
  const [spare] = [...spares].find(([, held]) => held <= megabytes) ?? [];
  if (spare) spares.delete(spare);
  else for (const pool of spares.keys()) retire(pool);
  return spare ?? new Pool(1);
}

/** Runs `task` on a worker of its own once `memory` fits the budget. A task larger than all of it runs alone. */
export function runAlone<T>(memory: number, signal: AbortSignal, task: (worker: Worker) => Promise<T>): Promise<T> {
  // At least a core's share, so that no more workers start than there are cores.
  const megabytes = Math.floor(Math.min(LARGE_FILE_BUDGET, Math.max(memory / MEGABYTE, LARGE_FILE_BUDGET / cores)));
  const run = async () => {
    signal.throwIfAborted();
    const pool = workerWithin(megabytes);
    try {
      return await pool.cancelledBy(signal, () => pool.run(task, PATIENCE_SECONDS));
    } finally {
      if (!signal.aborted) spares.set(pool, megabytes);
      // A task that waits for the budget takes it before then.
      setTimeout(retire, 0, pool);
    }
  };
  return largeFiles.runExclusive(run, megabytes);
}

/** Runs a task that decodes a picture of unknown size: at once if it is ordinary, else within the budget. */
export async function runOnPicture<T>(
  signal: AbortSignal,
  task: (worker: Worker, allowance: number) => Promise<T>,
): Promise<T> {
  try {
    return await express.run((worker) => task(worker, allowance), PATIENCE_SECONDS);
  } catch (error) {
    if (!isNamed(error, "NeedsMemory")) throw error;
    return runAlone(Number((error as Error).message), signal, (worker) => task(worker, Number.POSITIVE_INFINITY));
  }
}

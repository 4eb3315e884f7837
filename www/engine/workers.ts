// The engine's standing workers, and the one memory budget that they share.
import { Semaphore } from "async-mutex";
import { isNamed } from "../workers/protocol.ts";
import { Pool, type Worker, withOwnWorkers } from "./pool.ts";

const MEGABYTE = 1 << 20;
const STANDING_BUDGET = 400 * MEGABYTE;
const LARGE_FILE_BUDGET = 600 * MEGABYTE;
/** Far beyond the slowest picture within the limits, on a slow laptop. */
export const PATIENCE_SECONDS = 120;

export const cores = Math.min(navigator.hardwareConcurrency || 2, 16);
/** For imports and background work. */
export const bulk = new Pool(cores, 2);
/** For what a user waits on, so that it never queues behind an import. */
export const express = new Pool(2);
/** The most memory that a picture may take on a standing worker, since wasm memory never shrinks. */
export const allowance = STANDING_BUDGET / (cores + express.size);

const largeFiles = new Semaphore(LARGE_FILE_BUDGET);

/** Runs `task` on a fresh worker once `memory` fits the budget. A task larger than all of it runs alone. */
export function runAlone<T>(memory: number, signal: AbortSignal, task: (worker: Worker) => Promise<T>): Promise<T> {
  // At least a core's share, so that no more workers start than there are cores.
  const weight = Math.floor(Math.min(LARGE_FILE_BUDGET, Math.max(memory, LARGE_FILE_BUDGET / cores)));
  return largeFiles.runExclusive(() => withOwnWorkers(1, signal, (pool) => pool.run(task, PATIENCE_SECONDS)), weight);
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

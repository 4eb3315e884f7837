// The engine's standing workers, and the one memory budget that they share.
import { nameOf } from "../workers/protocol.ts";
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
export const express = new Pool(1);
/** The most memory that a picture may take on a standing worker, since wasm memory never shrinks. */
export const allowance = STANDING_BUDGET / (cores + 1);

let reserved = 0;
let running = 0;
const waiting: (() => void)[] = [];

/** Runs `task` on a fresh worker once `memory` fits the budget. A task larger than all of it runs alone. */
export async function runAlone<T>(
  memory: number,
  signal: AbortSignal,
  task: (worker: Worker) => Promise<T>,
): Promise<T> {
  while (running > 0 && (running >= cores || reserved + memory > LARGE_FILE_BUDGET)) {
    await new Promise<void>((resolve) => waiting.push(resolve));
  }
  reserved += memory;
  running++;
  try {
    return await withOwnWorkers(1, signal, (pool) => pool.run(task, PATIENCE_SECONDS));
  } finally {
    reserved -= memory;
    running--;
    for (const wake of waiting.splice(0)) wake();
  }
}

/** Runs a task that decodes a picture of unknown size: at once if it is ordinary, else within the budget. */
export async function runOnPicture<T>(
  signal: AbortSignal,
  task: (worker: Worker, allowance: number) => Promise<T>,
): Promise<T> {
  try {
    return await express.run((worker) => task(worker, allowance), PATIENCE_SECONDS);
  } catch (error) {
    if (nameOf(error) !== "NeedsMemory") throw error;
    return runAlone(Number((error as Error).message), signal, (worker) => task(worker, Number.POSITIVE_INFINITY));
  }
}

// Trials run on workers of their own, each with a copy of the descriptors, and each takes slices of the queries.
import pMap from "p-map";
import type * as core from "../generated/lookalike.js";
import type { Context } from "./background.ts";
import { builtInMethod, ownMethod } from "./own-methods.ts";
import type { Pool, Worker } from "./pool.ts";
import type { Method } from "./searching.ts";
import { cores } from "./workers.ts";

/** One combination. */
export interface Setup {
  method: Method;
  categories?: number;
  distance?: core.Distance;
  codebookSize?: number;
  k?: number;
  probes?: number;
  rerank?: boolean;
  /** Only where it is on. */
  confirm?: true;
}

/** Slices depend on the collection alone, never on the number of cores, so sums are the same on every computer. */
const QUERIES_PER_SLICE = 128;
/** For all workers' copies of the descriptors together. */
const COPIES_BUDGET_BYTES = 64 << 20;
export const NEEDS_CATEGORIES = "This needs labelled pictures: at least two categories of two pictures each.";

/** The trial that each worker holds. */
const held = new WeakMap<Worker, core.TrialSource>();

export function onTrial<T>(pool: Pool, source: core.TrialSource, task: (worker: Worker) => Promise<T>): Promise<T> {
  return pool.run(async (worker) => {
    if (held.get(worker) !== source) await worker.beginTrial(source);
    held.set(worker, source);
    return task(worker);
  });
}

export function trialSource({ library, job }: Context, setup: Setup, benchmark: core.Benchmark = {}) {
  const { method, codebookSize, categories } = setup;
  return ownMethod(library, method)
    ? library.ownTrialSource(method, categories, benchmark)
    : library.trialSource(job, builtInMethod(library, method), codebookSize, categories, benchmark);
}

export function workersFor({ index }: core.TrialSource): number {
  const rows = "descriptors" in index ? index.descriptors[1].stored : Object.values<Uint8Array>(index);
  const bytes = rows.reduce((sum, row) => sum + row.length, 0);
  return Math.max(1, Math.min(cores, Math.floor(COPIES_BUDGET_BYTES / bytes)));
}

/** What local features find for the queries from `start` up to `end`. */
export type LeadsFor = (start: number, end: number) => Promise<core.Leads[]>;

/** Gives what `task` makes of each slice that has queries, in order. `advance` gets the share of each. */
export function eachSlice<T>(
  pool: Pool,
  source: core.TrialSource,
  advance: (share: number) => void,
  leadsFor: LeadsFor | undefined,
  task: (worker: Worker, start: number, end: number, leads: core.Leads[]) => Promise<T>,
): Promise<T[]> {
  const starts = [...new Set(source.subset.queries.map(({ slot }) => slot - (slot % QUERIES_PER_SLICE)))];
  const run = async (start: number) => {
    const end = start + QUERIES_PER_SLICE;
    const leads = (await leadsFor?.(start, end)) ?? [];
    const outcome = await onTrial(pool, source, (worker) => task(worker, start, end, leads));
    advance(1 / starts.length);
    return outcome;
  };
  // Confirming happens on this thread, so slices at once would only hold up the progress.
  return pMap(starts, run, { concurrency: leadsFor ? 1 : pool.capacity });
}

export async function score(
  pool: Pool,
  source: core.TrialSource,
  scoring: core.Scoring,
  advance: (share: number) => void,
  leadsFor?: LeadsFor,
): Promise<core.Scores> {
  const tallies = await eachSlice(pool, source, advance, leadsFor, (worker, ...slice) =>
    worker.tally(scoring, ...slice),
  );
  return onTrial(pool, source, (worker) => worker.scores(tallies));
}

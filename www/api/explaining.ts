// Why a search gave a result, as scripts see it.
import type { Explanation, explainingOperations } from "../engine/explaining.ts";
import type * as core from "../generated/lookalike.js";
import { type Caller, checkId, checkPicture, type JobOptions, takeOptions } from "./calls.ts";
import { type Example, requestOf, type SearchOptions, toExample } from "./searching.ts";

export type { Comparison, MatchLesson, Origin, Part } from "../generated/lookalike.js";
export type { Explanation };

export interface Explaining {
  /** For `best`, `quick` and `vocabulary`: repeats a search, and takes the score and the rank of `hit` apart. */
  why(query: Example | Example[], hit: core.Id, options?: SearchOptions): Promise<Explanation>;
  /** The papers' measures between two pictures: MSE, PSNR and the distances of their codebooks. */
  explain(query: Example, hit: core.Id | Blob, options?: JobOptions): Promise<core.Comparison>;
  /** Whether `hit` shows what `query` does: the keypoints, words, votes and RANSAC trials of the two. */
  prove(query: Example, hit: core.Id | Blob, options?: JobOptions): Promise<core.MatchLesson>;
}

export function explaining(call: Caller<typeof explainingOperations>): Explaining {
  const pair = (query: Example, hit: core.Id | Blob, options: JobOptions = {}) =>
    [takeOptions(options, []) && options, toExample(query), checkPicture(hit)] as const;
  return {
    why: async (query, hit, options = {}) => call("why", ...requestOf(query, options), checkId(hit)),
    explain: async (...given) => call("explain", ...pair(...given)),
    prove: async (...given) => call("prove", ...pair(...given)),
  };
}

// What a pool worker does to explain a pair of pictures.
import * as core from "../generated/lookalike.js";
import { runnerFor } from "./describing.ts";
import { type Sendable, workingPixels } from "./reading.ts";

/** A query, the part of it that was searched with, and a hit. */
export type Pair = [query: Sendable, region: core.Region | undefined, hit: Sendable];

async function onPair<T>([query, region, hit]: Pair, allowance: number, use: (a: core.Pixels, b: core.Pixels) => T) {
  using whole = await workingPixels(query, allowance);
  using part = region && whole.cropped(...region);
  using other = await workingPixels(hit, allowance);
  return use(part ?? whole, other);
}

export const explainingTasks = {
  compare: (pair: Pair, size: number, allowance: number): Promise<core.Comparison> =>
    onPair(pair, allowance, (query, hit) => query.compare(hit, size)),

  prove: (pair: Pair, allowance: number): Promise<core.MatchLesson> =>
    onPair(pair, allowance, (query, hit) => query.prove(hit)),

  async heatMaps(pair: Pair, method: core.Method, allowance: number): Promise<core.PartHeat[]> {
    const runner = await runnerFor(core.kindsOfMethod(method));
    return onPair(pair, allowance, (query, hit) => runner.heatMaps(method, query, hit));
  },
};

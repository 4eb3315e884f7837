// Why a search gave a result.
import type * as core from "../generated/lookalike.js";
import type { Pair } from "../tasks/explaining.ts";
import type { Context } from "./background.ts";
import { ownMethod } from "./own-methods.ts";
import { checked, type Options } from "./searching.ts";
import { fileOf } from "./studies.ts";
import { runOnPicture } from "./workers.ts";

type Example = core.QueryExample<Blob>;

export interface Explanation extends core.Reasons {
  /** The method that answered. It differs from the one asked for only in a provisional answer. */
  method: core.Method;
  /** For each part of the descriptor, on the first example and on the hit. */
  heat: core.PartHeat[];
}

async function pairOf(library: core.Library, { id, file, region }: Example, hit: core.Id | Blob): Promise<Pair> {
  return [await fileOf(library, file ?? (id as core.Id)), region, await fileOf(library, hit)];
}

export const explainingOperations = {
  async prove({ library, job }: Context, query: Example, hit: core.Id | Blob) {
    const pair = await pairOf(library, query, hit);
    return runOnPicture(job.signal, (worker, allowance) => worker.prove(pair, allowance));
  },
  async explain({ library, job }: Context, query: Example, hit: core.Id | Blob) {
    const [pair, { codebookSize }] = [await pairOf(library, query, hit), library.state().settings];
    return runOnPicture(job.signal, (worker, allowance) => worker.compare(pair, codebookSize, allowance));
  },
  async why(
    { library, job }: Context,
    like: Example[],
    unlike: Example[],
    options: Options,
    hit: core.Id,
  ): Promise<Explanation> {
    if (ownMethod(library, options.method)) throw new Error("Only the built-in methods with a graph can be explained.");
    const { method, reasons } = await library.explain(job, like, unlike, checked(library, options), hit);
    const pair = await pairOf(library, like[0] as Example, hit);
    const heat = await runOnPicture(job.signal, (worker, allowance) => worker.heatMaps(pair, method, allowance));
    return { method, ...reasons, heat };
  },
};

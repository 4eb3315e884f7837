// Lessons and the papers' experiments, as scripts see them.
import type { ClusterExperiment, CodebookExperiment, studyOperations } from "../engine/studies.ts";
import type * as core from "../generated/lookalike.js";
import { type Caller, checkPicture, type JobOptions, takeOptions } from "./calls.ts";

export type { ClusterExperiment, CodebookExperiment } from "../engine/studies.ts";
export type { ClusterRun, KMeansLesson, LbgLesson, Protocol } from "../generated/lookalike.js";

export interface Studies {
  /** K-means on the PSNR plane, from the paper's initial centroids or, given a seed, from random ones. */
  kmeansLesson(options?: JobOptions & { k?: number; seed?: number }): Promise<core.KMeansLesson>;
  lbgLesson(
    picture: core.Id | Blob,
    options?: JobOptions & { size?: number; lloyd?: boolean },
  ): Promise<core.LbgLesson>;
  /** The first paper's Tables II to IV. */
  clusterExperiment(options?: JobOptions & { seed?: number }): Promise<ClusterExperiment>;
  /** The second paper's Tables I to VI. */
  codebookExperiment(
    options?: JobOptions & { seed?: number; draws?: number; variant?: core.Variant },
  ): Promise<CodebookExperiment>;
}

export function studies(call: Caller<typeof studyOperations>): Studies {
  return {
    async kmeansLesson(options = {}) {
      const { k, seed } = takeOptions(options, ["k", "seed"]);
      return call("kmeansLesson", options, k, seed);
    },
    async lbgLesson(picture, options = {}) {
      const { size, lloyd = false } = takeOptions(options, ["size", "lloyd"]);
      return call("lbgLesson", options, checkPicture(picture), size, lloyd);
    },
    clusterExperiment: async (options = {}) =>
      call("clusterExperiment", options, takeOptions(options, ["seed"]).seed ?? 1),
    async codebookExperiment(options = {}) {
      const { seed = 1, draws = 20, variant } = takeOptions(options, ["seed", "draws", "variant"]);
      return call("codebookExperiment", options, seed, draws, variant);
    },
  };
}

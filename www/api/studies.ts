// Lessons, evaluation and the papers' experiments, as scripts see them.
import type {
  ClusterExperiment,
  CodebookExperiment,
  Evaluation,
  EvaluationChoices,
  studyOperations,
} from "../engine/studies.ts";
import type * as core from "../generated/lookalike.js";
import { type Caller, checkPicture, type JobOptions, takeOptions } from "./calls.ts";

export type { ClusterExperiment, CodebookExperiment, Evaluation, Setup } from "../engine/studies.ts";
export type { ClusterRun, KMeansLesson, LbgLesson, Protocol } from "../generated/lookalike.js";

export interface EvaluationOptions extends EvaluationChoices, JobOptions {}

export interface Studies {
  /** K-means on the PSNR plane, from the paper's initial centroids or, given a seed, from random ones. */
  kmeansLesson(options?: JobOptions & { k?: number; seed?: number }): Promise<core.KMeansLesson>;
  lbgLesson(
    picture: core.Id | Blob,
    options?: JobOptions & { size?: number; lloyd?: boolean },
  ): Promise<core.LbgLesson>;
  evaluate(options?: EvaluationOptions): Promise<Evaluation[]>;
  /** The first paper's Tables II to IV. */
  clusterExperiment(options?: JobOptions & { seed?: number }): Promise<ClusterExperiment>;
  /** The second paper's Tables I to VI. */
  codebookExperiment(
    options?: JobOptions & { seed?: number; draws?: number; variant?: core.Variant },
  ): Promise<CodebookExperiment>;
}

const CHOICES = ["methods", "distances", "codebookSizes", "k", "probes", "rerank", "confirm", "categories"] as const;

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
    evaluate: async (options = {}) => call("evaluate", options, takeOptions(options, CHOICES)),
    clusterExperiment: async (options = {}) =>
      call("clusterExperiment", options, takeOptions(options, ["seed"]).seed ?? 1),
    async codebookExperiment(options = {}) {
      const { seed = 1, draws = 20, variant } = takeOptions(options, ["seed", "draws", "variant"]);
      return call("codebookExperiment", options, seed, draws, variant);
    },
  };
}

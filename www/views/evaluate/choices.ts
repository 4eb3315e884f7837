import { signal } from "@preact/signals";
import type { Benchmark, EvaluationOptions, JobOptions } from "../../api/types.ts";

/** Without `methods`, all are run, so a new one needs no entry here. */
export type EvaluationChoices = Required<
  Omit<EvaluationOptions, keyof JobOptions | keyof Benchmark | "methods" | "confirm">
> &
  Pick<EvaluationOptions, "methods" | "confirm">;

export const FIRST_CHOICES: EvaluationChoices = {
  distances: ["euclidean"],
  codebookSizes: [16],
  k: [8],
  probes: [undefined],
  rerank: [true, false],
  categories: [undefined],
};

/** Confirming takes a search for each picture, so in a larger collection it must be asked for. */
const MOST_CONFIRMED_UNASKED = 500;

export const firstConfirm = (pictures: number) => (pictures <= MOST_CONFIRMED_UNASKED ? [false, true] : [false]);

export const evaluationChoices = signal(FIRST_CHOICES);

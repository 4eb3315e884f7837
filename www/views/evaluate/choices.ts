import { signal } from "@preact/signals";
import type { EvaluationOptions } from "../../api/types.ts";

/** Without `methods`, all are run, so a new one needs no entry here. */
export type EvaluationChoices = Required<Omit<EvaluationOptions, "signal" | "onProgress" | "methods">> &
  Pick<EvaluationOptions, "methods">;

export const FIRST_CHOICES: EvaluationChoices = {
  distances: ["euclidean"],
  codebookSizes: [16],
  k: [8],
  probes: [undefined],
  rerank: [true, false],
  categories: [undefined],
};

export const evaluationChoices = signal(FIRST_CHOICES);

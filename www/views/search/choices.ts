import { signal } from "@preact/signals";
import type { Distance, Example, Id, Method, Region } from "../../api/types.ts";

export interface SearchChoices {
  target: "pictures" | "categories";
  method: Method;
  distance: Distance;
  probes: number | undefined;
  rerank: boolean;
  confirm: boolean;
  limit: number;
}

export const DEFAULT_CHOICES: SearchChoices = {
  target: "pictures",
  method: "best",
  distance: "euclidean",
  probes: undefined,
  rerank: true,
  confirm: true,
  limit: 20,
};

/** They hold from one query to the next. */
export const choices = signal(DEFAULT_CHOICES);

export function choose(change: Partial<SearchChoices>): void {
  choices.value = { ...choices.value, ...change };
}

export function partsOf(example: Example): { picture: Id | Blob; region?: Region } {
  return typeof example === "number" || example instanceof Blob ? { picture: example } : example;
}

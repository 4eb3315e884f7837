import { effect, signal } from "@preact/signals";
import type { Distance, Example, Id, Method, Region } from "../../api/types.ts";
import { keep } from "../../shell/memory.ts";
import { visit } from "../../shell/route.ts";
import { methods } from "../../shell/state.ts";

export interface SearchChoices {
  target: "pictures" | "categories" | "methods";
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

// Back and a reload bring back the choices that a search was made with.
effect(() => {
  const earlier = visit.value.memory.choices as SearchChoices | undefined;
  if (earlier && methods.value.some(({ method }) => method === earlier.method)) choices.value = earlier;
  else if (visit.value.route.like && !earlier) keep("choices", choices.peek());
});

export function choose(change: Partial<SearchChoices>): void {
  choices.value = { ...choices.value, ...change };
  if (visit.value.route.view === "search") keep("choices", choices.value);
}

// A method of the user's own goes with its collection.
effect(() => {
  const isListed = methods.value.some(({ method }) => method === choices.value.method);
  if (!isListed && choices.value.method !== DEFAULT_CHOICES.method && methods.value.length > 0) {
    choose({ method: DEFAULT_CHOICES.method, rerank: DEFAULT_CHOICES.rerank });
  }
});

export function partsOf(example: Example): { picture: Id | Blob; region?: Region } {
  return typeof example === "number" || example instanceof Blob ? { picture: example } : example;
}

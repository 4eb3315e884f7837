// The query set and the ground truth that the user chose. They are kept with the collection.
import type { Benchmark } from "../../api/types.ts";

interface NamedText {
  name: string;
  text: string;
}

export interface ChosenBenchmark {
  queries?: { folder: string } | { category: string } | NamedText;
  truth?: NamedText;
  apart?: boolean;
}

export const optionsFor = ({ queries, truth, apart }: ChosenBenchmark): Benchmark => ({
  queries: queries && "text" in queries ? queries.text : queries,
  truth: truth?.text,
  apart: Boolean(apart && (queries || truth)),
});

export function describeBenchmark({ queries, truth, apart }: ChosenBenchmark): string[] {
  const set =
    queries &&
    ("text" in queries
      ? `the list ${queries.name}`
      : "folder" in queries
        ? `the folder ${queries.folder}`
        : `the category ${queries.category}`);
  const parts = [
    set && `queries: ${set}`,
    truth && `ground truth: ${truth.name}`,
    apart && (set || truth) && "queries kept apart",
  ];
  return parts.filter((part) => typeof part === "string");
}

// Evaluation and its files, as scripts see them.
import type { Evaluation, EvaluationChoices, evaluationOperations } from "../engine/evaluation.ts";
import type { Setup } from "../engine/trials.ts";
import type * as core from "../generated/lookalike.js";
import { type Caller, checkId, type JobOptions, takeOptions } from "./calls.ts";

export type { Evaluation, Setup };

/** A folder, a category, or a list: of ids, of paths, or as a text or a file with a path on each line. */
export type QuerySet = { folder: string } | { category: string } | core.Id[] | string[] | string | Blob;

export interface Benchmark {
  /** Default: the queries of `truth`, or else every labelled picture. */
  queries?: QuerySet;
  /** TREC qrels by path, in place of the categories. A grade above 0 is relevant, and -1 is junk. */
  truth?: string | Blob;
  /** Keeps the queries out of each other's results. */
  apart?: boolean;
}

export interface EvaluationOptions extends EvaluationChoices, Benchmark, JobOptions {}

/** One run's settings, as in its `setup`. The method is `best` by default. */
export type RunOptions = Partial<Omit<Setup, "confirm">> & { confirm?: boolean } & JobOptions;

export interface Evaluating {
  evaluate(options?: EvaluationOptions): Promise<Evaluation[]>;
  /** How many queries would be scored, and those that have nothing to find. Rejects as `evaluate` would. */
  checkBenchmark(benchmark: Benchmark): Promise<{ queries: number; unscored: string[] }>;
  /** NPZ with `paths`, `labels`, `vectors`, and the `metric` that ranks them without re-ranking. */
  descriptors(options?: RunOptions): Promise<Blob>;
  /** A TREC run file: each query's first `depth` results, by default all, just as `evaluate` scores them. */
  rankings(options?: RunOptions & Benchmark & { depth?: number }): Promise<Blob>;
  /** The judgements that go with it, as TREC qrels. */
  qrels(options?: Benchmark & { categories?: number }): Promise<Blob>;
}

const CHOICES = ["methods", "distances", "codebookSizes", "k", "probes", "rerank", "confirm", "categories"] as const;
const SETUP = ["method", "distance", "codebookSize", "k", "probes", "rerank", "confirm", "categories"] as const;
const BENCHMARK = ["queries", "truth", "apart"] as const;
const ALL_RESULTS = 2 ** 32 - 1;

function choicesOf({ method = "best", distance, codebookSize, k, probes, rerank, confirm, categories }: RunOptions) {
  const one = <T>(value: T | undefined) => (value === undefined ? undefined : [value]);
  return {
    methods: [method],
    distances: one(distance),
    codebookSizes: one(codebookSize),
    k: one(k),
    probes: one(probes),
    rerank: one(rerank),
    confirm: one(confirm),
    categories: one(categories),
  };
}

export function evaluating(
  call: Caller<typeof evaluationOperations>,
  read: (file: Blob) => Promise<string>,
): Evaluating {
  async function textOf(name: string, given: unknown): Promise<string> {
    if (typeof given === "string") return given;
    if (given instanceof Blob) return read(given);
    throw new TypeError(`\`${name}\` must be a text or a file.`);
  }
  async function querySet(queries: QuerySet): Promise<core.QuerySet> {
    if (Array.isArray(queries)) {
      return queries.every((one) => typeof one === "string")
        ? { list: queries.join("\n") }
        : { ids: queries.map(checkId) };
    }
    if (typeof queries !== "object" || queries instanceof Blob) return { list: await textOf("queries", queries) };
    const { folder, category } = takeOptions(queries as Record<string, string>, ["folder", "category"]);
    if ((folder === undefined) === (category === undefined))
      throw new Error("A query set is one folder or one category.");
    return folder === undefined ? { category: String(category) } : { folder: String(folder) };
  }
  const benchmarkOf = async ({ queries, truth, apart }: Benchmark): Promise<core.Benchmark> => ({
    queries: queries === undefined ? undefined : await querySet(queries),
    truth: truth === undefined ? undefined : await textOf("truth", truth),
    apart: Boolean(apart),
  });
  return {
    async evaluate(options = {}) {
      const { queries, truth, apart, ...choices } = takeOptions(options, [...CHOICES, ...BENCHMARK]);
      return call("evaluate", options, choices, await benchmarkOf({ queries, truth, apart }));
    },
    checkBenchmark: async (benchmark) =>
      call("checkBenchmark", {}, await benchmarkOf(takeOptions(benchmark, BENCHMARK))),
    descriptors: async (options = {}) => call("descriptors", options, choicesOf(takeOptions(options, SETUP))),
    async rankings(options = {}) {
      const { depth = ALL_RESULTS, ...rest } = takeOptions(options, [...SETUP, ...BENCHMARK, "depth"]);
      if (!Number.isInteger(depth) || depth < 1)
        throw new Error(`The depth must be a whole number from 1 up, not ${depth}`);
      return call("rankings", options, choicesOf(rest), await benchmarkOf(rest), Math.min(depth, ALL_RESULTS));
    },
    async qrels(options = {}) {
      const { categories, ...benchmark } = takeOptions(options, [...BENCHMARK, "categories"]);
      return call("qrels", {}, categories, await benchmarkOf(benchmark));
    },
  };
}

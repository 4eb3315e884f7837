// Evaluation and the papers' experiments. They run on workers of their own, each with a copy of the descriptors.
import type { ClusterExperiment, CodebookExperiment, Evaluation, EvaluationOptions, Setup } from "../api/types.ts";
import {
  type Distance,
  graphVersion,
  meanRelevance,
  methods,
  type Scores,
  type Scoring,
  type Variant,
} from "../generated/lookalike.js";
import type { TrialSource } from "../tasks/tasks.ts";
import type { Job } from "../workers/protocol.ts";
import type { Library } from "./library.ts";
import { inLanes, type Pool, type Worker, withOwnWorkers } from "./pool.ts";
import { checkMethod } from "./searching.ts";
import { cores } from "./workers.ts";

type Choices = Omit<EvaluationOptions, "signal" | "onProgress">;

const DISTANCES: Distance[] = ["euclidean", "cityblock", "chessboard"];
/** Slices depend on the collection alone, never on the number of cores, so sums are the same on every computer. */
const QUERIES_PER_SLICE = 128;
/** For all workers' copies of the descriptors together. */
const COPIES_BUDGET_BYTES = 64 << 20;
const NEEDS_CATEGORIES = "This needs labelled pictures: at least two categories of two pictures each.";

/** The trial that each worker holds. */
const held = new WeakMap<Worker, TrialSource>();

function onTrial<T>(pool: Pool, source: TrialSource, task: (worker: Worker) => Promise<T>): Promise<T> {
  return pool.run(async (worker) => {
    if (held.get(worker) !== source) await worker.beginTrial(source);
    held.set(worker, source);
    return task(worker);
  });
}

async function trialSource(
  library: Library,
  job: Job,
  { method, codebookSize, categories }: Setup,
): Promise<TrialSource> {
  const { core, descriptors, indexes } = library;
  const subset = core.subset(categories);
  const features = method === "psnr" ? await descriptors.gather(subset.ids, [core.kinds().feature], job) : undefined;
  if (graphVersion(method) && subset.ids.length === core.count()) {
    return { method, subset, features, index: await indexes.graph(method, job) };
  }
  const rows = await descriptors.gather(subset.ids, core.kindsFor(method, codebookSize), job);
  // Fewer categories get a graph of their own, as if only they had been imported.
  return { method, subset, features, index: graphVersion(method) ? await indexes.buildGraph(method, rows, job) : rows };
}

function workersFor({ index }: TrialSource): number {
  const bytes =
    index instanceof Uint8Array ? index.length : index.columns.flat().reduce((sum, row) => sum + row.values.length, 0);
  return Math.max(1, Math.min(cores, Math.floor(COPIES_BUDGET_BYTES / bytes)));
}

async function score(
  pool: Pool,
  source: TrialSource,
  scoring: Scoring,
  advance: (share: number) => void,
): Promise<Scores> {
  const count = source.subset.ids.length;
  const starts = Array.from({ length: Math.ceil(count / QUERIES_PER_SLICE) }, (_, slice) => slice * QUERIES_PER_SLICE);
  const tallies = await inLanes(starts, pool.capacity, async (start) => {
    const tally = await onTrial(pool, source, (worker) =>
      worker.tally(scoring, start, Math.min(count, start + QUERIES_PER_SLICE)),
    );
    advance(1 / starts.length);
    return tally;
  });
  return onTrial(pool, source, (worker) => worker.scores(tallies));
}

/** Every combination of the choices that matter to each method, grouped so that a group shares its descriptors. */
function setups(library: Library, choices: Choices): Setup[][] {
  const { settings } = library.head;
  const { distances = ["euclidean"], codebookSizes = [settings.codebookSize], rerank = [true] } = choices;
  const { k: clusterCounts = [settings.k], probes = [undefined], categories = [undefined] } = choices;
  const chosen = choices.methods?.map(checkMethod);
  const infos = methods().filter(({ method }) => chosen?.includes(method) ?? true);
  return infos.flatMap(({ method, parameters }) => {
    const vary = <T>(
      list: Setup[],
      parameter: (typeof parameters)[number],
      values: T[],
      set: (value: T) => Partial<Setup>[],
    ) =>
      parameters.includes(parameter)
        ? list.flatMap((setup) => values.flatMap(set).map((more) => ({ ...setup, ...more })))
        : list;
    const bySubset = categories.map((count): Setup => ({ method, categories: count }));
    return vary(bySubset, "codebookSize", codebookSizes, (codebookSize) => [{ codebookSize }]).map((shared) => {
      const byDistance = vary([shared], "distance", distances, (distance) => [{ distance }]);
      const byRerank = vary(byDistance, "rerank", rerank, (value) => [{ rerank: value }]);
      return vary(byRerank, "probes", probes, (count) =>
        count === undefined ? [{}] : clusterCounts.map((k) => ({ k, probes: count })),
      );
    });
  });
}

export async function evaluate(library: Library, job: Job, choices: Choices): Promise<Evaluation[]> {
  const available = library.core.subset().labels.length;
  if (available === 0) throw new Error(NEEDS_CATEGORIES);
  const impossible = choices.categories?.find(
    (count) => count !== undefined && !(Number.isInteger(count) && count >= 1 && count <= available),
  );
  if (impossible !== undefined)
    throw new Error(`The number of categories must be from 1 to ${available}, not ${impossible}`);
  const groups = setups(library, choices);
  const total = groups.flat().length;
  let done = 0;
  const advance = (share: number) => {
    done += share;
    job.report({ stage: "Scoring queries", done: Math.round((100 * done) / total), total: 100 });
  };
  const evaluations: Evaluation[] = [];
  for (const group of groups.filter((members) => members.length > 0)) {
    const source = await trialSource(library, job, group[0] as Setup);
    await withOwnWorkers(workersFor(source), job.signal, async (pool) => {
      for (const setup of group) {
        const { distance = "euclidean", rerank = true, k = library.head.settings.k, probes } = setup;
        evaluations.push({ setup, ...(await score(pool, source, { distance, rerank, k, probes }, advance)) });
      }
    });
  }
  return evaluations;
}

export async function clusterExperiment(library: Library, job: Job, seed: number): Promise<ClusterExperiment> {
  if (library.core.count() === 0) throw new Error("This needs some pictures.");
  const source = await trialSource(library, job, { method: "psnr" });
  let done = 0;
  // One worker and no background work, so that nothing disturbs the clock.
  return library.background.yieldTo(() =>
    withOwnWorkers(1, job.signal, async (pool) => {
      const time = (k: number | undefined, inFull: boolean) => {
        job.report({ stage: "Timing searches", done: done++, total: 5 });
        return onTrial(pool, source, (worker) => worker.timeSearches(k, inFull, seed));
      };
      const exhaustive = await time(undefined, true);
      const clustered = await inLanes([2, 4, 8], 1, async (k) => ({ k, ...(await time(k, true)) }));
      return { seed, records: source.subset.ids.length, exhaustive, clustered, bounded: await time(undefined, false) };
    }),
  );
}

export async function codebookExperiment(
  library: Library,
  job: Job,
  { seed, draws, variant = library.head.settings.variant }: { seed: number; draws: number; variant?: Variant },
): Promise<CodebookExperiment> {
  const grid = library.core.grid();
  if (!grid) throw new Error(NEEDS_CATEGORIES);
  if (!Number.isInteger(draws) || draws < 1 || draws > 1000)
    throw new Error("The number of draws must be from 1 to 1,000");
  const { codebookSize, k } = library.head.settings;
  const sources = await inLanes(grid.categoryCounts, 1, (categories) =>
    trialSource(library, job, { method: "codebook", categories }),
  );
  const largest = sources.at(-1) as TrialSource;
  const total = sources.length * DISTANCES.length + draws;
  let done = 0;
  const advance = (share: number) => {
    done += share;
    job.report({ stage: "Running the experiment", done: Math.round(done), total });
  };
  const run = async (pool: Pool): Promise<CodebookExperiment> => {
    const crossover: CodebookExperiment["crossover"] = [];
    for (const source of sources) {
      for (const distance of DISTANCES) {
        const scores = await score(pool, source, { distance, rerank: false, k }, advance);
        crossover.push({ distance, categories: source.subset.labels.length, crossover: scores.crossover });
      }
    }
    const drawn = await inLanes(Array(draws).keys(), pool.capacity, (number) =>
      onTrial(pool, largest, (worker) => worker.drawCategories(grid, variant, seed, number)).finally(() => advance(1)),
    );
    return { ...grid, seed, draws, variant, codebookSize, crossover, relevance: meanRelevance(drawn) };
  };
  return library.background.yieldTo(() => withOwnWorkers(workersFor(largest), job.signal, run));
}

// Evaluation and the papers' experiments. They run on workers of their own, each with a copy of the descriptors.
import pMap from "p-map";
import * as core from "../generated/lookalike.js";
import { portable } from "../workers/data.ts";
import type { Context } from "./background.ts";
import { type Pool, type Worker, withOwnWorkers } from "./pool.ts";
import { cores, express, runOnPicture } from "./workers.ts";

/** Lists of values to try. Each method is run with every combination of those that it takes. */
export interface EvaluationChoices {
  /** Default all. */
  methods?: core.Method[];
  distances?: core.Distance[];
  codebookSizes?: number[];
  /** Numbers of clusters, used with `probes`. */
  k?: number[];
  /** `undefined` stands for the exact search. */
  probes?: (number | undefined)[];
  rerank?: boolean[];
  /** For `best`. Default `[false]`, as every query is then a search with local features. */
  confirm?: boolean[];
  /** Use only the first so many categories. `undefined` stands for the whole collection. */
  categories?: (number | undefined)[];
}

/** One combination. */
export interface Setup {
  method: core.Method;
  categories?: number;
  distance?: core.Distance;
  codebookSize?: number;
  k?: number;
  probes?: number;
  rerank?: boolean;
  /** Only where it is on. */
  confirm?: true;
}

export interface Evaluation extends core.Scores {
  setup: Setup;
}

export interface ClusterExperiment {
  seed: number;
  records: number;
  /** The paper's "image query". */
  exhaustive: core.ClusterRun;
  /** The paper's "image query with cluster", at k = 2, 4 and 8. */
  clustered: (core.ClusterRun & { k: number })[];
  /** The exact search with a lower bound. */
  bounded: core.ClusterRun;
}

export interface CodebookExperiment extends core.Grid {
  seed: number;
  draws: number;
  variant: core.Variant;
  codebookSize: number;
  /** Tables I to III. */
  crossover: { distance: core.Distance; categories: number; crossover: number }[];
  /** Tables IV to VI, under both protocols. */
  relevance: core.Relevance[];
}

const DISTANCES: core.Distance[] = ["euclidean", "cityblock", "chessboard"];
/** Slices depend on the collection alone, never on the number of cores, so sums are the same on every computer. */
const QUERIES_PER_SLICE = 128;
/** For all workers' copies of the descriptors together. */
const COPIES_BUDGET_BYTES = 64 << 20;
const NEEDS_CATEGORIES = "This needs labelled pictures: at least two categories of two pictures each.";

/** The trial that each worker holds. */
const held = new WeakMap<Worker, core.TrialSource>();

function onTrial<T>(pool: Pool, source: core.TrialSource, task: (worker: Worker) => Promise<T>): Promise<T> {
  return pool.run(async (worker) => {
    if (held.get(worker) !== source) await worker.beginTrial(source);
    held.set(worker, source);
    return task(worker);
  });
}

const trialSource = ({ library, job }: Context, { method, codebookSize, categories }: Setup) =>
  library.trialSource(job, method, codebookSize, categories);

function workersFor({ index }: core.TrialSource): number {
  const rows = "graph" in index ? [index.graph] : index.descriptors.stored;
  const bytes = rows.reduce((sum, row) => sum + row.length, 0);
  return Math.max(1, Math.min(cores, Math.floor(COPIES_BUDGET_BYTES / bytes)));
}

async function score(
  pool: Pool,
  source: core.TrialSource,
  scoring: core.Scoring,
  advance: (share: number) => void,
  leadsFor?: (start: number, end: number) => Promise<core.Leads[]>,
): Promise<core.Scores> {
  const count = source.subset.ids.length;
  const starts = Array.from({ length: Math.ceil(count / QUERIES_PER_SLICE) }, (_, slice) => slice * QUERIES_PER_SLICE);
  const tallies = await pMap(
    starts,
    async (start) => {
      const end = Math.min(count, start + QUERIES_PER_SLICE);
      const leads = (await leadsFor?.(start, end)) ?? [];
      const tally = await onTrial(pool, source, (worker) => worker.tally(scoring, start, end, leads));
      advance(1 / starts.length);
      return tally;
    },
    // Confirming happens on this thread, so slices at once would only hold up the progress.
    { concurrency: leadsFor ? 1 : pool.capacity },
  );
  return onTrial(pool, source, (worker) => worker.scores(tallies));
}

/** Every combination of the choices that matter to each method, grouped so that a group shares its descriptors. */
function setups(settings: core.Settings, choices: EvaluationChoices): Setup[][] {
  const {
    distances = ["euclidean"],
    codebookSizes = [settings.codebookSize],
    rerank = [true],
    confirm = [false],
  } = choices;
  const { k: clusterCounts = [settings.k], probes = [undefined], categories = [undefined] } = choices;
  const chosen = choices.methods?.map((name) => core.methodNamed(String(name)));
  const infos = core.methods().filter(({ method }) => chosen?.includes(method) ?? true);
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
      const byConfirm = vary(byRerank, "confirm", confirm, (isOn) => [isOn ? { confirm: true } : {}]);
      return vary(byConfirm, "probes", probes, (count) =>
        count === undefined ? [{}] : clusterCounts.map((k) => ({ k, probes: count })),
      );
    });
  });
}

async function evaluate(context: Context, choices: EvaluationChoices): Promise<Evaluation[]> {
  const { library, job } = context;
  const [available, { settings }] = [library.scorableCategories(), library.state()];
  if (available === 0) throw new Error(NEEDS_CATEGORIES);
  const impossible = choices.categories?.find(
    (count) => count !== undefined && !(Number.isInteger(count) && count >= 1 && count <= available),
  );
  if (impossible !== undefined)
    throw new Error(`The number of categories must be from 1 to ${available}, not ${impossible}`);
  const groups = setups(settings, choices);
  const total = groups.flat().length;
  let done = 0;
  const advance = (share: number) => {
    done += share;
    job.report({ stage: "Scoring queries", done: Math.round((100 * done) / total), total: 100 });
  };
  const evaluations: Evaluation[] = [];
  for (const group of groups.filter((members) => members.length > 0)) {
    const source = await trialSource(context, group[0] as Setup);
    const leads = new Map<number, core.Leads[]>();
    const leadsFor = async (start: number, end: number) => {
      if (!leads.has(start)) leads.set(start, await library.confirmEach(job, source.subset, start, end));
      return leads.get(start) as core.Leads[];
    };
    await withOwnWorkers(workersFor(source), job.signal, async (pool) => {
      for (const setup of group) {
        const { distance = "euclidean", rerank = true, k = settings.k, probes } = setup;
        const scores = await score(pool, source, { distance, rerank, k, probes }, advance, setup.confirm && leadsFor);
        evaluations.push({ setup, ...scores });
      }
    });
  }
  return evaluations;
}

async function clusterExperiment(context: Context, seed: number): Promise<ClusterExperiment> {
  const { library, background, job } = context;
  if (library.state().count === 0) throw new Error("This needs some pictures.");
  const source = await trialSource(context, { method: "psnr" });
  let done = 0;
  // One worker and no background work, so that nothing disturbs the clock.
  return background.yieldTo(() =>
    withOwnWorkers(1, job.signal, async (pool) => {
      const time = (k: number | undefined, inFull: boolean) => {
        job.report({ stage: "Timing searches", done: done++, total: 5 });
        return onTrial(pool, source, (worker) => worker.timeSearches(k, inFull, seed));
      };
      const exhaustive = await time(undefined, true);
      const clustered = await pMap([2, 4, 8], async (k) => ({ k, ...(await time(k, true)) }), { concurrency: 1 });
      return { seed, records: source.subset.ids.length, exhaustive, clustered, bounded: await time(undefined, false) };
    }),
  );
}

async function codebookExperiment(
  context: Context,
  seed: number,
  draws: number,
  chosen: core.Variant | undefined,
): Promise<CodebookExperiment> {
  const { library, background, job } = context;
  const grid = library.grid();
  if (!grid) throw new Error(NEEDS_CATEGORIES);
  if (!Number.isInteger(draws) || draws < 1 || draws > 1000)
    throw new Error("The number of draws must be from 1 to 1,000");
  const { codebookSize, k, variant } = { ...library.state().settings, ...(chosen && { variant: chosen }) };
  const sources = await pMap(
    grid.categoryCounts,
    (categories) => trialSource(context, { method: "codebook", categories }),
    { concurrency: 1 },
  );
  const largest = sources.at(-1) as core.TrialSource;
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
    const drawn = await pMap(
      Array(draws).keys(),
      (number) =>
        onTrial(pool, largest, (worker) => worker.drawCategories(grid, variant, seed, number)).finally(() =>
          advance(1),
        ),
      { concurrency: pool.capacity },
    );
    return { ...grid, seed, draws, variant, codebookSize, crossover, relevance: core.meanRelevance(drawn) };
  };
  return background.yieldTo(() => withOwnWorkers(workersFor(largest), job.signal, run));
}

/** A picture's file: an outside one as it is, a stored one as its working copy. */
export const fileOf = async (library: core.Library, picture: core.Id | Blob) =>
  picture instanceof Blob ? picture : portable(await library.workingCopy(picture));

export const studyOperations = {
  evaluate,
  clusterExperiment,
  codebookExperiment,

  async kmeansLesson({ library, job }: Context, k: number | undefined, seed: number | undefined) {
    const features = await library.features(job);
    return express.run((worker) => worker.kmeansLesson(features, k ?? library.state().settings.k, seed));
  },
  async lbgLesson({ library, job }: Context, picture: core.Id | Blob, size: number | undefined, lloyd: boolean) {
    const [file, { codebookSize }] = [await fileOf(library, picture), library.state().settings];
    return runOnPicture(job.signal, (worker, allowance) =>
      worker.lbgLesson(file, size ?? codebookSize, lloyd, allowance),
    );
  },
};

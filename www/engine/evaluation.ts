// Evaluation, and its way out to other tools: descriptors, rankings and judgements as files.
import * as core from "../generated/lookalike.js";
import type { Context } from "./background.ts";
import { builtInMethod, ownMethod } from "./own-methods.ts";
import { withOwnWorkers } from "./pool.ts";
import type { Method } from "./searching.ts";
import {
  eachSlice,
  type LeadsFor,
  NEEDS_CATEGORIES,
  onTrial,
  type Setup,
  score,
  trialSource,
  workersFor,
} from "./trials.ts";

/** Lists of values to try. Each method is run with every combination of those that it takes. */
export interface EvaluationChoices {
  /** Default all, apart from those of the user's own that lack pictures. */
  methods?: Method[];
  distances?: core.Distance[];
  codebookSizes?: number[];
  /** Numbers of clusters, used with `probes`. */
  k?: number[];
  /** `undefined` stands for the exact search. */
  probes?: (number | undefined)[];
  /** Default `[true]` for the built-in methods, and `[false]` for the user's own. */
  rerank?: boolean[];
  /** For `best`. Default `[false]`, as every query is then a search with local features. */
  confirm?: boolean[];
  /** Use only the first so many categories. `undefined` stands for the whole collection. */
  categories?: (number | undefined)[];
}

export interface Evaluation extends core.Scores {
  setup: Setup;
  /** A paired t-test against each other run on the same queries. `run` is that one's place in the list. */
  comparisons: (core.PairedTest & { run: number })[];
}

const TEXT = { type: "text/plain;charset=utf-8" };

/** The chosen methods in the order of the menus, each with the settings that it takes. */
async function chosenMethods(library: core.Library, names: Method[] | undefined) {
  const builtIn = names?.filter((name) => !ownMethod(library, name)).map((name) => builtInMethod(library, name));
  const chosen: { method: Method; parameters: core.Parameter[] }[] = core
    .methods()
    .filter(({ method }) => builtIn?.includes(method) ?? true);
  for (const { name } of library.state().methods) {
    const isChosen = names ? names.includes(name) : (await library.lackingInMethod(name)).length === 0;
    if (isChosen) chosen.push({ method: name, parameters: ["rerank"] });
  }
  return chosen;
}

/** Every combination of the choices that matter to each method, grouped so that a group shares its descriptors. */
async function setups(library: core.Library, choices: EvaluationChoices): Promise<Setup[][]> {
  const { settings } = library.state();
  const { distances = ["euclidean"], codebookSizes = [settings.codebookSize], confirm = [false] } = choices;
  const { k: clusterCounts = [settings.k], probes = [undefined], categories = [undefined] } = choices;
  return (await chosenMethods(library, choices.methods)).flatMap(({ method, parameters }) => {
    const { rerank = [!ownMethod(library, method)] } = choices;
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

/** The pictures and queries of a trial. Refuses what cannot be scored, before any work is done. */
function subsetOf(library: core.Library, categories: number | undefined, benchmark: core.Benchmark): core.Subset {
  const available = library.scorableCategories();
  if (available === 0 && (benchmark.truth === undefined || categories !== undefined)) throw new Error(NEEDS_CATEGORIES);
  if (categories !== undefined && !(Number.isInteger(categories) && categories >= 1 && categories <= available)) {
    throw new Error(`The number of categories must be from 1 to ${available}, not ${categories}`);
  }
  return library.subset(categories, benchmark);
}

function scoringOf(library: core.Library, { distance = "euclidean", rerank = true, k, probes }: Setup): core.Scoring {
  return { distance, rerank, k: k ?? library.state().settings.k, probes };
}

/** Confirms each slice once, however many runs ask. */
function confirming({ library, job }: Context, { subset }: core.TrialSource): LeadsFor {
  const leads = new Map<number, core.Leads[]>();
  return async (start, end) => {
    if (!leads.has(start)) leads.set(start, await library.confirmEach(job, subset, start, end));
    return leads.get(start) as core.Leads[];
  };
}

/** Gives the function that reports one more share of one of `total` runs. */
function progressOf({ job }: Context, stage: string, total: number): (share: number) => void {
  let done = 0;
  return (share) => {
    done += share;
    job.report({ stage, done: Math.round((100 * done) / total), total: 100 });
  };
}

function withComparisons(runs: Omit<Evaluation, "comparisons">[]): Evaluation[] {
  const figures = runs.map(({ perQuery }) => Float64Array.from(perQuery, ({ ap }) => ap));
  const queries = runs.map(({ perQuery }) => perQuery.map(({ id }) => id).join());
  return runs.map((own, place) => {
    const others = [...runs.keys()].filter((run) => run !== place && queries[run] === queries[place]);
    const test = (run: number) => core.pairedTest(figures[place] as Float64Array, figures[run] as Float64Array);
    return { ...own, comparisons: others.map((run) => ({ run, ...test(run) })) };
  });
}

/** The one setup that `choices` give, with the defaults filled in. */
async function onlySetup(library: core.Library, choices: EvaluationChoices): Promise<Setup> {
  return (await setups(library, choices)).flat()[0] as Setup;
}

export const evaluationOperations = {
  async evaluate(context: Context, choices: EvaluationChoices, benchmark: core.Benchmark): Promise<Evaluation[]> {
    const { library, job } = context;
    for (const count of choices.categories ?? [undefined]) subsetOf(library, count, benchmark);
    const groups = await setups(library, choices);
    const advance = progressOf(context, "Scoring queries", groups.flat().length);
    const runs: Omit<Evaluation, "comparisons">[] = [];
    for (const group of groups.filter((members) => members.length > 0)) {
      const source = await trialSource(context, group[0] as Setup, benchmark);
      const leadsFor = confirming(context, source);
      await withOwnWorkers(workersFor(source), job.signal, async (pool) => {
        for (const setup of group) {
          runs.push({
            setup,
            ...(await score(pool, source, scoringOf(library, setup), advance, setup.confirm && leadsFor)),
          });
        }
      });
    }
    return withComparisons(runs);
  },

  checkBenchmark({ library }: Context, benchmark: core.Benchmark) {
    const { queries, unscored, names } = subsetOf(library, undefined, benchmark);
    return { queries: queries.length, unscored: unscored.map((slot) => names[slot]?.[0] ?? "") };
  },

  qrels: ({ library }: Context, categories: number | undefined, benchmark: core.Benchmark) =>
    new Blob([core.qrelsOf(subsetOf(library, categories, benchmark))], TEXT),

  async rankings(context: Context, choices: EvaluationChoices, benchmark: core.Benchmark, depth: number) {
    const { library, job } = context;
    const setup = await onlySetup(library, choices);
    core.checkRun(subsetOf(library, setup.categories, benchmark), depth, setup.method);
    const [source, scoring] = [await trialSource(context, setup, benchmark), scoringOf(library, setup)];
    const [advance, leadsFor] = [progressOf(context, "Ranking", 1), setup.confirm && confirming(context, source)];
    const slices = await withOwnWorkers(workersFor(source), job.signal, (pool) =>
      eachSlice(
        pool,
        source,
        advance,
        leadsFor,
        async (worker, ...slice) => new Blob([await worker.rankings(scoring, ...slice, depth, setup.method)]),
      ),
    );
    return new Blob(slices, TEXT);
  },

  async descriptors(context: Context, choices: EvaluationChoices): Promise<Blob> {
    const { library, job } = context;
    if (library.state().count === 0) throw new Error("This needs some pictures.");
    const setup = await onlySetup(library, choices);
    if (setup.categories !== undefined) subsetOf(library, setup.categories, {});
    const source = await trialSource(context, setup);
    const file = await withOwnWorkers(1, job.signal, (pool) => onTrial(pool, source, (worker) => worker.npz()));
    return new Blob([file], { type: "application/zip" });
  },
};

// The papers' experiments, and the lessons.
import pMap from "p-map";
import * as core from "../generated/lookalike.js";
import { portable } from "../workers/data.ts";
import type { Context } from "./background.ts";
import { type Pool, withOwnWorkers } from "./pool.ts";
import { NEEDS_CATEGORIES, onTrial, score, trialSource, workersFor } from "./trials.ts";
import { express, runOnPicture } from "./workers.ts";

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

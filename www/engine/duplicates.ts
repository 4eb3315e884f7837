// Finding duplicates: candidates from the indexes, each verified on pixels. The outcome is stored until pictures change.
import pMap from "p-map";
import type { Id, Likenesses, Verdict } from "../generated/lookalike.js";
import { portable } from "../workers/data.ts";
import type { Context } from "./background.ts";
import { withOwnWorker } from "./pool.ts";
import { bulk, PATIENCE_SECONDS } from "./workers.ts";

const PAIRS_PER_TASK = 24;

async function compare({ library, job }: Context): Promise<Likenesses> {
  const [graph, signatures] = await library.suspectInputs(job);
  job.report({ stage: "Looking for candidates", done: 0, total: 1 });
  const [similar, candidates] = await withOwnWorker(job.signal, (worker) =>
    worker.suspects(graph as Uint8Array, signatures),
  );
  const withCopy = async (id: Id) => [id, await portable(await library.workingCopy(id))] as const;
  let done = 0;
  const verify = async (run: number) => {
    job.signal.throwIfAborted();
    const pairs = candidates.slice(run * PAIRS_PER_TASK, (run + 1) * PAIRS_PER_TASK);
    const ids = new Set(pairs.flatMap(({ first, second }) => [first, second]));
    const workingCopies = new Map(await Promise.all([...ids].map(withCopy)));
    const copies = await bulk.run((worker) => worker.verifyCopies(pairs, workingCopies), PATIENCE_SECONDS);
    done += pairs.length;
    job.report({ stage: "Comparing pixels", done, total: candidates.length });
    return copies;
  };
  const verified = await pMap(Array(Math.ceil(candidates.length / PAIRS_PER_TASK)).keys(), verify, {
    concurrency: job.lanes,
  });
  return { similar, copies: verified.flat().map(({ first, second }) => [first, second]) };
}

export const duplicateOperations = {
  async duplicates(context: Context) {
    const { library, job } = context;
    const stamp = await library.likenessStamp(job);
    const stored = await library.duplicates(stamp);
    if (stored) return stored;
    await library.setLikenesses(stamp, await compare(context));
    return (
      (await library.duplicates(stamp)) ?? Promise.reject(new Error("The collection changed meanwhile. Try again."))
    );
  },
  judge: ({ library }: Context, ids: Uint32Array, verdict: Verdict | undefined) => library.judge(ids, verdict),
  notDuplicates: ({ library }: Context, ids: Uint32Array) => library.notDuplicates(ids),
  reconsider: ({ library }: Context, ids: Uint32Array) => library.reconsider(ids),
};

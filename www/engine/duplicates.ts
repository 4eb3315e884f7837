// Finding duplicates: candidates from the indexes, each verified on pixels. The outcome is stored until pictures change.
import {
  type DeletionList,
  type DuplicateGroup,
  graphVersion,
  type Id,
  type Likenesses,
} from "../generated/lookalike.js";
import type { Job } from "../workers/protocol.ts";
import type { Library } from "./library.ts";
import { chunks, inLanes, withOwnWorker } from "./pool.ts";
import { bulk, PATIENCE_SECONDS } from "./workers.ts";

const PAIRS_PER_TASK = 24;

async function compare(library: Library, job: Job): Promise<Likenesses> {
  const { core, descriptors, indexes, packs } = library;
  await descriptors.ensure(core.kinds().slow, core.segmentsOf(core.order()), job);
  const graph = await indexes.graph("best", job);
  const signatures = await descriptors.gather(core.distinct(), [core.kinds().signature], job);
  job.report({ stage: "Looking for candidates", done: 0, total: 1 });
  const [similar, candidates] = await withOwnWorker(job.signal, (worker) => worker.suspects(graph, signatures));
  const withCopy = async (id: Id) => [id, await packs.workingCopy(id)] as const;
  let done = 0;
  const verified = await inLanes(chunks(candidates, PAIRS_PER_TASK), bulk.capacity, async (pairs) => {
    job.signal.throwIfAborted();
    const ids = new Set(pairs.flatMap(({ first, second }) => [first, second]));
    const workingCopies = new Map(await Promise.all([...ids].map(withCopy)));
    const copies = await bulk.run((worker) => worker.verifyCopies(pairs, workingCopies), PATIENCE_SECONDS);
    done += pairs.length;
    job.report({ stage: "Comparing pixels", done, total: candidates.length });
    return copies;
  });
  return { similar, copies: verified.flat().map(({ first, second }) => [first, second]) };
}

export async function duplicates(library: Library, job: Job): Promise<[DuplicateGroup[], DeletionList]> {
  const { core } = library;
  await library.refresh();
  const stamp = `${core.stamp()} ${graphVersion("best")} ${core.kinds().signature}`;
  const stored = await library.readOne<{ stamp: string; likenesses: Likenesses }>("likenesses");
  const likenesses = stored?.stamp === stamp ? stored.likenesses : await compare(library, job);
  if (stored?.stamp !== stamp) await library.cache([["likenesses", { stamp, likenesses }]]);
  return core.duplicates(likenesses);
}

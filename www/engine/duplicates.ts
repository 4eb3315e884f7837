// Finding duplicates. The core says which pairs to check and what follows from them, and workers make the checks.
import pMap from "p-map";
import type { Check, Id, Inquiry, Relation, Review, Verdict } from "../generated/lookalike.js";
import type { Sendable } from "../tasks/reading.ts";
import { portable } from "../workers/data.ts";
import { isNamed } from "../workers/protocol.ts";
import type { Context } from "./background.ts";
import { type Worker, withOwnWorker } from "./pool.ts";
import { allowance, bulk, PATIENCE_SECONDS, runAlone } from "./workers.ts";

const WORKING_COPY_PAIRS_PER_TASK = 24;
/** Saving takes time in proportion to all findings so far. */
const MILLISECONDS_BETWEEN_SAVES = 15_000;

type Outcomes = (Relation | undefined)[];

async function openInquiry({ library, job }: Context): Promise<Inquiry> {
  const stamp = await library.suspectsStamp(job);
  const stored = await library.inquiry(stamp);
  if (stored) return stored;
  const [graph, signatures] = await library.suspectInputs(job);
  job.report({ stage: "Looking for candidates", done: 0, total: 1 });
  const [suspects, scenes] = await Promise.all([
    withOwnWorker(job.signal, (worker) => worker.suspects(graph as Uint8Array, signatures)),
    library.sameScenes(job),
  ]);
  await library.setSuspects(job, stamp, suspects, scenes);
  return (await library.inquiry(stamp)) ?? Promise.reject(new Error("The collection changed meanwhile. Try again."));
}

async function checkWorkingCopies({ library }: Context, checks: Check[]): Promise<Outcomes> {
  const workingCopies = new Map<Id, Sendable>();
  const fetchCopy = async (id: Id) => workingCopies.set(id, await portable(await library.workingCopy(id)));
  const unlessUnreadable = (error: unknown) => isNamed(error, "Unreadable") || Promise.reject(error);
  const ids = new Set(checks.flatMap(({ first, second }) => [first, second]));
  await Promise.all([...ids].map((id) => fetchCopy(id).catch(unlessUnreadable)));
  return bulk.run((worker) => worker.verifyCopies(checks, workingCopies), PATIENCE_SECONDS);
}

async function checkOriginals({ library, job }: Context, { first, second, memory }: Check): Promise<Outcomes> {
  // Without a stored original, the core asks only for a picture that is its own working copy.
  const read = async (id: Id) =>
    portable(await (library.image(id).hasOriginal ? library.original(id) : library.workingCopy(id)));
  const compare = async (worker: Worker) => worker.compareOriginals(await read(first), await read(second));
  try {
    return [await (memory > allowance ? runAlone(memory, job.signal, compare) : bulk.run(compare, PATIENCE_SECONDS))];
  } catch {
    // The pair's cards then say that it could not be compared, and neither file is listed.
    job.signal.throwIfAborted();
    return [undefined];
  }
}

/** Makes some of the `pending` checks, which are all of one kind, and stores the outcomes even if it is cancelled. */
async function advance(context: Context, inquiry: Inquiry, pending: Check[], progress: { done: number }) {
  const { library, job } = context;
  const areOriginals = !pending[0]?.alignment;
  const stage = areOriginals ? "Comparing originals" : "Comparing pixels";
  const [size, total] = [areOriginals ? 1 : WORKING_COPY_PAIRS_PER_TASK, progress.done + pending.length];
  const made: [Check, Relation | undefined][] = [];
  const run = async (task: number) => {
    job.signal.throwIfAborted();
    job.report({ stage, done: progress.done, total });
    const checks = pending.slice(task * size, (task + 1) * size);
    const outcomes = await (areOriginals
      ? checkOriginals(context, checks[0] as Check)
      : checkWorkingCopies(context, checks));
    for (const [place, check] of checks.entries()) made.push([check, outcomes[place]]);
    progress.done += checks.length;
  };
  const saveAt = performance.now() + MILLISECONDS_BETWEEN_SAVES;
  function* tasks() {
    for (let task = 0; task * size < pending.length && performance.now() < saveAt; task++) yield task;
  }
  try {
    await pMap(tasks(), run, { concurrency: job.lanes });
  } finally {
    for (const [check, outcome] of made) library.noteOutcome(inquiry, check, outcome);
    if (made.some(([, outcome]) => outcome)) await library.saveFindings(inquiry);
  }
}

export const duplicateOperations = {
  async duplicates(context: Context): Promise<Review> {
    using inquiry = await openInquiry(context);
    const progress = { done: 0 };
    for (;;) {
      const pending = context.library.pendingChecks(inquiry);
      if (pending.length === 0) return context.library.review(inquiry);
      await advance(context, inquiry, pending, progress);
    }
  },
  judge: ({ library }: Context, ids: Uint32Array, verdict: Verdict | undefined) => library.judge(ids, verdict),
  notDuplicates: ({ library }: Context, ids: Uint32Array) => library.notDuplicates(ids),
  dismissals: ({ library }: Context) => library.dismissals(),
  undoDismissal: ({ library }: Context, number: number) => library.undoDismissal(number),
  reconsider: ({ library }: Context, ids: Uint32Array) => library.reconsider(ids),
};

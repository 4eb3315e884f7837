// A job for the core: its signal, its progress, and the workers that do its tasks.
import { proxy } from "comlink";
import type { Arrival, Data, Describing, Job, Preparation, Progress } from "../generated/lookalike.js";
import type { Sendable } from "../tasks/reading.ts";
import { portable } from "../workers/data.ts";
import { type Bytes, messageOf } from "../workers/protocol.ts";
import { runDeep } from "./deep-workers.ts";
import { type Worker, withOwnWorker } from "./pool.ts";
import { allowance, bulk, PATIENCE_SECONDS, runAlone, runOnPicture } from "./workers.ts";

/** Milliseconds between two reports of progress. */
const REPORT_PAUSES = { foreground: 50, background: 200 };

/** Tries one file on a worker of its own. It learns its need for memory in steps: from its size, then its header. */
async function prepareAlone(
  arrival: Arrival<Sendable>,
  describing: Describing<Sendable>,
  memory: number,
  signal: AbortSignal,
): Promise<Preparation<Bytes>> {
  const outcome = await runAlone(memory, signal, (worker) => worker.prepareAll([arrival], describing, memory)).then(
    ([only]) => only ?? memory,
    (error) => ({ failed: messageOf(error) }),
  );
  signal.throwIfAborted();
  return typeof outcome === "number" ? prepareAlone(arrival, describing, outcome, signal) : outcome;
}

async function sendable({ kinds, base }: Describing<Data>): Promise<Describing<Sendable>> {
  return { kinds, base: base && (await portable(base)) };
}

/** Progress goes to `onProgress` a few times a second, and at the end of each stage. */
export function newJob(
  kind: keyof typeof REPORT_PAUSES,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Job {
  let last = Number.NEGATIVE_INFINITY;
  const report = (progress: Progress) => {
    if (progress.done < progress.total && performance.now() - last < REPORT_PAUSES[kind]) return;
    last = performance.now();
    onProgress(progress);
  };
  return {
    signal,
    lanes: bulk.capacity,
    report,

    async run(task, inputs, placement) {
      const files = await Promise.all(inputs.map(portable));
      if (placement === "alone") return withOwnWorker(signal, (worker) => worker.run(task, files, proxy(report)));
      const run = async (worker: Worker) => {
        signal.throwIfAborted();
        return worker.run(task, files, undefined);
      };
      return placement === "deep" ? runDeep(kind === "background", run) : bulk.run(run, PATIENCE_SECONDS);
    },

    async prepare(given, wanted) {
      const [arrivals, describing] = [given as Arrival<Sendable>[], await sendable(wanted)];
      // Any file that a crashed worker held may be the cause, so each is then tried by itself.
      const outcomes = await bulk
        .run((worker) => worker.prepareAll(arrivals, describing, allowance), PATIENCE_SECONDS)
        .catch(() => arrivals.map(() => allowance));
      const finish = (outcome: (typeof outcomes)[number], place: number) =>
        typeof outcome === "number"
          ? prepareAlone(arrivals[place] as Arrival<Sendable>, describing, outcome, signal)
          : outcome;
      return Promise.all(outcomes.map(finish));
    },

    async describe(picture, region, wanted) {
      const [file, describing] = [await portable(picture), await sendable(wanted)];
      return runOnPicture(signal, (worker, allowance) => worker.describeQuery(file, region, describing, allowance));
    },

    async list(data) {
      const archive = data as Blob;
      // Firefox never delivers a slice from the middle of a large Blob that is still arriving from another thread.
      if (navigator.userAgent.includes("Firefox")) await archive.stream().pipeTo(new WritableStream());
      return bulk.run((worker) => worker.listArchive(archive));
    },
  };
}

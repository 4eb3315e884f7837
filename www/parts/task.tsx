// Calls to the scripting API as views need them: with progress, cancel, and a failed state.
import { computed, signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { JobOptions, Progress } from "../api/types.ts";
import { activity } from "../shell/activity.ts";
import { status } from "../shell/state.ts";
import { messageOf } from "../workers/protocol.ts";
import { count } from "./format.ts";

type Work<T> = (options: Required<JobOptions>) => Promise<T>;

export interface Task<T> {
  /** The latest answer. It stays while the next is worked out. */
  value?: T;
  error?: string;
  progress?: Progress;
  running: boolean;
  run(): void;
  cancel(): void;
}

/** Changes with every change to the collection. */
export const revision = computed(() => status.value?.revision);
export const settings = computed(() => status.value?.settings as NonNullable<typeof status.value>["settings"]);
const isImporting = computed(() => activity.value !== undefined);
let lastCalmRevision: number | undefined;

/** Like `revision`, but holds still during an import, for work that is too dear to repeat for every batch. */
export const calmRevision = computed(() => {
  if (!isImporting.value) lastCalmRevision = revision.value;
  return lastCalmRevision;
});

type TaskState<T> = Omit<Task<T>, "run" | "cancel">;

/** Runs one piece of work at a time. Starting another cancels the earlier one. */
export class Runner<T> {
  readonly state;
  private controller?: AbortController;

  constructor(running = false) {
    this.state = signal<TaskState<T>>({ running });
  }

  /** Never rejects: a failure goes into `state`. */
  async run(work: Work<T>): Promise<void> {
    this.abort();
    this.controller = new AbortController();
    const job = this.controller.signal;
    const update = (change: Partial<TaskState<T>>) => {
      if (!job.aborted) this.state.value = { ...this.state.peek(), ...change };
    };
    update({ running: true, error: undefined, progress: undefined });
    try {
      update({ value: await work({ signal: job, onProgress: (progress) => update({ progress }) }), running: false });
    } catch (error) {
      update({ value: undefined, error: messageOf(error), running: false });
    }
  }

  abort(): void {
    this.controller?.abort();
  }

  cancel(error?: string): void {
    this.abort();
    this.state.value = { running: false, error };
  }
}

/** Runs `work` whenever `inputs` change or, without any, when `run` is called. It ends with its view. */
export function useTask<T>(work: Work<T>, inputs?: unknown[]): Task<T> {
  const [runner] = useState(() => new Runner<T>(inputs !== undefined));
  const run = () => void runner.run(work);
  useLayoutEffect(() => inputs && run(), inputs ?? []);
  useEffect(() => () => runner.abort(), []);
  return { ...runner.state.value, run, cancel: () => runner.cancel(inputs && "Cancelled.") };
}

/** The working and failed states of a task. Quick work shows nothing, thanks to a delay in the style sheet. */
export function Working({ task, label = "Working" }: { task: Task<unknown>; label?: string }) {
  const { error, running, progress } = task;
  if (error) {
    return (
      <div class="banner failed" role="alert">
        <span>{error}</span>
        <button type="button" onClick={task.run}>
          Try again
        </button>
      </div>
    );
  }
  if (!running || (task.value !== undefined && !progress)) return null;
  const isCounted = progress && progress.total > 1;
  return (
    <div class="banner working">
      <span>{progress?.stage ?? label}</span>
      <progress
        aria-label={label}
        max={isCounted ? progress.total : undefined}
        value={isCounted ? progress.done : undefined}
      />
      {isCounted && (
        <span class="numbers">
          {count(progress.done)} of {count(progress.total)}
        </span>
      )}
      <button type="button" onClick={task.cancel}>
        Cancel
      </button>
    </div>
  );
}

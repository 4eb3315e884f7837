// Calls to the scripting API as views need them: with progress, cancel, and a failed state.
import { computed } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { JobOptions, Progress } from "../api/types.ts";
import { activity } from "../shell/importing.tsx";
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

/** Runs `work` whenever `inputs` change or, without any, when `run` is called. Earlier work is cancelled. */
export function useTask<T>(work: Work<T>, inputs?: unknown[]): Task<T> {
  const [state, setState] = useState<Omit<Task<T>, "run" | "cancel">>({ running: inputs !== undefined });
  const current = useRef<AbortController>(undefined);
  const run = () => {
    current.current?.abort();
    current.current = new AbortController();
    const { signal } = current.current;
    const update = (change: Partial<typeof state>) =>
      signal.aborted || setState((earlier) => ({ ...earlier, ...change }));
    update({ running: true, error: undefined, progress: undefined });
    work({ signal, onProgress: (progress) => update({ progress }) }).then(
      (value) => update({ value, running: false }),
      (error) => update({ value: undefined, error: messageOf(error), running: false }),
    );
  };
  const cancel = () => {
    current.current?.abort();
    setState({ running: false, error: inputs && "Cancelled." });
  };
  useLayoutEffect(() => inputs && run(), inputs ?? []);
  useEffect(() => () => current.current?.abort(), []);
  return { ...state, run, cancel };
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

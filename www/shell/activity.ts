// Imports, restores and backups: one at a time, with their progress on show.
import { signal } from "@preact/signals";
import type { JobOptions, Progress } from "../api/types.ts";

export interface Activity {
  progress: Progress;
  /** When the present stage began. */
  since: number;
  cancel(): void;
}

export const activity = signal<Activity | undefined>(undefined);
let queue: Promise<unknown> = Promise.resolve();

/** Runs `work` after any earlier import, with its progress and a way to cancel it on show. */
export function watched<T>(stage: string, work: (options: Required<JobOptions>) => Promise<T>): Promise<T> {
  const result = queue.then(async () => {
    const controller = new AbortController();
    const cancel = () => controller.abort();
    const onProgress = (progress: Progress) => {
      const since = activity.value?.progress.stage === progress.stage ? activity.value.since : performance.now();
      activity.value = { progress, since, cancel };
    };
    onProgress({ stage, done: 0, total: 0 });
    try {
      return await work({ signal: controller.signal, onProgress });
    } finally {
      activity.value = undefined;
    }
  });
  queue = result.catch(() => {});
  return result;
}

// Bringing pictures in: where they go, whether they may be kept, whether they fit, and how it is going.
import { signal } from "@preact/signals";
import { pathOf } from "../api/collection.ts";
import { breathe } from "../api/connection.ts";
import { lookalike } from "../api/lookalike.ts";
import type { Addition, AddResult, Collection, JobOptions, Progress } from "../api/types.ts";
import { choose } from "../parts/dialogs.tsx";
import { bytes } from "../parts/format.ts";
import { messageOf } from "../workers/protocol.ts";
import { go } from "./route.ts";
import {
  canStore,
  collection,
  freeName,
  isFromDisk,
  LAB,
  preference,
  SAMPLE,
  show,
  switchTo,
  trouble,
} from "./state.ts";

export interface Activity {
  progress: Progress;
  /** When the present stage began. */
  since: number;
  cancel(): void;
}

export const activity = signal<Activity | undefined>(undefined);
export const lastImport = signal<(AddResult & { stopped?: string }) | undefined>(undefined);

/** Files that came from the clipboard. */
export const pasted = new WeakSet<Blob>();

/** A picture's working copy and descriptors, beside its original. */
const BYTES_PER_PICTURE = 70_000;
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

/** Whether the user's own pictures may be written to disk. Throws an `AbortError` if the user cancels. */
export async function mayKeep(): Promise<boolean> {
  if (!canStore.value || trouble.value) return false;
  if (!isFromDisk || preference("keep")) return true;
  const answer = await choose(
    "Keep your pictures in this browser?",
    <>
      <p>
        This page was opened from a file. In Chrome and Edge, any other page that is opened from a file on this computer
        can read what it keeps. In Firefox, what it keeps is tied to where this file lies.
      </p>
      <p>
        For a private library, open Lookalike from its web address and install it as an app. That works offline too.
      </p>
    </>,
    { visit: "Only for this visit", keep: "Keep them here" },
  );
  if (answer === "keep") preference("keep", "yes");
  return answer === "keep";
}

/** The collection on show, unless that is the sample or may not keep the pictures. */
async function destination(): Promise<Collection> {
  const current = collection.value;
  const own = current && ![SAMPLE, LAB].includes(current.status.name) ? current : undefined;
  if (own?.status.temporary) return own;
  if (!(await mayKeep())) return switchTo(freeName("This visit"), true);
  lookalike.requestPersistence();
  return own ?? switchTo(freeName("My pictures"));
}

async function wantsOriginals(target: Collection, additions: Addition[]): Promise<boolean> {
  const { available, usage, quota } = await lookalike.storage().catch(() => ({ available: false, usage: 0, quota: 0 }));
  if (!available || target.status.temporary) return true;
  const weights = new Map<string, number>();
  for (const [place, addition] of additions.entries()) {
    // Asking for a file's size makes the page wait for the disk.
    if (place % 100 === 0) await breathe();
    const { size, type } = addition instanceof Blob ? addition : addition.file;
    if (!type.startsWith("video/"))
      weights.set(`${pathOf(addition)} ${size}`, size + Math.min(size, BYTES_PER_PICTURE));
  }
  const needed = () => [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  const room = Math.max(0, quota - usage);
  if (needed() > room) for (const { path, size } of await target.images()) weights.delete(`${path} ${size}`);
  if (needed() <= room) return true;
  const answer = await choose(
    "These pictures may not fit",
    <p>
      They need about {bytes(needed())}, and this browser offers {bytes(room)}. Lookalike can keep only a small working
      copy of each, about {bytes(Math.min(needed(), weights.size * BYTES_PER_PICTURE))} in all. Searches and duplicates
      come out the same, but the full-size view and backups will lack the originals. Your own files are never touched.
    </p>,
    { originals: "Try with originals", copies: "Keep working copies only" },
  );
  return answer === "originals";
}

async function add(
  target: Collection,
  additions: Addition[],
  options: JobOptions & { originals?: boolean },
): Promise<void> {
  lastImport.value = undefined;
  try {
    const result = await target.add(additions, options);
    lastImport.value = result;
    const restored = result.restored.at(-1);
    if (restored) show(await lookalike.open(restored));
  } catch (error) {
    const { result, name } = error as Error & { result?: AddResult };
    if (!result) throw error;
    lastImport.value = {
      ...result,
      stopped: name === "AbortError" ? "Cancelled. Add the same files again to go on." : messageOf(error),
    };
  }
}

const notingPastes = (one: Addition): Addition =>
  one instanceof Blob && pasted.has(one) ? { file: one, path: one.name, unfiled: true } : one;

export async function importPictures(
  find: (options: Required<JobOptions>) => Addition[] | Promise<Addition[]>,
): Promise<void> {
  await watched("Looking through the files", async (options) => {
    const additions = (await find(options)).map(notingPastes);
    if (additions.length === 0) throw new Error("There are no files in that.");
    const target = await destination();
    if (target.status.count === 0) go({ view: "pictures" });
    await add(target, additions, { ...options, originals: await wantsOriginals(target, additions) });
  });
}

/** Shows the built-in sample in the collection `name`, drawing it unless it is all there. */
export function loadSample(name = SAMPLE, temporary = false): Promise<Collection> {
  return watched("Drawing the sample", async (options) => {
    const [target, files] = await Promise.all([
      switchTo(name, temporary || Boolean(trouble.value)),
      lookalike.sample(options),
    ]);
    await target.add(files, options);
    return target;
  });
}

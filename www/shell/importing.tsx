// Bringing pictures in: where they go, whether they may be kept, whether they fit, and how it is going.

import { breathe } from "../api/assets.ts";
import { pathOf } from "../api/collection.ts";
import { lookalike } from "../api/lookalike.ts";
import type { Addition, AddOptions, AddResult, Collection, JobOptions } from "../api/types.ts";
import { choose } from "../parts/dialogs.tsx";
import { bytes, plural } from "../parts/format.ts";
import { messageOf } from "../workers/protocol.ts";
import { activity, watched } from "./activity.ts";
import { type Folder, rememberFolders } from "./folders.ts";
import { announce, askWhereabouts, together } from "./import-report.tsx";
import { howToKeep, unlock } from "./keeping.tsx";
import { notify } from "./notices.ts";
import { noteOffer, recall, remember } from "./preferences.ts";
import { go } from "./route.ts";
import { collection, collections, isBuiltIn, isFromDisk, locked, reopen, SAMPLE, show, trouble } from "./state.ts";

const [OWN, VISIT] = ["My pictures", "This visit"];

/** Files that came from the clipboard. */
export const pasted = new WeakSet<Blob>();

/** The collection that each file was last added to. */
export const imported = new WeakMap<Blob, Collection>();

/** A picture's working copy and descriptors, beside its original. */
const BYTES_PER_PICTURE = 70_000;

export const fileOf = (addition: Addition) => (addition instanceof Blob ? addition : addition.file);

/** Takes note of how the user chose to keep `target`. */
function noteChoice(target: Collection): Collection {
  const { name, temporary, sealed } = target.status;
  if (!temporary) lookalike.requestPersistence();
  if (!temporary && !sealed && isFromDisk) noteOffer(name);
  return target;
}

/** The collection for pictures that were dropped on the one called `aimed`. The built-in ones take none. */
async function destination(aimed: string | undefined): Promise<Collection> {
  const named = (name: string) => collections.value.find((other) => other.name === name)?.name;
  const name = aimed !== undefined && !isBuiltIn(aimed) ? aimed : (named(OWN) ?? named(VISIT));
  if (name === undefined) {
    const access = await howToKeep();
    return noteChoice(await lookalike.open(access.temporary ? VISIT : OWN, access));
  }
  const existing = await unlock(name);
  const { temporary, sealed, count: pictures } = existing.status;
  if (temporary || sealed || pictures > 0) return existing;
  const access = await howToKeep();
  if (access.passphrase) await existing.seal(access.passphrase);
  if (!access.temporary) return noteChoice(existing);
  // The user named this collection for these pictures, so it gives way to a temporary one of the same name.
  if (existing === collection.value) show(undefined);
  await lookalike.delete(name);
  return lookalike.open(name, access);
}

async function restore(backup: Blob, job: JobOptions): Promise<void> {
  const restored = noteChoice(await lookalike.restore(backup, undefined, { ...job, ...(await howToKeep()) }));
  show(restored);
  go({ view: "pictures" });
  notify({ text: `Restored “${restored.status.name}”. It has ${plural(restored.status.count, "picture")}.` });
}

export const restoreBackup = (backup: Blob) => watched("Checking the backup", (job) => restore(backup, job));

async function wantsOriginals(target: Collection, additions: Addition[]): Promise<boolean> {
  const { usage, quota } = await lookalike.storage().catch(() => ({ usage: 0, quota: 0 }));
  if (quota === 0 || target.status.temporary) return true;
  const weights = new Map<string, number>();
  for (const [place, addition] of additions.entries()) {
    // Asking for a file's size makes the page wait for the disk.
    if (place % 100 === 0) await breathe();
    const { size, type } = fileOf(addition);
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

async function add(target: Collection, additions: Addition[], options: AddOptions): Promise<void> {
  try {
    let result = await target.add(additions, options);
    const unsure = result.changes.unsure.length > 0 && (await askWhereabouts(target, result.changes.unsure));
    if (unsure) result = together(result, await target.add(additions, { ...options, unsure }));
    for (const one of additions) imported.set(fileOf(one), target);
    const restored = result.restored.at(-1);
    if (restored && target === collection.value) show(await reopen(restored), restored);
    announce(target, result);
  } catch (error) {
    const { result, name } = error as Error & { result?: AddResult };
    if (!result) throw error;
    if (name === "AbortError") return announce(target, result, "Cancelled. Add the same files again to go on.");
    const run = () => watched("Importing", (job) => add(target, additions, { ...job, originals: false }));
    const couldFit = name === "QuotaExceededError" && options.originals;
    announce(target, result, messageOf(error), couldFit ? { label: "Keep working copies only", run } : undefined);
  }
}

const notingPastes = (one: Addition): Addition =>
  one instanceof Blob && pasted.has(one) ? { file: one, path: one.name, unfiled: true } : one;

export async function importPictures(
  find: (options: Required<JobOptions>) => Addition[] | Promise<Addition[]>,
  folders?: Promise<Folder[]>,
): Promise<void> {
  // An earlier import may keep this one waiting while the user goes on to another collection.
  const [aimed, lockedName] = [collection.value, locked.value];
  await watched("Looking through the files", async (options) => {
    const additions = (await find(options)).map(notingPastes);
    if (additions.length === 0) throw new Error("There are no files in that.");
    // A backup becomes a collection of its own, unless the one that it is dropped on says how to keep it.
    const { name = lockedName, count: pictures, temporary, sealed } = aimed?.status ?? {};
    const takesBackup = name !== undefined && !isBuiltIn(name) && (pictures === 0 || temporary || sealed);
    const first = fileOf(additions[0] as Addition);
    if (additions.length === 1 && !takesBackup && (await lookalike.isBackup(first))) return restore(first, options);
    const isWatching = collection.value === aimed;
    const target = await destination(name);
    if (isWatching && target !== collection.value) show(target);
    if (isWatching && target.status.count === 0) go({ view: "pictures" });
    await add(target, additions, { ...options, originals: await wantsOriginals(target, additions) });
    if (folders) await rememberFolders(target, await folders);
  });
}

/** Shows the built-in sample in the collection `name`, drawing it unless it is all there. */
export function loadSample(name = SAMPLE): Promise<Collection> {
  return watched("Drawing the sample", async (options) => {
    const files = await lookalike.sample(options);
    const target = await lookalike.open(name, { temporary: Boolean(trouble.value) });
    show(target);
    await addSample(target, files, options);
    return target;
  });
}

async function addSample(target: Collection, files: File[], options: JobOptions): Promise<void> {
  if (!target.status.temporary) remember("drawing", "yes");
  await target.add(files, options);
  if (!target.status.temporary) remember("drawing", undefined);
}

/** Completes the sample, if it is on show and its import was interrupted. */
export async function finishSample(): Promise<void> {
  const target = collection.value;
  if (target?.status.name !== SAMPLE || !recall("drawing") || activity.value) return;
  await watched("Drawing the sample", async (options) => addSample(target, await lookalike.sample(options), options));
}

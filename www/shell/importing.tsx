// Bringing pictures in: where they go, whether they may be kept, whether they fit, and how it is going.
import { pathOf } from "../api/collection.ts";
import { breathe } from "../api/connection.ts";
import { lookalike } from "../api/lookalike.ts";
import type { Addition, AddOptions, AddResult, Collection, JobOptions } from "../api/types.ts";
import { Table } from "../exhibits/Table.tsx";
import { choose, inform } from "../parts/dialogs.tsx";
import { bytes, count, plural } from "../parts/format.ts";
import { messageOf } from "../workers/protocol.ts";
import { watched } from "./activity.ts";
import { notify } from "./notices.ts";
import { go } from "./route.ts";
import {
  canStore,
  collection,
  collections,
  isFromDisk,
  LAB,
  preference,
  SAMPLE,
  show,
  switchTo,
  trouble,
} from "./state.ts";

const [OWN, VISIT] = ["My pictures", "This visit"];

/** Files that came from the clipboard. */
export const pasted = new WeakSet<Blob>();

/** The collection that each file was last added to. */
export const imported = new WeakMap<Blob, Collection>();

/** A picture's working copy and descriptors, beside its original. */
const BYTES_PER_PICTURE = 70_000;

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

const isBuiltIn = ({ status }: Collection) => [SAMPLE, LAB].includes(status.name);

/** The collection for pictures that were dropped on `aimed`. The built-in ones take none. */
async function destination(aimed: Collection | undefined): Promise<Collection> {
  const named = (name: string) => collections.value.find((other) => other.name === name)?.name;
  const name = aimed && !isBuiltIn(aimed) ? aimed.status.name : (named(OWN) ?? named(VISIT));
  const existing = name === undefined ? undefined : await lookalike.open(name, { create: false });
  // Where a collection has pictures, the user has already chosen how they are kept.
  if (existing && (existing.status.temporary || existing.status.count > 0)) return existing;
  if (await mayKeep()) {
    lookalike.requestPersistence();
    return existing ?? lookalike.open(OWN);
  }
  if (!existing) return lookalike.open(VISIT, { temporary: true });
  // The user named this collection for these pictures, so it gives way to a temporary one of the same name.
  if (existing === collection.value) show(undefined);
  await lookalike.delete(existing.status.name);
  return lookalike.open(existing.status.name, { temporary: true });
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

function announce(target: Collection, { added, skipped, restored }: AddResult, stopped = ""): void {
  const place = target === collection.value ? "" : ` to “${target.status.name}”`;
  const done =
    restored.length > 0 ? `Restored “${restored.join("”, “")}”` : `Added ${plural(added, "picture")}${place}`;
  const rows = skipped.map(({ path, reason }) => [path, reason]);
  const open = () =>
    inform("Skipped files", <Table title="Files and reasons" columns={["File", "Reason"]} rows={rows} />);
  const details = rows.length > 0 ? { label: `${count(rows.length)} skipped: see why`, open } : undefined;
  notify({ text: `${done}. ${stopped}`.trim(), details, isError: Boolean(stopped) });
}

async function add(target: Collection, additions: Addition[], options: AddOptions): Promise<void> {
  try {
    const result = await target.add(additions, options);
    for (const one of additions) imported.set(one instanceof Blob ? one : one.file, target);
    const restored = result.restored.at(-1);
    if (restored && target === collection.value) show(await lookalike.open(restored));
    announce(target, result);
  } catch (error) {
    const { result, name } = error as Error & { result?: AddResult };
    if (!result) throw error;
    announce(
      target,
      result,
      name === "AbortError" ? "Cancelled. Add the same files again to go on." : messageOf(error),
    );
  }
}

const notingPastes = (one: Addition): Addition =>
  one instanceof Blob && pasted.has(one) ? { file: one, path: one.name, unfiled: true } : one;

export async function importPictures(
  find: (options: Required<JobOptions>) => Addition[] | Promise<Addition[]>,
): Promise<void> {
  // An earlier import may keep this one waiting while the user goes on to another collection.
  const aimed = collection.value;
  await watched("Looking through the files", async (options) => {
    const additions = (await find(options)).map(notingPastes);
    if (additions.length === 0) throw new Error("There are no files in that.");
    const isWatching = collection.value === aimed;
    const target = await destination(aimed);
    if (isWatching && target !== collection.value) show(target);
    if (isWatching && target.status.count === 0) go({ view: "pictures" });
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

// Turning a backup into a collection, whole or not at all.
import { type Job, namedError, nameOf } from "../workers/protocol.ts";
import { checkBackup, fillFromBackup } from "./backups.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Library } from "./library.ts";

export interface Destination {
  /** An empty or missing collection. Without a name, a new one is called after the backup. */
  name: string | undefined;
  temporary: boolean;
}

export async function restore(
  catalogue: Catalogue,
  job: Job,
  archive: Blob,
  { name, temporary }: Destination,
): Promise<Library> {
  const exists = (await catalogue.list()).some((collection) => collection.name === name);
  const empty = name !== undefined && exists ? await catalogue.open(name, false) : undefined;
  await empty?.refresh();
  if (empty?.core.count())
    throw new Error(`The collection “${name}” already has pictures. Restore under another name.`);
  const backup = await checkBackup(archive, job);
  const wanted = name ?? (backup.manifest.name.trim().slice(0, 180) || "Restored");
  // If the tab dies half-way, this name says what the collection is.
  const library =
    empty ?? (await catalogue.open(await catalogue.freeName(`${wanted.slice(0, 180)} (incomplete)`), temporary));
  const { settings } = library.head;
  try {
    await library.background.yieldTo(() => fillFromBackup(library, backup, job));
  } catch (error) {
    if (empty) {
      await empty.edit([...empty.core.order()].map((id) => [id, { edit: "remove", time: 0 }]));
      await empty.change(() => ({ settings }));
    } else await catalogue.delete(library.name);
    const isFull = nameOf(error) === "QuotaExceededError";
    throw isFull
      ? namedError("QuotaExceededError", "The backup does not fit in the browser's storage. Nothing was changed.")
      : error;
  }
  if (!empty) await catalogue.rename(library.name, await catalogue.freeName(wanted));
  return library;
}

// The little that the page itself remembers. It never names a collection that is not stored.
import type { CollectionInfo } from "../api/types.ts";

/** The collection last on show, and whether the stored sample is unfinished. */
type Preference = "collection" | "drawing" | List;
/** The collections that sealing was offered for, and those whose folders are remembered. */
type List = "offered" | "folders";

const PREFIX = "lookalike/";

/** A browser that refuses storage throws on every use, and then nothing is remembered. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export const recall = (name: Preference) => withStorage((storage) => storage.getItem(PREFIX + name));

export function remember(name: Preference, value: string | undefined): void {
  withStorage((storage) => (value ? storage.setItem(PREFIX + name, value) : storage.removeItem(PREFIX + name)));
}

export const listed = (list: List): string[] => withStorage(() => JSON.parse(recall(list) ?? "[]")) ?? [];
export const setListed = (list: List, names: string[]) =>
  remember(list, names.length > 0 ? JSON.stringify([...new Set(names)]) : undefined);

export const offeredSealing = () => listed("offered");
export const noteOffer = (name: string) => setListed("offered", [...offeredSealing(), name]);

export function forgetAllBut(collections: CollectionInfo[]): void {
  const isStored = (wanted: unknown) => collections.some(({ name, temporary }) => name === wanted && !temporary);
  if (!isStored(recall("collection"))) remember("collection", undefined);
  setListed("offered", offeredSealing().filter(isStored));
}

export function forgetEverything(): void {
  withStorage((storage) => {
    for (const key of Object.keys(storage)) if (key.startsWith(PREFIX)) storage.removeItem(key);
  });
}

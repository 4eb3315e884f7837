// The little that the page itself remembers. It never names a collection that is not stored.
import type { CollectionInfo } from "../api/types.ts";

/** The collection last on show, those that sealing was offered for, and whether the stored sample is unfinished. */
type Preference = "collection" | "offered" | "drawing";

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

export const offeredSealing = (): string[] => withStorage(() => JSON.parse(recall("offered") ?? "[]")) ?? [];
const setOffered = (names: string[]) => remember("offered", names.length > 0 ? JSON.stringify(names) : undefined);
export const noteOffer = (name: string) => setOffered([...new Set([...offeredSealing(), name])]);

export function forgetAllBut(collections: CollectionInfo[]): void {
  const isStored = (wanted: unknown) => collections.some(({ name, temporary }) => name === wanted && !temporary);
  if (!isStored(recall("collection"))) remember("collection", undefined);
  setOffered(offeredSealing().filter(isStored));
}

export function forgetEverything(): void {
  withStorage((storage) => {
    for (const key of Object.keys(storage)) if (key.startsWith(PREFIX)) storage.removeItem(key);
  });
}

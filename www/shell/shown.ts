import { signal } from "@preact/signals";
import type { Collection } from "../api/types.ts";

/** The collection on show. Only `show` changes it. */
export const collection = signal<Collection | undefined>(undefined);

// What the page showed at each entry of the browser's history.
//
// The history is written to disk in the open, so it holds only a random key. The rest is kept in the collection.
import { signal } from "@preact/signals";
import type { Collection, Example, Filter, Id, Method, Region } from "../api/types.ts";

export const VIEWS = [
  "pictures",
  "search",
  "categories",
  "overview",
  "duplicates",
  "clusters",
  "learn",
  "methods",
  "evaluate",
  "papers",
  "course",
  "storage",
] as const;
export type View = (typeof VIEWS)[number];

export interface Route extends Omit<Filter, "sort"> {
  view: View;
  like?: Example[];
  unlike?: Example[];
  /** How many examples were pictures from outside, which do not outlast the page. */
  notKept?: number;
  /** The overview's group that is open. */
  group?: number;
  lesson?: "kmeans" | "lbg" | "why" | "match";
  /** The two pictures of "why this result". */
  pair?: [Id | Blob, Id | Blob];
  /** The part of the pair's first picture that was searched with. */
  region?: Region;
  /** How the search that is explained ranked. */
  ranking?: { method: Method; confirm?: boolean };
}

export interface Visit {
  key: string;
  of: Collection | undefined;
  route: Route;
  /** What the view keeps besides, such as its scroll position. */
  memory: Record<string, unknown>;
}

/** Scrolling changes a visit many times a second. */
const PAUSE_MILLISECONDS = 100;

const withoutCollection = new Map<string, Visit>();
const byCollection = new WeakMap<Collection, Map<string, Visit>>();

/** The visits to a collection by key, the latest last. */
export function visitsTo(collection: Collection | undefined): Map<string, Visit> {
  if (collection && !byCollection.has(collection)) byCollection.set(collection, new Map());
  return (collection && byCollection.get(collection)) ?? withoutCollection;
}

const isStored = (example: Example): boolean =>
  typeof example === "number" || (!(example instanceof Blob) && isStored(example.picture));

function withoutOutsidePictures({ like = [], unlike = [], pair, region, notKept = 0, ...rest }: Route): Route {
  const outside = [...like, ...unlike].filter((example) => !isStored(example)).length;
  return {
    ...rest,
    ...(like.length > 0 && { like: like.filter(isStored), unlike: unlike.filter(isStored) }),
    ...(pair?.every(isStored) && { pair, region }),
    notKept: notKept + outside || undefined,
  };
}

const unsaved = new Set<Visit>();
let isSaving = false;

async function saveAll(): Promise<void> {
  const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  const store = ({ key, of, route, memory }: Visit) =>
    of?.keepVisit(key, JSON.stringify({ route: withoutOutsidePictures(route), memory }));
  while (unsaved.size > 0) {
    const visits = [...unsaved];
    unsaved.clear();
    // If the collection is closed or its storage fails, the user's own next action says so.
    await Promise.allSettled([...visits.map(store), pause()]);
  }
  isSaving = false;
}

export function save(visit: Visit): void {
  const visits = visitsTo(visit.of);
  visits.delete(visit.key);
  visits.set(visit.key, visit);
  unsaved.add(visit);
  if (!isSaving) queueMicrotask(saveAll);
  isSaving = true;
}

/** The collection whose stored visits were read last. */
export const recalled = signal<Collection | undefined>(undefined);

/** Reads the visits that an earlier page stored. This page's own are newer. */
export async function recallVisits(of: Collection): Promise<void> {
  // Without them, each view starts afresh.
  const texts = await of.visits().catch(() => []);
  const stored = texts.map(([key, text]): [string, Visit] => [key, { ...JSON.parse(text), key, of }]);
  byCollection.set(of, new Map([...stored, ...visitsTo(of)]));
  recalled.value = of;
}

// Which view is on show. Each step is an entry in the browser's history, so Back works.
import { computed, signal } from "@preact/signals";
import type { Collection, Example, Id, Method, Region } from "../api/types.ts";
import { closeDialogs } from "../parts/dialogs.tsx";
import { collection } from "./state.ts";

export const VIEWS = [
  "pictures",
  "search",
  "categories",
  "overview",
  "duplicates",
  "clusters",
  "learn",
  "evaluate",
  "papers",
  "storage",
] as const;
export type View = (typeof VIEWS)[number];

export const MOST_EXAMPLES = 50;

export interface Route {
  view: View;
  like?: Example[];
  unlike?: Example[];
  category?: string;
  lesson?: "kmeans" | "lbg" | "why" | "match";
  /** The two pictures of "why this result". */
  pair?: [Id | Blob, Id | Blob];
  /** The part of the pair's first picture that was searched with. */
  region?: Region;
  /** How the search that is explained ranked. */
  ranking?: { method: Method; confirm?: boolean };
}

// Routes stay in memory: the history is written to disk, and a query may be a private picture.
const visited = new Map<string, { route: Route; of: Collection | undefined }>();
const key = signal<string>(history.state ?? "");
const hash = signal(location.hash);

export const route = computed((): Route => {
  const visit = visited.get(key.value);
  const view = VIEWS.find((name) => `#${name}` === hash.value) ?? "pictures";
  return visit && visit.of === collection.value ? visit.route : { view };
});

function follow(): void {
  hash.value = location.hash;
  key.value = history.state ?? "";
}
addEventListener("popstate", () => {
  closeDialogs();
  follow();
});

/** The routes that only adjust the one before, where the page keeps its scroll position. */
export const refinements = new WeakSet<Route>();

export function go(next: Route): void {
  const name = `${performance.timeOrigin}/${visited.size}`;
  visited.set(name, { route: next, of: collection.value });
  history.pushState(name, "", `#${next.view}`);
  follow();
}

export function refine(change: Partial<Route>): void {
  const next = { ...route.value, ...change };
  refinements.add(next);
  go(next);
}

export const searchWith = (...like: Example[]) => go({ view: "search", like });

// Which view is on show. Each step is an entry in the browser's history, so Back and a reload return to it.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Example } from "../api/types.ts";
import { closeDialogs } from "../parts/dialogs.tsx";
import { collection } from "./shown.ts";
import { type Route, recalled, recallVisits, save, VIEWS, type Visit, visitsTo } from "./visits.ts";

export { type Route, VIEWS, type View } from "./visits.ts";

export const MOST_EXAMPLES = 50;

/** An entry of the history. One that is a `cover` only stands for a dialog that fills the screen. */
interface Entry {
  key: string;
  isCover?: boolean;
}

const newKey = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

function currentEntry(): Entry {
  if (!history.state?.key) history.replaceState({ key: newKey() }, "");
  return history.state;
}

const key = signal(currentEntry().key);
const hash = signal(location.hash);
const amendments = signal(0);

/** Whether it is known where the user was in the collection on show. */
export const isRecalled = computed(() => recalled.value === collection.value);
effect(() => void (collection.value && !isRecalled.value && recallVisits(collection.value)));

export const visit = computed((): Visit => {
  const view = VIEWS.find((name) => `#${name}` === hash.value) ?? "pictures";
  recalled.value;
  const known = visitsTo(collection.value).get(key.value);
  return known ?? { key: key.value, of: collection.value, route: { view }, memory: {} };
});

export const route = computed(() => {
  amendments.value;
  return visit.value.route;
});

function follow(): void {
  batch(() => {
    hash.value = location.hash;
    key.value = currentEntry().key;
  });
}

/** Closes the dialog that the latest cover stands for. */
let uncover: (() => void) | undefined;
/** What waits for the browser to leave a cover's entry, which takes it a moment. */
let afterLeaving: (() => void)[] | undefined;

addEventListener("popstate", () => {
  const waiting = afterLeaving ?? [];
  afterLeaving = undefined;
  if (currentEntry().key === key.value) uncover?.();
  else closeDialogs();
  follow();
  for (const step of waiting) step();
});

/** Makes Back call `close`. Gives the function to call when the dialog has closed, in whatever way. */
export function cover(close: () => void): () => void {
  if (afterLeaving) {
    let leave = () => {};
    afterLeaving.push(() => (leave = cover(close)));
    return () => leave();
  }
  if (!currentEntry().isCover) history.pushState({ key: key.value, isCover: true }, "");
  const beneath = uncover;
  uncover = () => {
    close();
    beneath?.();
  };
  return () => {
    uncover = beneath;
    if (beneath || !currentEntry().isCover || afterLeaving) return;
    afterLeaving = [];
    history.back();
  };
}

/** Whether the user has gone anywhere since the page loaded. */
export let hasMoved = false;

export function go(next: Route, memory: Visit["memory"] = {}): void {
  if (afterLeaving) return void afterLeaving.push(() => go(next, memory));
  const entry = { key: newKey() };
  save({ ...entry, of: collection.value, route: next, memory });
  history[currentEntry().isCover ? "replaceState" : "pushState"](entry, "", `#${next.view}`);
  hasMoved = true;
  follow();
}

/** A step that only adjusts the one before, so the page keeps its scroll position. */
export const refine = (change: Partial<Route>) =>
  go({ ...route.value, notKept: undefined, ...change }, { ...visit.value.memory });

/** Changes the route without a step in the history, as typing does. */
export function amend(change: Partial<Route>): void {
  visit.value.route = { ...route.value, ...change };
  save(visit.value);
  amendments.value++;
}

export const searchWith = (...like: Example[]) => go({ view: "search", like });

// What all views share: the collection on show, and what the user chose earlier.
import { batch, computed, signal } from "@preact/signals";
import { lookalike } from "../api/lookalike.ts";
import type { Collection, CollectionInfo, JobOptions, MethodInfo, OwnMethod, Status } from "../api/types.ts";
import { infoOf } from "../parts/own-methods.ts";
import { isNamed, messageOf } from "../workers/protocol.ts";
import { forgetFoldersOfAllBut } from "./folders.ts";
import { notify } from "./notices.ts";
import { forgetAllBut, recall, remember } from "./preferences.ts";
import { collection } from "./shown.ts";

export const SAMPLE = "Sample";
export const LAB = "Lab";
export const isFromDisk = location.protocol === "file:";

export const status = signal<Status | undefined>(undefined);
/** The sealed collection that is chosen, while it waits for its passphrase. */
export const locked = signal<string | undefined>(undefined);
export const collections = signal<CollectionInfo[]>([]);
const builtInMethods = signal<MethodInfo[]>([]);
// Every report of progress brings a new list, which is mostly the same.
const ownMethodsText = computed(() => JSON.stringify(status.value?.methods ?? []));
export const ownMethods = computed((): OwnMethod[] => JSON.parse(ownMethodsText.value));
export const methods = computed(() => [...builtInMethods.value, ...ownMethods.value.map(infoOf)]);
export const canStore = signal(true);
/** Why the stored collections cannot be shown, if so. */
export const trouble = signal<string | undefined>(undefined);

export { collection };

/** Runs something that the user asked for, and shows its failure. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if ((error as Error).name !== "AbortError") notify({ text: messageOf(error), isError: true });
  }
}

/** The name of the collection that this page carries, if it is a course file. */
let course: string | undefined;

/** Whether a collection's pictures came with the page. It takes none of the user's, and needs no sealing. */
export const isBuiltIn = (name: string) => [SAMPLE, LAB, course].includes(name);

/** The collections that this page has opened, so that it asks for a passphrase only once. */
const opened = new Set<Collection>();

/** Opens a collection that exists. Gives nothing if that needs a passphrase. */
export async function reopen(name: string, passphrase?: string): Promise<Collection | undefined> {
  const known = [...opened].find(({ status }) => status.name === name && status.sealed && !status.closed);
  try {
    const found = known ?? (await lookalike.open(name, { create: false, passphrase }));
    opened.add(found);
    return found;
  } catch (error) {
    if (isNamed(error, "PassphraseNeeded")) return undefined;
    throw error;
  }
}

let unsubscribe: (() => void) | undefined;

function follow(latest: Status): void {
  if (latest.closed) {
    show(undefined);
    notify({ text: latest.closed });
    void refreshCollections();
    return;
  }
  if (!latest.temporary && latest.name !== status.value?.name) remember("collection", latest.name);
  status.value = latest;
}

/** An import stores several times a second, and drawing each step would take a fifth of its time. */
const GROWTH_PAUSE_MILLISECONDS = 400;

/** Follows `followed` at once, except that a run of additions is shown in fewer steps. */
function followCalmly(followed: Collection): () => void {
  let { count } = followed.status;
  let heldBack: number | undefined;
  const catchUp = () => {
    clearTimeout(heldBack);
    heldBack = undefined;
    if (collection.peek() === followed) follow(followed.status);
  };
  return followed.subscribe((latest) => {
    const hasGrown = latest.count > count;
    count = latest.count;
    if (hasGrown) heldBack ??= setTimeout(catchUp, GROWTH_PAUSE_MILLISECONDS);
    else catchUp();
  });
}

export function show(next: Collection | undefined, lockedName?: string): void {
  if (next) opened.add(next);
  unsubscribe?.();
  unsubscribe = next && followCalmly(next);
  batch(() => {
    collection.value = next;
    locked.value = next ? undefined : lockedName;
    status.value = undefined;
    if (next) follow(next.status);
  });
}

export const switchTo = async (name: string) => show(await reopen(name), name);

export function freeName(name: string): string {
  const isTaken = (wanted: string) => collections.value.some((other) => other.name === wanted);
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name} ${number}`;
  return free;
}

/** With nothing on show, this opens the collection last used. It never creates one. */
export async function refreshCollections(): Promise<void> {
  try {
    const all = await lookalike.collections();
    collections.value = all;
    const named = (wanted: unknown) => all.find(({ name }) => name === wanted);
    const wanted = named(locked.value) ?? named(recall("collection")) ?? all[0];
    forgetAllBut(all);
    void attempt(() => forgetFoldersOfAllBut(all));
    if (collection.value) return;
    const found = wanted && (await reopen(wanted.name));
    if (!collection.value) show(found, wanted?.name);
  } catch (error) {
    if ((error as Error).name !== "NoSuchCollection") trouble.value = messageOf(error);
  }
}

export async function start(job: JobOptions): Promise<void> {
  course = await lookalike.course(job);
  if (course !== undefined) await switchTo(course);
  builtInMethods.value = await lookalike.methods();
  lookalike.subscribe(() => void refreshCollections());
  await refreshCollections();
  lookalike.storage().then(
    ({ available }) => {
      canStore.value = available;
    },
    () => {},
  );
}

/** A result may outlive the method of the user's that gave it. */
export const methodInfo = (method: string): MethodInfo =>
  methods.value.find((info) => info.method === method) ?? {
    method,
    title: method,
    summary: "",
    unit: "distance",
    parameters: [],
  };

export const isBuiltInMethod = (method: string) => builtInMethods.value.some((info) => info.method === method);

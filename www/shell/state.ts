// What all views share: the collection on show, and what the user chose earlier.
import { batch, signal } from "@preact/signals";
import { lookalike } from "../api/lookalike.ts";
import type { Collection, CollectionInfo, MethodInfo, Status } from "../api/types.ts";
import { messageOf } from "../workers/protocol.ts";
import { type Notice, notify } from "./notices.ts";
import { collection } from "./shown.ts";

export const SAMPLE = "Sample";
export const LAB = "Lab";
export const isFromDisk = location.protocol === "file:";

export const status = signal<Status | undefined>(undefined);
export const collections = signal<CollectionInfo[]>([]);
export const methods = signal<MethodInfo[]>([]);
export const canStore = signal(true);
/** Why the stored collections cannot be shown, if so. */
export const trouble = signal<string | undefined>(undefined);

export { collection };
export const notice = {
  set value(next: Notice) {
    notify(next);
  },
};

/** Runs something that the user asked for, and shows its failure. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if ((error as Error).name !== "AbortError") notify({ text: messageOf(error), isError: true });
  }
}

type Preference = "collection" | "keep";

/** A browser that refuses storage throws on every use, and then nothing is remembered. */
export function preference(name: Preference, value?: string | null): string | undefined {
  try {
    if (value === null) localStorage.removeItem(`lookalike/${name}`);
    else if (value !== undefined) localStorage.setItem(`lookalike/${name}`, value);
    return localStorage.getItem(`lookalike/${name}`) ?? undefined;
  } catch {
    return undefined;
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
  if (!latest.temporary && latest.name !== status.value?.name) preference("collection", latest.name);
  status.value = latest;
}

export function show(next: Collection | undefined): void {
  unsubscribe?.();
  unsubscribe = next?.subscribe(follow);
  batch(() => {
    collection.value = next;
    status.value = undefined;
    if (next) follow(next.status);
  });
}

export async function switchTo(name: string, temporary = false): Promise<Collection> {
  const opened = await lookalike.open(name, { temporary });
  show(opened);
  return opened;
}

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
    const wanted = all.find(({ name }) => name === preference("collection")) ?? all[0];
    if (collection.value || !wanted) return;
    const opened = await lookalike.open(wanted.name, { create: false });
    if (!collection.value) show(opened);
  } catch (error) {
    if ((error as Error).name !== "NoSuchCollection") trouble.value = messageOf(error);
  }
}

export async function start(): Promise<void> {
  methods.value = await lookalike.methods();
  lookalike.subscribe(() => void refreshCollections());
  await refreshCollections();
  lookalike.storage().then(
    ({ available }) => {
      canStore.value = available;
    },
    () => {},
  );
}

export const methodInfo = (method: string) => methods.value.find((info) => info.method === method) as MethodInfo;

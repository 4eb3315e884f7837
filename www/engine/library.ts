// One open collection: its rows in the store, their image in wasm memory, and keeping the two in step.
import type { Status } from "../api/types.ts";
import { Core, checkedSettings, type Edit, type Id, type Settings, Store } from "../generated/lookalike.js";
import { namedError } from "../workers/protocol.ts";
import { Background } from "./background.ts";
import { Descriptors } from "./descriptors.ts";
import { Indexes } from "./indexes.ts";
import { Lock } from "./lock.ts";
import { Packs } from "./packs.ts";

/** The one row that every change rewrites. */
export interface Head {
  revision: number;
  nextId: Id;
  /** For each segment, the revision that last changed its records. */
  stamps: Uint32Array;
  settings: Settings;
}

export type Row = [key: string, value: unknown];

/** All that one transaction changes. */
export interface Change extends Partial<Pick<Head, "nextId" | "settings">> {
  segments?: [segment: number, json: string][];
  rows?: Row[];
}

const NO_RECORDS = "[]";

export class Library {
  readonly core = new Core();
  readonly packs = new Packs(this);
  readonly descriptors = new Descriptors(this);
  readonly indexes = new Indexes(this);
  readonly background: Background;
  /** Held while records or settings change. */
  readonly lock: Lock;
  head: Head = { revision: 0, nextId: 0, stamps: new Uint32Array(), settings: checkedSettings(undefined) };
  private readonly ending = new AbortController();
  private readonly otherTabs: BroadcastChannel | undefined;
  /** Derived rows that a full disk refused. They serve for this visit. */
  private readonly unsaved = new Map<string, unknown>();
  private store = Store.inMemory();

  constructor(
    public name: string,
    /** Its database's name, or for a temporary collection just a name. */
    readonly handle: string,
    readonly temporary: boolean,
    private readonly onStatus: (status: Status) => void,
  ) {
    this.lock = new Lock(temporary ? undefined : handle);
    this.background = new Background(this, new Lock(temporary ? undefined : `${handle}/background`));
    this.otherTabs = temporary ? undefined : new BroadcastChannel(handle);
    this.otherTabs?.addEventListener("message", () => void this.refresh().catch(() => {}));
  }

  async open(): Promise<this> {
    const onClose = () => this.close(`The collection “${this.name}” was deleted, or upgraded, in another tab.`);
    if (!this.temporary) this.store = await Store.open(this.handle, onClose);
    await this.refresh();
    this.background.wake();
    return this;
  }

  /** Aborted, with the reason, once the collection can no longer be used. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  close(reason: string): void {
    if (this.signal.aborted) return;
    this.ending.abort(namedError("CollectionClosed", reason));
    this.store.close();
    this.otherTabs?.close();
    this.announce();
    this.core.clear();
    this.packs.clear();
    this.unsaved.clear();
  }

  status(): Status {
    const { name, temporary, signal, head } = this;
    const closed = signal.aborted ? (signal.reason as Error).message : undefined;
    const { revision, settings } = head;
    return { name, temporary, closed, revision, settings, count: this.core.count(), ...this.background.status() };
  }

  announce(): void {
    this.onStatus(this.status());
  }

  async read<T>(keys: string[]): Promise<(T | undefined)[]> {
    this.signal.throwIfAborted();
    const rows = await this.store.read(keys);
    return keys.map((key, place) => (this.unsaved.get(key) ?? rows[place]) as T | undefined);
  }

  async readOne<T>(key: string): Promise<T | undefined> {
    return (await this.read<T>([key]))[0];
  }

  async keys(prefix: string): Promise<string[]> {
    this.signal.throwIfAborted();
    return [...(await this.store.keys(prefix)), ...[...this.unsaved.keys()].filter((key) => key.startsWith(prefix))];
  }

  /** Stores rows that can be computed again. They are named after their inputs, so they need no lock. */
  async cache(rows: Row[]): Promise<void> {
    this.signal.throwIfAborted();
    const stored = await this.store.write(rows).then(
      () => true,
      () => false,
    );
    for (const [key, value] of rows) {
      if (stored || value === undefined) this.unsaved.delete(key);
      else this.unsaved.set(key, value);
    }
  }

  /** Takes in what other tabs have changed. */
  refresh(): Promise<void> {
    return this.lock.hold(() => this.catchUp());
  }

  private async catchUp(): Promise<void> {
    const head = await this.readOne<Head>("head");
    if (!head || head.revision === this.head.revision) return;
    const changed = [...head.stamps.keys()].filter((segment) => head.stamps[segment] !== this.head.stamps[segment]);
    const rows = await this.read<string>(changed.map((segment) => `records/${segment}`));
    this.apply(
      head,
      changed.map((segment, place) => [segment, rows[place] ?? NO_RECORDS]),
    );
  }

  private apply(head: Head, segments: [number, string][]): void {
    this.signal.throwIfAborted();
    this.core.configure(head.settings);
    if (head.settings.base?.hash !== this.head.settings.base?.hash) this.descriptors.forgetStored();
    for (const [segment, json] of segments) {
      this.core.setSegment(segment, json);
      this.packs.forget(segment);
    }
    this.head = head;
    this.background.wake();
    this.announce();
  }

  /** Plans a change on the latest state, stores it in one transaction, and only then shows it. */
  change(plan: (head: Head) => Change | undefined | Promise<Change | undefined>): Promise<void> {
    return this.lock.hold(async () => {
      await this.catchUp();
      const change = await plan(this.head);
      if (!change) return;
      const { segments = [], rows = [], ...fields } = change;
      const revision = this.head.revision + 1;
      const stamps = new Uint32Array(
        segments.reduce((length, [segment]) => Math.max(length, segment + 1), this.head.stamps.length),
      );
      stamps.set(this.head.stamps);
      for (const [segment] of segments) stamps[segment] = revision;
      const head = { ...this.head, ...fields, revision, stamps };
      const records = segments.map(
        ([segment, json]): Row => [`records/${segment}`, json === NO_RECORDS ? undefined : json],
      );
      this.signal.throwIfAborted();
      await this.store.write([...rows, ...records, ["head", head]]);
      for (const [key] of rows) this.unsaved.delete(key);
      this.apply(head, segments);
      this.otherTabs?.postMessage(revision);
    });
  }

  edit(edits: [Id, Edit][]): Promise<void> {
    return this.change(() => ({ segments: this.core.edited(edits) }));
  }

  /** Repeats `attempt` with the collection held still, if a change made it give `undefined`. */
  async steady<T>(attempt: () => Promise<T | undefined>): Promise<T> {
    const answer = (await attempt()) ?? (await this.lock.hold(attempt));
    if (answer === undefined) throw new Error("The index is not ready. Try again.");
    return answer;
  }
}

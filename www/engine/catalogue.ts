// The collections by name. Each has a database of its own; the catalogue's database only maps names to those.
import type { CollectionInfo, Status } from "../api/types.ts";
import { Store } from "../generated/lookalike.js";
import { namedError, nameOf } from "../workers/protocol.ts";
import { Library } from "./library.ts";
import { Lock } from "./lock.ts";

const DATABASE = "lookalike";
const PREFIX = "collection/";
const LONGEST_NAME = 200;

function explainNewer(error: unknown): never {
  if (nameOf(error) !== "VersionError") throw error;
  const message =
    "This library was stored by a newer version of Lookalike, and is left untouched. Open it with that version.";
  throw namedError("NewerDatabase", message);
}

function checked(name: string): string {
  if (typeof name === "string" && name.trim() && name.length <= LONGEST_NAME) return name;
  throw new Error(`A collection needs a name of 1 to ${LONGEST_NAME} characters`);
}

/** While any Blob of a deleted database awaits collection, Chromium keeps all its files. Deleted rows free their own. */
async function emptyDatabase(handle: string): Promise<void> {
  const store = await Store.open(handle, () => {});
  await store.write((await store.keys("")).map((key) => [key, undefined])).finally(() => store.close());
}

export class Catalogue {
  readonly libraries = new Map<string, Library>();
  private readonly otherTabs = new BroadcastChannel(DATABASE);
  private readonly localLock = new Lock();
  private opening: Promise<Store | undefined> | undefined;

  constructor(
    private readonly onChange: () => void,
    private readonly onStatus: (handle: string, status: Status) => void,
  ) {
    this.otherTabs.addEventListener("message", () => void this.followRenames().finally(onChange));
  }

  /** Nothing if the browser refuses storage, or lacks the locks that keep two tabs from corrupting it. */
  private store(): Promise<Store | undefined> {
    const open = async () => {
      await navigator.locks.query();
      return Store.open(DATABASE, () => {
        this.opening = undefined;
      });
    };
    this.opening ??= open().catch((error) => (nameOf(error) === "VersionError" ? explainNewer(error) : undefined));
    return this.opening;
  }

  async canStore(): Promise<boolean> {
    return (await this.store()) !== undefined;
  }

  /** The handle of each stored collection, by name. */
  private async stored(): Promise<Map<string, string>> {
    const store = await this.store();
    const keys = (await store?.keys(PREFIX)) ?? [];
    const handles = (await store?.read(keys)) ?? [];
    return new Map(keys.map((key, place) => [key.slice(PREFIX.length), handles[place] as string]));
  }

  private temporary(): Library[] {
    return [...this.libraries.values()].filter((library) => library.temporary && !library.signal.aborted);
  }

  private async followRenames(): Promise<void> {
    for (const [name, handle] of await this.stored()) this.giveName(handle, name);
  }

  private giveName(handle: string, name: string): void {
    const library = this.libraries.get(handle);
    if (!library || library.name === name) return;
    library.name = name;
    library.announce();
  }

  private exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.localLock.hold(async () => {
      const shared = await this.canStore().catch(() => false);
      return shared ? navigator.locks.request(DATABASE, work) : work();
    });
  }

  private async record(changes: [name: string, handle: string | undefined][]): Promise<void> {
    await (await this.store())?.write(changes.map(([name, handle]) => [PREFIX + name, handle]));
    this.otherTabs.postMessage("changed");
  }

  async list(): Promise<CollectionInfo[]> {
    // A newer catalogue hides the stored collections, but must not hide the temporary ones.
    const stored = await this.stored().catch((error) =>
      this.temporary().length > 0 ? new Map() : Promise.reject(error),
    );
    const all = [...[...stored.keys()].map((name) => ({ name, temporary: false })), ...this.temporary()];
    return all.map(({ name, temporary }) => ({ name, temporary })).sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Opens a collection, creating it if it is missing. */
  open(name: string, wantTemporary: boolean, create = true): Promise<Library> {
    return this.exclusively(async () => {
      const inMemory = this.temporary().find((library) => library.name === checked(name));
      if (inMemory) return inMemory;
      const known = (await this.stored().catch((error) => (wantTemporary ? undefined : Promise.reject(error))))?.get(
        checked(name),
      );
      if (known && wantTemporary)
        throw new Error(`“${name}” is kept on this computer. Choose another name for a temporary collection.`);
      if (!known && !create) throw namedError("NoSuchCollection", `There is no collection “${name}”`);
      const opened = known && this.libraries.get(known);
      if (opened && !opened.signal.aborted) return opened;
      const temporary = wantTemporary || !(await this.canStore());
      const handle = known ?? `${DATABASE}/${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(16)}`;
      if (!known && !temporary) await this.record([[name, handle]]);
      const library = new Library(name, handle, temporary, (status) => this.onStatus(handle, status));
      this.libraries.set(handle, await library.open().catch(explainNewer));
      if (!known) this.onChange();
      return library;
    });
  }

  /** `name`, or the first of "name 2", "name 3", ... that is free. */
  async freeName(name: string): Promise<string> {
    const taken = new Set((await this.list()).map((collection) => collection.name));
    let free = name;
    for (let number = 2; taken.has(free); number++) free = `${name} ${number}`;
    return free;
  }

  private async handleOf(name: string): Promise<string | undefined> {
    return this.temporary().find((library) => library.name === name)?.handle ?? (await this.stored()).get(name);
  }

  rename(name: string, newName: string): Promise<void> {
    return this.exclusively(async () => {
      const handle = await this.handleOf(name);
      if (!handle) throw new Error(`There is no collection “${name}”`);
      if (name === checked(newName)) return;
      if (await this.handleOf(newName)) throw new Error(`There is already a collection “${newName}”`);
      if (!this.libraries.get(handle)?.temporary) {
        await this.record([
          [name, undefined],
          [newName, handle],
        ]);
      }
      this.giveName(handle, newName);
      this.onChange();
    });
  }

  /** The database goes first: if that is cut short, an empty collection is left, and never pictures without a name. */
  delete(name: string): Promise<void> {
    return this.exclusively(async () => {
      const handle = await this.handleOf(name);
      if (!handle) return;
      const library = this.libraries.get(handle);
      library?.close(`The collection “${name}” was deleted.`);
      if (!library?.temporary) {
        await emptyDatabase(handle).catch(() => {});
        await Store.destroy(handle);
        await this.record([[name, undefined]]);
      }
      this.onChange();
    });
  }

  async eraseEverything(): Promise<void> {
    for (const { name } of await this.list()) await this.delete(name);
  }
}

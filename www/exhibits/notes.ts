// A collection's notes as views need them: at hand while drawing, and written in order.
import { type Signal, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Collection } from "../api/types.ts";
import { attempt } from "../shell/state.ts";

class Notebook {
  /** Undefined until they have been read. */
  readonly texts: Signal<Record<string, string> | undefined> = signal();
  private writing: Promise<unknown> = Promise.resolve();
  /** What has been typed, and is not stored yet. */
  private readonly unsaved = new Map<string, string>();

  constructor(private readonly collection: Collection) {}

  /** Takes in what other tabs and scripts have written. */
  async read(): Promise<Record<string, string>> {
    for (;;) {
      const before = this.writing;
      await before;
      const texts = await this.collection.notes();
      if (before !== this.writing) continue;
      this.texts.value = { ...texts, ...Object.fromEntries(this.unsaved) };
      return this.texts.value;
    }
  }

  /** Shows at once. If it cannot be stored, the user is told, and it stays for this visit. */
  write(name: string, text: string): Promise<unknown> {
    this.texts.value &&= { ...this.texts.value, [name]: text };
    this.unsaved.set(name, text);
    const store = async () => {
      // Keys that were pressed while the last write ran are stored in one.
      if (this.unsaved.get(name) !== text) return;
      await this.collection.setNote(name, text);
      if (this.unsaved.get(name) === text) this.unsaved.delete(name);
    };
    this.writing = this.writing.then(() => attempt(store));
    return this.writing;
  }
}

const notebooks = new WeakMap<Collection, Notebook>();

export function notebookOf(collection: Collection): Notebook {
  const notebook = notebooks.get(collection) ?? new Notebook(collection);
  notebooks.set(collection, notebook);
  return notebook;
}

/** The notes by name, once they have been read. They are read again whenever the user comes back to this tab. */
export function useNotes(collection: Collection): Record<string, string> | undefined {
  const notebook = notebookOf(collection);
  useEffect(() => {
    const read = () => void attempt(() => collection.status.closed || notebook.read());
    read();
    addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  }, [notebook]);
  return notebook.texts.value;
}

/** A note's JSON. One that is missing or damaged gives nothing: scripts and backups can hold any text. */
export function parsed<T>(text: string | undefined, reviver?: (key: string, value: unknown) => unknown): T | undefined {
  try {
    return JSON.parse(text ?? "", reviver) ?? undefined;
  } catch {
    return undefined;
  }
}

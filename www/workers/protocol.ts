// What the page, the engine and the pool's workers say to each other.
import type { ErrorName, Progress, State, Weights } from "../generated/lookalike.js";

export type Bytes = Uint8Array<ArrayBuffer>;
export type AssetName = Weights | "core" | "heif-glue" | "heif-wasm" | "notices" | "editor" | "syntax" | "sandbox";

/** What only the page can do. Every worker can call it. */
export interface Host {
  asset(name: AssetName): Promise<Bytes>;
  /** In WebKit, a worker of a page that was opened from a file can read no Blob, and run none that it made. */
  read(blob: Blob): Promise<ArrayBuffer>;
  scriptUrl(name: AssetName): Promise<string>;
  /** Starts a pool worker that answers on `port`, and gives its number. */
  spawn(port: MessagePort): number;
  /** Starts a worker that has the user's code, apart from everything else, likewise. */
  sandbox(source: string, port: MessagePort): Promise<number>;
  terminate(worker: number): void;
}

/** A worker's first message. */
export interface Start {
  role: "engine" | "tasks";
  module: WebAssembly.Module;
  port: MessagePort;
}

export interface Status extends State {
  /** Whether no background work is left. */
  indexed: boolean;
  /** Whether at most the deep pass is left, which only `best` needs. */
  quicklyIndexed: boolean;
  /** Whether the deep pass is paused before its end. */
  paused: boolean;
  indexing?: Progress;
  /** Why some background work failed. It is tried again. */
  failure?: string;
}

/** The engine's news. It shares a port with the answers, so it arrives before the call that caused it resolves. */
export type News =
  | { news: "progress"; job: number; progress: Progress }
  | { news: "status"; library: number; status: Status }
  | { news: "catalogue" };

/** The errors that only workers and the engine tell each other, besides those of the scripting API. */
type InnerErrorName = "Archive" | "Crashed" | "NeedsMemory" | "RuntimeError";

export function namedError(name: ErrorName | InnerErrorName, message: string): Error {
  return Object.assign(new Error(message), { name });
}

export function isNamed(error: unknown, name: ErrorName | InnerErrorName): boolean {
  return error instanceof Error && error.name === name;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

// What the page, the engine and the pool's workers say to each other.
import type { Progress, Status } from "../api/types.ts";

export type AssetName = "core" | "network" | "heif-glue" | "heif-wasm" | "notices";

/** What only the page can do. Every worker can call it. */
export interface Host {
  asset(name: AssetName): Promise<Blob>;
  /** Starts a pool worker that answers on `port`, and gives its number. */
  spawn(port: MessagePort): number;
  terminate(worker: number): void;
}

/** A worker's first message. */
export interface Start {
  role: "engine" | "tasks";
  module: WebAssembly.Module;
  port: MessagePort;
}

/** The engine's news. It shares a port with the answers, so it arrives before the call that caused it resolves. */
export type News =
  | { news: "progress"; job: number; progress: Progress }
  | { news: "status"; handle: string; status: Status }
  | { news: "catalogue" };

/** Long work that can be watched and cancelled. */
export interface Job {
  signal: AbortSignal;
  report(progress: Progress): void;
}

export function namedError(name: string, message: string): Error {
  return Object.assign(new Error(message), { name });
}

export function nameOf(error: unknown): string {
  return error instanceof Error ? error.name : "";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

// The one background job. It works out what is missing from what is stored, so it resumes after any interruption.
import type { Progress, Status } from "../api/types.ts";
import { graphVersion, methods } from "../generated/lookalike.js";
import { type Job, messageOf } from "../workers/protocol.ts";
import type { Library } from "./library.ts";
import type { Lock } from "./lock.ts";

/** How long a removal can be undone. After that its bytes are purged. */
export const UNDO_MILLISECONDS = 60_000;
const REPORT_EVERY_MILLISECONDS = 200;

export class Background {
  private imports = 0;
  private isDue = false;
  private run: AbortController | undefined;
  private startTimer: number | undefined;
  private purgeTimer: number | undefined;
  private progress: Progress | undefined;
  private failure: string | undefined;
  private readonly waiting: { resolve(): void; reject(reason: unknown): void }[] = [];

  constructor(
    private readonly library: Library,
    /** Keeps two tabs from doing the same work. */
    private readonly lock: Lock,
  ) {
    queueMicrotask(() => library.signal.addEventListener("abort", () => this.release(library.signal.reason)));
  }

  status(): Pick<Status, "indexed" | "indexing" | "failure"> {
    return { indexed: !this.isDue && !this.run && !this.failure, indexing: this.progress, failure: this.failure };
  }

  /** Something changed. Work starts after a pause that grows with the cost of starting over. */
  wake(): void {
    this.isDue = true;
    clearTimeout(this.startTimer);
    const pause = this.waiting.length > 0 ? 0 : Math.min(5000, 100 + this.library.core.count() / 20);
    this.startTimer = setTimeout(() => void this.start(), pause);
  }

  /** Resolves when nothing is left to do. */
  idle(): Promise<void> {
    if (this.status().indexed && this.imports === 0) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.isDue ||= !this.run;
      void this.start();
    });
  }

  /** Gives all cores to `work`. */
  async yieldTo<T>(work: () => Promise<T>): Promise<T> {
    this.imports++;
    this.run?.abort();
    try {
      return await work();
    } finally {
      this.imports--;
      this.wake();
    }
  }

  private release(failure?: unknown): void {
    for (const { resolve, reject } of this.waiting.splice(0)) failure ? reject(failure) : resolve();
  }

  private async start(): Promise<void> {
    if (!this.isDue || this.run || this.imports > 0 || this.library.signal.aborted) return;
    this.isDue = false;
    this.failure = undefined;
    this.run = new AbortController();
    const signal = AbortSignal.any([this.run.signal, this.library.signal]);
    let reported = 0;
    const report = (progress: Progress) => {
      this.progress = progress;
      if (performance.now() - reported < REPORT_EVERY_MILLISECONDS) return;
      reported = performance.now();
      this.library.announce();
    };
    const failure = await this.lock.hold(() => this.work({ signal, report })).catch((error: unknown) => error);
    this.run = undefined;
    this.progress = undefined;
    // Work that a change or an import cut short is simply done again.
    this.isDue ||= signal.aborted;
    if (this.isDue) this.wake();
    else {
      this.failure = failure ? messageOf(failure) : undefined;
      this.release(failure);
    }
    this.library.announce();
  }

  private async work(job: Job): Promise<void> {
    const { core, descriptors, indexes } = this.library;
    job.signal.throwIfAborted();
    await this.purge(Date.now() - UNDO_MILLISECONDS).catch(() => {});
    await descriptors.prune();
    const { quick, slow } = core.kinds();
    await descriptors.ensure([...quick, ...slow], core.segmentsOf(core.order()), job);
    await indexes.clusters(job);
    const withGraph = methods().filter(({ method }) => graphVersion(method));
    await Promise.all(withGraph.map(({ method }) => indexes.settle(method, job)));
  }

  /** Erases the pictures that were removed up to `time`, and sets a timer for the rest. */
  async purge(time: number): Promise<void> {
    const { core, packs, descriptors, indexes } = this.library;
    while (core.nextPurge(time)) {
      await this.library.change(async () => {
        const purge = core.nextPurge(time);
        if (!purge) return;
        const { segment, json, gone } = purge;
        const rows = [...(await packs.without(segment, gone)), ...(await descriptors.without(segment, gone))];
        return { segments: [[segment, json]], rows };
      });
      indexes.dropPlain();
    }
    const earliest = core.earliestRemoval();
    clearTimeout(this.purgeTimer);
    if (earliest !== undefined)
      this.purgeTimer = setTimeout(() => this.wake(), earliest + UNDO_MILLISECONDS - Date.now());
  }
}

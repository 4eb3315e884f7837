// When a library's background work runs. What that work is, the core says.
import type { Job, Library, Progress } from "../generated/lookalike.js";
import { messageOf, namedError, type Status } from "../workers/protocol.ts";
import { newJob } from "./job.ts";

const REPORT_EVERY_MILLISECONDS = 200;
const RETRY_MILLISECONDS = 20_000;

/** What every operation on a collection is given first. */
export interface Context {
  library: Library;
  background: Background;
  job: Job;
}

export class Background {
  private readonly ending = new AbortController();
  private revision: number | undefined;
  private urgentJobs = 0;
  private isDue = false;
  private run: AbortController | undefined;
  private timer: number | undefined;
  private progress: Progress | undefined;
  private failure: string | undefined;
  private readonly waiting: { resolve(): void; reject(reason: unknown): void }[] = [];

  constructor(
    readonly library: Library,
    private readonly onStatus: (status: Status) => void,
  ) {}

  /** Aborted, with the reason, once the library can no longer be used. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  /** Follows the library's state, and tells it. */
  announce(): Status {
    const state = this.library.state();
    if (state.closed) {
      this.ending.abort(namedError("CollectionClosed", state.closed));
      this.release(this.signal.reason);
    } else if (state.revision !== this.revision) this.wake();
    this.revision = state.revision;
    const indexed = !this.isDue && !this.run && !this.failure;
    const status = { ...state, indexed, indexing: this.progress, failure: this.failure };
    this.onStatus(status);
    return status;
  }

  /** Resolves when nothing is left to do. */
  idle(): Promise<void> {
    if (!this.isDue && !this.run && !this.failure && this.urgentJobs === 0) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.isDue ||= !this.run;
      void this.start();
    });
  }

  /** Gives all cores to `work`. */
  async yieldTo<T>(work: () => Promise<T>): Promise<T> {
    this.urgentJobs++;
    this.run?.abort();
    try {
      return await work();
    } finally {
      this.urgentJobs--;
      this.wake();
    }
  }

  /** Work starts after a pause that grows with the cost of starting over. */
  private wake(): void {
    this.isDue = true;
    clearTimeout(this.timer);
    const pause = this.waiting.length > 0 ? 0 : Math.min(5000, 100 + this.library.state().count / 20);
    this.timer = setTimeout(() => void this.start(), pause);
  }

  private release(failure?: unknown): void {
    for (const { resolve, reject } of this.waiting.splice(0)) failure ? reject(failure) : resolve();
  }

  private async start(): Promise<void> {
    if (!this.isDue || this.run || this.urgentJobs > 0 || this.signal.aborted) return;
    this.isDue = false;
    this.run = new AbortController();
    const signal = AbortSignal.any([this.run.signal, this.signal]);
    const job = newJob(signal, REPORT_EVERY_MILLISECONDS, (progress) => {
      this.progress = progress;
      this.announce();
    });
    const began = Date.now();
    const failure = await this.library.settle(job).catch((error: unknown) => error);
    this.run = undefined;
    this.progress = undefined;
    // Work that a change or an urgent job cut short is simply done again.
    if (this.isDue || signal.aborted) this.wake();
    else {
      this.failure = failure ? messageOf(failure) : undefined;
      this.release(failure);
      const due = failure ? Date.now() + RETRY_MILLISECONDS : this.library.nextPurge(began);
      if (due !== undefined) this.timer = setTimeout(() => this.wake(), due - Date.now());
    }
    this.announce();
  }
}

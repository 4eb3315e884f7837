// When a library's background work runs. What that work is, the core says.
import type { Job, Library, Progress } from "../generated/lookalike.js";
import { messageOf, namedError, type Status } from "../workers/protocol.ts";
import { newJob } from "./job.ts";

const RETRY_MILLISECONDS = 20_000;

/** What every operation on a collection is given first. */
export interface Context {
  library: Library;
  background: Background;
  job: Job;
}

/** The deep pass, or all the work before it. */
interface Pass {
  run?: AbortController;
  progress?: Progress;
  failure?: string;
}

interface Waiter {
  deep: boolean;
  resolve(): void;
  reject(reason: unknown): void;
}

export class Background {
  private readonly ending = new AbortController();
  private revision: number | undefined;
  private urgentJobs = 0;
  private isDue = false;
  private isPaused = false;
  private timer: number | undefined;
  private readonly quick: Pass = {};
  private readonly deep: Pass = {};
  private readonly waiting = new Set<Waiter>();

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
      this.release(true, this.signal.reason);
      this.release(false, this.signal.reason);
    } else if (state.revision !== this.revision) this.wake();
    this.revision = state.revision;
    const { quick, deep } = this;
    const status = {
      ...state,
      indexed: this.isDone(true),
      quicklyIndexed: this.isDone(false),
      paused: this.isPaused && !this.isDone(true),
      indexing: quick.progress ?? deep.progress,
      failure: quick.failure ?? deep.failure,
    };
    this.onStatus(status);
    for (const isDeep of [false, true]) if (this.urgentJobs === 0 && this.isDone(isDeep)) this.release(isDeep);
    return status;
  }

  private isDone(deep: boolean): boolean {
    if (this.isDue || this.quick.run || this.quick.failure) return false;
    return !deep || (!this.deep.run && !this.library.isDeepPassDue());
  }

  /** Resolves when nothing is left to do or, unless `deep`, only the deep pass. */
  idle(deep: boolean): Promise<void> {
    if (this.isDone(deep) && this.urgentJobs === 0) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.waiting.add({ deep, resolve, reject });
      this.isDue ||= !this.quick.run;
      void this.settle();
    });
  }

  /** Pauses or resumes the deep pass. */
  pause(isPaused: boolean): void {
    this.isPaused = isPaused;
    if (isPaused) this.deep.run?.abort();
    else void this.deepen();
    this.announce();
  }

  /** Gives all cores to `work`. */
  async yieldTo<T>(work: () => Promise<T>): Promise<T> {
    this.urgentJobs++;
    this.quick.run?.abort();
    this.deep.run?.abort();
    try {
      return await work();
    } finally {
      this.urgentJobs--;
      this.wake();
      this.announce();
    }
  }

  /** Work starts after a pause that grows with the cost of starting over. */
  private wake(): void {
    this.isDue = true;
    clearTimeout(this.timer);
    const pause = this.waiting.size > 0 ? 0 : Math.min(5000, 100 + this.library.state().count / 20);
    this.timer = setTimeout(() => void this.settle(), pause);
  }

  private release(deep: boolean, failure?: unknown): void {
    for (const waiter of [...this.waiting].filter((one) => one.deep === deep)) {
      this.waiting.delete(waiter);
      failure ? waiter.reject(failure) : waiter.resolve();
    }
  }

  /** Gives the failure of `work`, if any, and whether it was stopped. */
  private async perform(pass: Pass, work: (job: Job) => Promise<void>): Promise<[unknown, boolean]> {
    pass.run = new AbortController();
    const signal = AbortSignal.any([pass.run.signal, this.signal]);
    const job = newJob("background", signal, (progress) => {
      pass.progress = progress;
      this.announce();
    });
    const failure = await work(job).catch((error: unknown) => error);
    pass.run = undefined;
    pass.progress = undefined;
    return [failure, signal.aborted];
  }

  private async settle(): Promise<void> {
    if (!this.isDue || this.quick.run || this.urgentJobs > 0 || this.signal.aborted) return;
    this.isDue = false;
    const began = Date.now();
    const [failure, wasStopped] = await this.perform(this.quick, (job) => this.library.settle(job));
    // Work that a change or an urgent job cut short is simply done again.
    if (this.isDue || wasStopped) this.wake();
    else {
      this.quick.failure = failure ? messageOf(failure) : undefined;
      if (failure) for (const deep of [false, true]) this.release(deep, failure);
      const due = failure ? Date.now() + RETRY_MILLISECONDS : this.library.nextPurge(began);
      if (due !== undefined) this.timer = setTimeout(() => this.wake(), due - Date.now());
      void this.deepen();
    }
    this.announce();
  }

  private async deepen(): Promise<void> {
    const mayRun = !this.isPaused && !this.isDue && !this.quick.run && this.urgentJobs === 0 && !this.signal.aborted;
    if (!mayRun || this.deep.run) return;
    this.deep.failure = undefined;
    if (!this.library.isDeepPassDue()) return;
    const { revision } = this;
    const [failure, wasStopped] = await this.perform(this.deep, (job) => this.library.deepen(job));
    if (failure && !wasStopped && revision === this.revision) {
      this.deep.failure = messageOf(failure);
      this.release(true, failure);
      setTimeout(() => void this.deepen(), RETRY_MILLISECONDS);
    } else void this.deepen();
    this.announce();
  }
}

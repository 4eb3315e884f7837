// Workers that take tasks in turn. One that traps or hangs is replaced, and costs only the tasks that it held.
import { type Remote, transfer, wrap } from "comlink";
import type { Tasks } from "../tasks/tasks.ts";
import { host } from "../workers/host.ts";
import { isNamed, namedError } from "../workers/protocol.ts";

export type Worker = Remote<Tasks>;

class Member {
  readonly tasks: Worker;
  /** How to fail each task that it holds. */
  readonly held = new Set<(reason: unknown) => void>();
  private readonly number: Promise<number>;
  private readonly port: MessagePort;

  constructor() {
    const { port1, port2 } = new MessageChannel();
    this.number = host.spawn(transfer(port2, [port2]));
    this.port = port1;
    this.tasks = wrap<Tasks>(port1);
  }

  end(reason: unknown): void {
    for (const fail of this.held) fail(reason);
    this.port.close();
    void this.number.then((number) => host.terminate(number));
  }
}

/** The tasks that the workers of all pools hold. */
let tasksInAllPools = 0;

export class Pool {
  private tasks = 0;
  private readonly members = new Set<Member>();
  private readonly waiting: (() => void)[] = [];
  private closed: { reason: unknown } | undefined;

  /** Up to `size` workers, each holding up to `depth` tasks so that it can read one while it computes another. */
  constructor(
    readonly size: number,
    private readonly depth = 1,
  ) {}

  /** How many tasks keep it busy. */
  get capacity(): number {
    return this.size * this.depth;
  }

  /** Whether a worker of another pool has a task. */
  areOthersBusy(): boolean {
    return tasksInAllPools > this.tasks;
  }

  private count(tasks: number): void {
    this.tasks += tasks;
    tasksInAllPools += tasks;
  }

  /** Starts every worker now, so that the first task does not wait for one. */
  start(): void {
    while (this.members.size < this.size) this.members.add(new Member());
  }

  private free(): Member | undefined {
    const [idlest] = [...this.members].sort((a, b) => a.held.size - b.held.size);
    if (idlest && (idlest.held.size === 0 || this.members.size === this.size)) {
      return idlest.held.size < this.depth ? idlest : undefined;
    }
    const member = new Member();
    this.members.add(member);
    return member;
  }

  /** Rejects with an error named `Crashed` if the worker traps, or gives no answer in `seconds`. */
  async run<T>(task: (worker: Worker) => Promise<T>, seconds?: number): Promise<T> {
    for (;;) {
      if (this.closed) throw this.closed.reason;
      const member = this.free();
      if (member) return this.runOn(member, task, seconds);
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
  }

  private runOn<T>(member: Member, task: (worker: Worker) => Promise<T>, seconds: number | undefined): Promise<T> {
    const replace = (message: string) => {
      this.members.delete(member);
      member.end(namedError("Crashed", message));
    };
    let fail: (reason: unknown) => void;
    this.count(1);
    const timer =
      seconds && setTimeout(replace, seconds * 1000, "The decoder gave no answer: the file may be damaged.");
    return new Promise<T>((resolve, reject) => {
      fail = reject;
      member.held.add(fail);
      task(member.tasks).then(resolve, (error) => {
        if (isNamed(error, "RuntimeError")) replace("The decoder failed: the file is damaged, or memory ran out.");
        else reject(error);
      });
    }).finally(() => {
      clearTimeout(timer);
      this.count(-1);
      member.held.delete(fail);
      this.waiting.shift()?.();
    });
  }

  /** Closes if `signal` is aborted while `work` runs. */
  cancelledBy<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const cancel = () => this.close(signal.reason);
    signal.addEventListener("abort", cancel);
    return work().finally(() => signal.removeEventListener("abort", cancel));
  }

  close(reason?: unknown): void {
    this.closed = { reason };
    for (const member of this.members) member.end(reason);
    this.members.clear();
    for (const wake of this.waiting.splice(0)) wake();
  }
}

/** Gives `work` workers of its own. Ending them is how it is cancelled, and how its memory is given back. */
export async function withOwnWorkers<T>(
  size: number,
  signal: AbortSignal,
  work: (pool: Pool) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const pool = new Pool(size);
  return pool.cancelledBy(signal, () => work(pool)).finally(() => pool.close());
}

export function withOwnWorker<T>(signal: AbortSignal, task: (worker: Worker) => Promise<T>): Promise<T> {
  return withOwnWorkers(1, signal, (pool) => pool.run(task));
}

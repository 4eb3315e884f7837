// The workers that hold the deep network. They are few, end when it has no work, and can give way to all others.
import { Pool, type Worker } from "./pool.ts";
import { cores, PATIENCE_SECONDS } from "./workers.ts";

/** Each takes about 65 MB. */
const MOST_WORKERS = 6;
const LINGER_MILLISECONDS = 2000;
/** How long after a call its user still counts as busy, and how often that is looked at. */
const CALM_MILLISECONDS = 100;
/** So that the deep pass also ends for a user, or a script, that never rests. */
const LONGEST_WAIT_MILLISECONDS = 1000;

let pool: Pool | undefined;
let tasks = 0;
let ending: number | undefined;
let lastCall = 0;

export function noteCall(): void {
  lastCall = performance.now();
}

async function giveWay(own: Pool): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT_MILLISECONDS;
  const isBusy = () => performance.now() - lastCall < CALM_MILLISECONDS || own.areOthersBusy();
  while (isBusy() && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, CALM_MILLISECONDS));
  }
}

/** A `patient` task is one that nobody waits for. */
export async function runDeep<T>(patient: boolean, task: (worker: Worker) => Promise<T>): Promise<T> {
  pool ??= new Pool(Math.min(cores, MOST_WORKERS));
  const own = pool;
  clearTimeout(ending);
  tasks++;
  try {
    return await own.run(async (worker) => {
      if (patient) await giveWay(own);
      return task(worker);
    }, PATIENCE_SECONDS);
  } finally {
    if (--tasks === 0) ending = setTimeout(end, LINGER_MILLISECONDS);
  }
}

function end(): void {
  pool?.close();
  pool = undefined;
}

// What a pool worker does for lessons, evaluation and the papers' experiments.
import * as core from "../generated/lookalike.js";
import { type Sendable, workingPixels } from "./reading.ts";

let trial: core.Trial | undefined;

function currentTrial(): core.Trial {
  if (!trial) throw new Error("No trial has begun");
  return trial;
}

export const studyTasks = {
  kmeansLesson: core.kmeansLesson,
  // Called plainly, as the core would ask a remote function for its `call`.
  linkMethod: (index: Uint8Array, report: (done: number, total: number) => void) =>
    core.linkMethod(index, (done, total) => void report(done, total)),
  mapMethod: core.mapMethod,

  async lbgLesson(file: Sendable, size: number, lloyd: boolean, allowance: number): Promise<core.LbgLesson> {
    using pixels = await workingPixels(file, allowance);
    return pixels.lbgLesson(size, lloyd);
  },

  beginTrial(source: core.TrialSource): void {
    trial?.free();
    trial = undefined;
    trial = new core.Trial(source);
  },
  tally: (...args: Parameters<core.Trial["tally"]>) => currentTrial().tally(...args),
  rankings: (...args: Parameters<core.Trial["run"]>) => currentTrial().run(...args),
  npz: () => currentTrial().npz(),
  scores: (tallies: Uint8Array[]) => currentTrial().scores(tallies),
  drawCategories: (...args: Parameters<core.Trial["drawCategories"]>) => currentTrial().drawCategories(...args),
  timeSearches: (...args: Parameters<core.Trial["timeSearches"]>) => currentTrial().timeSearches(...args),
};

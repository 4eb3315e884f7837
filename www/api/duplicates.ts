// The review of duplicates, as scripts see it.
import type { duplicateOperations } from "../engine/duplicates.ts";
import type * as core from "../generated/lookalike.js";
import { type Caller, checkIds, type JobOptions, takeOptions } from "./calls.ts";

export type {
  DeletionList,
  Difference,
  Dismissal,
  DuplicateGroup,
  DuplicateKind,
  Reduction,
  Standing,
} from "../generated/lookalike.js";

export interface Duplicates {
  duplicates(options?: JobOptions): Promise<core.DuplicateGroup[]>;
  /** Overrides the suggestion for these pictures or, without a verdict, goes back to it. */
  judge(ids: Iterable<core.Id>, verdict?: core.Verdict): Promise<void>;
  /** Remembers that these pictures are not duplicates of each other, and gives the number of that dismissal. */
  notDuplicates(ids: Iterable<core.Id>): Promise<number>;
  /** Every group that was called "not duplicates". */
  dismissals(): Promise<core.Dismissal[]>;
  /** Undoes that one dismissal. Verdicts are as they were before it. */
  undoDismissal(number: number): Promise<void>;
  /** Forgets every "not a duplicate" of these pictures. */
  reconsider(ids: Iterable<core.Id>): Promise<void>;
  /** The paths of the discarded duplicates, less any that may be a kept picture's own file. */
  deletionList(options?: JobOptions): Promise<core.DeletionList>;
}

export function duplicates(call: Caller<typeof duplicateOperations>): Duplicates {
  async function find(options: JobOptions = {}) {
    takeOptions(options, []);
    return call("duplicates", options);
  }
  return {
    duplicates: async (options) => (await find(options)).groups,
    deletionList: async (options) => (await find(options)).list,
    judge: async (ids, verdict) => call("judge", {}, checkIds(ids), verdict),
    notDuplicates: async (ids) => call("notDuplicates", {}, checkIds(ids)),
    dismissals: () => call("dismissals", {}),
    async undoDismissal(number) {
      if (number >>> 0 !== number) throw new TypeError("undoDismissal takes the number that notDuplicates gave");
      return call("undoDismissal", {}, number);
    },
    reconsider: async (ids) => call("reconsider", {}, checkIds(ids)),
  };
}

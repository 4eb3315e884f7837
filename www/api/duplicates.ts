// The review of duplicates, as scripts see it.
import type { duplicateOperations } from "../engine/duplicates.ts";
import type * as core from "../generated/lookalike.js";
import { type Caller, checkIds, type JobOptions, takeOptions } from "./calls.ts";

export type { DeletionList, DuplicateGroup, DuplicateKind } from "../generated/lookalike.js";

export interface Duplicates {
  duplicates(options?: JobOptions): Promise<core.DuplicateGroup[]>;
  /** Overrides the suggestion for these pictures or, without a verdict, goes back to it. */
  judge(ids: Iterable<core.Id>, verdict?: core.Verdict): Promise<void>;
  /** Remembers that these pictures are not duplicates of each other. */
  notDuplicates(ids: Iterable<core.Id>): Promise<void>;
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
    duplicates: async (options) => (await find(options))[0],
    deletionList: async (options) => (await find(options))[1],
    judge: async (ids, verdict) => call("judge", {}, checkIds(ids), verdict),
    notDuplicates: async (ids) => call("notDuplicates", {}, checkIds(ids)),
    reconsider: async (ids) => call("reconsider", {}, checkIds(ids)),
  };
}

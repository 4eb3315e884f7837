// Categories and labels, as scripts see them.
import type { labelOperations } from "../engine/labels.ts";
import type * as core from "../generated/lookalike.js";
import { type Caller, checkIds } from "./calls.ts";

export type { CategoryInfo, Labelling, UnmatchedRow } from "../generated/lookalike.js";

export interface Labels {
  /** The categories as they are or, as a preview, as `rule` would make them. */
  categories(rule?: core.Labelling): Promise<core.CategoryInfo[]>;
  /** The rule from file names that fits best, if any. */
  suggestLabelling(): Promise<core.Labelling | undefined>;
  /** An empty label means no category. Without a label, the collection's rule applies again. */
  label(ids: Iterable<core.Id>, label?: string): Promise<void>;
  exportLabels(): Promise<Blob>;
  importLabels(csv: Blob): Promise<{ labelled: number; unmatched: core.UnmatchedRow[] }>;
}

export function labels(call: Caller<typeof labelOperations>): Labels {
  return {
    categories: (rule) => call("categories", {}, rule),
    suggestLabelling: () => call("suggestLabelling", {}),
    label: async (ids, label) => call("label", {}, checkIds(ids), label),
    exportLabels: () => call("exportLabels", {}),
    importLabels: (sheet) => call("importLabels", {}, sheet),
  };
}

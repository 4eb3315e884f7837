// Categories and labels, as scripts see them.
import type { labelOperations } from "../engine/labels.ts";
import type * as core from "../generated/lookalike.js";
import { type Caller, checkId, checkIds, type JobOptions, takeOptions } from "./calls.ts";

export type {
  CategoryInfo,
  LabelChange,
  Labelling,
  LabelSheet,
  SheetOptions,
  Suggestion,
  UnmatchedRow,
} from "../generated/lookalike.js";

export interface Labels {
  /** The categories as they are or, as a preview, as they would be under `rule`. */
  categories(rule?: core.Labelling): Promise<core.CategoryInfo[]>;
  /** The rule from file names that fits best, if any. */
  suggestLabelling(): Promise<core.Labelling | undefined>;
  /** An empty label means no category. Without a label, the collection's rule applies again. */
  label(ids: Iterable<core.Id>, label?: string): Promise<core.LabelChange[]>;
  /** The pictures whose own label overrides the rule. */
  ownLabels(): Promise<core.Id[]>;
  /** A category for each picture that has none and fits one, the least certain first. It stores nothing. */
  suggestLabels(options?: JobOptions & core.SuggestOptions): Promise<core.Suggestion[]>;
  /** Makes suggestions the user's own labels, except on pictures that the user has labelled since. */
  acceptLabels(suggestions: Iterable<Pick<core.Suggestion, "id" | "label">>): Promise<core.LabelChange[]>;
  /** Undoes the changes that `label`, `acceptLabels` or `importLabels` gave, except on pictures that were labelled again since. */
  undoLabels(changes: core.LabelChange[]): Promise<core.LabelChange[]>;
  /** CSV that changes nothing when it is imported again. */
  exportLabels(): Promise<Blob>;
  /** What `importLabels` would do. It changes nothing. */
  previewLabels(csv: Blob, options?: core.SheetOptions): Promise<core.LabelSheet>;
  importLabels(csv: Blob, options?: core.SheetOptions): Promise<core.LabelSheet>;
}

export function labels(call: Caller<typeof labelOperations>): Labels {
  const read = async (csv: Blob, options: core.SheetOptions = {}, apply = false) => {
    if (!(csv instanceof Blob)) throw new TypeError("A sheet of labels must be a file");
    return call("readLabels", {}, csv, takeOptions(options, ["encoding", "numbers", "ignoreFolders"]), apply);
  };
  return {
    categories: (rule) => call("categories", {}, rule),
    suggestLabelling: () => call("suggestLabelling", {}),
    label: async (ids, label) => call("label", {}, checkIds(ids), label),
    exportLabels: () => call("exportLabels", {}),
    ownLabels: () => call("ownLabels", {}),
    suggestLabels: async (options = {}) =>
      call("suggestLabels", options, takeOptions(options, ["ownLabelsOnly", "provisional"])),
    acceptLabels: async (suggestions) =>
      call(
        "acceptLabels",
        {},
        Array.from(suggestions, ({ id, label }) => ({ id: checkId(id), label, confidence: 1 })),
      ),
    undoLabels: (changes) => call("undoLabels", {}, changes),
    previewLabels: (csv, options) => read(csv, options),
    importLabels: (csv, options) => read(csv, options, true),
  };
}

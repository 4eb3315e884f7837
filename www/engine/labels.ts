// Categories and labels.
import {
  type Cell,
  checkSheetSize,
  type LabelChange,
  type Labelling,
  type SheetOptions,
  type Suggestion,
  type SuggestOptions,
  writeCsv,
} from "../generated/lookalike.js";
import { bytesOf } from "../workers/data.ts";
import type { Context } from "./background.ts";

const asCsv = (bytes: Uint8Array<ArrayBuffer>) => new Blob([bytes], { type: "text/csv;charset=utf-8" });

export const csvOf = (rows: Cell[][]) => asCsv(writeCsv(rows));

export const labelOperations = {
  categories: ({ library }: Context, rule: Labelling | undefined) => library.categories(rule),
  suggestLabelling: ({ library }: Context) => library.suggestLabelling(),
  ownLabels: ({ library }: Context) => [...library.ownLabels()],
  label: ({ library }: Context, ids: Uint32Array, label: string | undefined) => library.label(ids, label),
  suggestLabels: ({ library, job }: Context, options: SuggestOptions) => library.suggestLabels(job, options),
  acceptLabels: ({ library }: Context, suggestions: Suggestion[]) => library.acceptLabels(suggestions),
  undoLabels: ({ library }: Context, made: LabelChange[]) => library.undoLabels(made),
  async exportLabels({ library }: Context) {
    await library.refresh();
    return asCsv(library.exportLabels());
  },
  async readLabels({ library }: Context, sheet: Blob, options: SheetOptions, apply: boolean) {
    checkSheetSize(sheet.size);
    return library.readLabels(await bytesOf(sheet), options, apply);
  },
};

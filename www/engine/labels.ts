// Categories and labels.
import { type Cell, type ImageInfo, type Labelling, writeCsv } from "../generated/lookalike.js";
import { bytesOf } from "../workers/data.ts";
import type { Context } from "./background.ts";

const LARGEST_SHEET_BYTES = 100 << 20;

export const csvOf = (rows: Cell[][]) => new Blob([writeCsv(rows)], { type: "text/csv;charset=utf-8" });

export const labelOperations = {
  categories: ({ library }: Context, rule: Labelling | undefined) => library.categories(rule),
  suggestLabelling: ({ library }: Context) => library.suggestLabelling(),
  label: ({ library }: Context, ids: Uint32Array, label: string | undefined) => library.label(ids, label),
  async exportLabels({ library }: Context) {
    await library.refresh();
    const images = JSON.parse(library.images()) as ImageInfo[];
    return csvOf([["path", "label"], ...images.map(({ path, label }) => [path, label ?? ""])]);
  },
  async importLabels({ library }: Context, sheet: Blob) {
    if (sheet.size > LARGEST_SHEET_BYTES)
      throw new Error("The file is too large for a sheet of labels: the limit is 100 MB.");
    const { labels, unmatched } = await library.importLabels(await bytesOf(sheet));
    return { labelled: labels.length, unmatched };
  },
};

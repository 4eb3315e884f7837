// Tables and plots as data, so that the page, the exports and the report all show the same thing.
import type { Cell } from "../api/types.ts";
import { fixed } from "../parts/format.ts";

interface Captioned {
  title: string;
  note?: string;
  /** What can be done with it on the page. The report leaves this out. */
  hint?: string;
  /** Takes the page's whole width, and not one of its columns. */
  isWide?: boolean;
}

export interface TableData extends Captioned {
  /** A heading, or a heading and the decimals of its numbers. */
  columns: (string | [string, number])[];
  rows: Cell[][];
  /** Its CSV has every digit, for checking by hand. */
  isExact?: boolean;
}

export interface FigureData extends Captioned {
  draw(width: number): SVGSVGElement;
}

export type Exhibit = TableData | FigureData;

export const headings = ({ columns }: TableData) =>
  columns.map((column) => (Array.isArray(column) ? column[0] : column));

export function cellText({ columns }: TableData, cell: Cell, place: number): string {
  const column = columns[place];
  return typeof cell === "number" ? fixed(cell, Array.isArray(column) ? column[1] : 0) : cell;
}

/** How a cell is set: numbers to the right, and what a paper printed apart from what was measured. */
export function cellClass(table: TableData, row: Cell[] | undefined, place: number): string {
  const isPublished = /published/i.test(headings(table)[place] ?? "") || String(row?.[0]).endsWith(", published");
  return `${(row ? [row] : table.rows.slice(0, 30)).some((one) => typeof one[place] === "number") ? "number" : ""} ${isPublished ? "published" : ""}`;
}

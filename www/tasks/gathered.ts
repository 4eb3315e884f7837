import { type Id, Rows } from "../generated/lookalike.js";

/** The stored descriptors of one kind, for one segment. */
export interface DescriptorRow {
  ids: Uint32Array;
  values: Uint8Array;
}

/** Stored descriptors on their way into wasm memory: for each kind, the rows that hold those of `ids`. */
export interface Gathered {
  ids: Uint32Array | Id[];
  kinds: string[];
  columns: DescriptorRow[][];
}

export function toRows({ ids, kinds, columns }: Gathered): Rows {
  const rows = new Rows(Uint32Array.from(ids), kinds);
  for (const [column, stored] of columns.entries()) {
    for (const row of stored.splice(0)) rows.fill(column, row.ids, row.values);
  }
  if (rows.isComplete()) return rows;
  rows.free();
  throw new Error("The collection changed meanwhile. Try again.");
}

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { lookalike } from "../api/lookalike.ts";
import { download } from "../parts/download.ts";
import { count } from "../parts/format.ts";
import { IconButton } from "../parts/Icon.tsx";
import { attempt } from "../shell/state.ts";
import { cellText, headings, type TableData } from "./exhibit.ts";
import { Frame } from "./Frame.tsx";
import { PlainTable } from "./PlainTable.tsx";

export async function saveCsv(table: TableData): Promise<void> {
  const rows = table.rows.map((row) =>
    row.map((cell, place) => (Number.isFinite(cell) && !table.isExact ? Number(cellText(table, cell, place)) : cell)),
  );
  download(await lookalike.csv([headings(table), ...rows]), table.title, "csv");
}

export function Note({ note, hint }: Pick<TableData, "note" | "hint">) {
  return note || hint ? <p class="note">{[note, hint].filter(Boolean).join(" ")}</p> : null;
}

interface TableProps extends TableData {
  pageSize?: number;
  /** Shown above it on the full screen. */
  controls?: ComponentChildren;
  /** Makes the first cell of each row a button. */
  onRow?(row: number): unknown;
}

export function Table({ pageSize = 20, onRow, controls, ...table }: TableProps) {
  const { title, rows } = table;
  const [page, setPage] = useState(0);
  const lastPage = Math.max(0, Math.ceil(rows.length / pageSize) - 1);
  const first = Math.min(page, lastPage) * pageSize;
  const button = (
    <button type="button" class="small" aria-label={`CSV of ${title}`} onClick={() => attempt(() => saveCsv(table))}>
      CSV
    </button>
  );
  return (
    <Frame title={title} isWide={table.isWide} buttons={button} controls={controls}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table must scroll by keyboard */}
      <div class="scrolls" tabIndex={0}>
        <PlainTable table={table} first={first} count={pageSize} onRow={onRow} />
      </div>
      {lastPage > 0 && (
        <div class="row end muted">
          {count(first + 1)} to {count(Math.min(rows.length, first + pageSize))} of {count(rows.length)}
          <IconButton
            icon="back"
            label="Previous rows"
            disabled={first === 0}
            onClick={() => setPage(first / pageSize - 1)}
          />
          <IconButton icon="forward" label="Next rows" disabled={page >= lastPage} onClick={() => setPage(page + 1)} />
        </div>
      )}
      <Note {...table} />
    </Frame>
  );
}

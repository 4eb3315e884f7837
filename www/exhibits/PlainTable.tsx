import { cellClass, cellText, headings, type TableData } from "./exhibit.ts";

interface PlainTableProps {
  table: TableData;
  /** The rows to show: all by default. */
  first?: number;
  count?: number;
  /** Makes the first cell of each row a button. */
  onRow?(row: number): unknown;
}

export function PlainTable({ table, first = 0, count = table.rows.length, onRow }: PlainTableProps) {
  const names = headings(table);
  const content = (text: string, row: number, place: number) =>
    onRow && place === 0 ? (
      <button type="button" class="link" onClick={() => onRow(row)}>
        {text}
      </button>
    ) : (
      text
    );
  return (
    <table>
      <thead>
        <tr>
          {names.map((name, place) => (
            <th key={place} scope="col" class={cellClass(table, undefined, place)}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {table.rows.slice(first, first + count).map((row, offset) => (
          <tr key={first + offset}>
            {row.map((cell, place) => (
              <td key={place} class={cellClass(table, row, place)}>
                {content(cellText(table, cell, place), first + offset, place)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

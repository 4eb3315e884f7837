// Any number of thumbnails. Only the rows in view exist, and the arrow keys move among all of them.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Collection, Id, ImageInfo, Month } from "../api/types.ts";
import { type KeptScroll, useKeptScroll } from "../shell/memory.ts";
import { searchWith } from "../shell/route.ts";
import { closeDialogs, inform } from "./dialogs.tsx";
import { count, dateOf, fileName, monthName, plural } from "./format.ts";
import { IconButton } from "./Icon.tsx";
import { Scrubber } from "./Scrubber.tsx";
import { SelectAll, SelectionBar } from "./SelectionBar.tsx";
import { type Ids, type Selection, useSelection } from "./selection.ts";
import { Thumbnail } from "./Thumbnail.tsx";
import { revision, useTask } from "./task.tsx";
import { openViewer } from "./Viewer.tsx";
import { useVirtualRows } from "./virtual-rows.ts";
import { useWidth } from "./width.ts";

interface GridProps {
  collection: Collection;
  ids: Ids;
  /** Puts `ids` under headings. */
  months?: Month[];
  selection?: Selection;
  onPick?(id: Id): void;
  scroll?: KeptScroll;
}

interface Row {
  /** The places of its first picture, and past its last. */
  first: number;
  end: number;
  /** The place of its month, and whether it has that month's heading. */
  month: number;
  isHeaded: boolean;
}

const CAPTION_HEIGHT = 22;
const HEADING_HEIGHT = 40;
const NO_MONTHS: Month[] = [];
const MARKS: Partial<Record<NonNullable<ImageInfo["absence"]>, string>> = {
  missing: "gone",
  changed: "earlier version",
};

/** Each month begins a row. */
function rowsOf(total: number, months: Month[], columns: number): Row[] {
  const rows: Row[] = [];
  for (const [month, size] of (months.length > 0 ? months.map(({ count }) => count) : [total]).entries()) {
    const start = rows.at(-1)?.end ?? 0;
    for (let first = start; first < start + size; first += columns) {
      rows.push({
        first,
        end: Math.min(start + size, first + columns),
        month,
        isHeaded: months.length > 0 && first === start,
      });
    }
  }
  return rows;
}

export function Grid({ collection, ids, months = NO_MONTHS, selection, onPick = searchWith, scroll }: GridProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const width = useWidth(scroller);
  const columns = Math.max(1, Math.floor(width / (width < 600 || innerHeight < 480 ? 104 : 150)));
  const height = Math.max(60, Math.floor(width / columns)) + CAPTION_HEIGHT;
  const layout = useMemo(() => (width ? rowsOf(ids.length, months, columns) : []), [ids, months, columns, width > 0]);
  const heights = useMemo(() => layout.map((row) => height + (row.isHeaded ? HEADING_HEIGHT : 0)), [layout, height]);
  const [rows, isFlying] = useVirtualRows(scroller, heights);
  useKeptScroll(scroller, scroll);
  const items = rows.getVirtualItems();
  const shown = items.flatMap(({ index }) => layout[index] ?? []);
  const [first, last] = [shown[0]?.first ?? 0, shown.at(-1)?.end ?? 0];
  const top = layout[rows.range?.startIndex ?? 0];
  const describe = async () =>
    new Map((await collection.images(ids.slice(first, last))).map((image) => [image.id, image]));
  const images = useTask(describe, [ids, first, last, revision.value]).value;

  const [cursor, setCursor] = useState(0);
  const wantsFocus = useRef(false);
  const tabStop = cursor >= first && cursor < last ? cursor : (top?.first ?? 0);
  useLayoutEffect(() => {
    const button = wantsFocus.current && scroller.current?.querySelector<HTMLElement>(`[data-place="${cursor}"] .pick`);
    if (!button) return;
    wantsFocus.current = false;
    button.focus();
  });

  const rowOf = (place: number) => layout.findIndex((row) => place < row.end);
  const onKeyDown = (event: KeyboardEvent, place: number) => {
    const own = layout[rowOf(place)] as Row;
    const across = (row = own) => Math.min(row.end - 1, row.first + place - own.first);
    const target = {
      ArrowLeft: place - 1,
      ArrowRight: place + 1,
      ArrowUp: across(layout[rowOf(place) - 1]),
      ArrowDown: across(layout[rowOf(place) + 1]),
      Home: 0,
      End: ids.length,
    }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(ids.length - 1, target));
    wantsFocus.current = true;
    setCursor(next);
    rows.scrollToIndex(rowOf(next));
  };

  const cell = (id: Id, place: number, image: ImageInfo | undefined) => {
    const name = image ? fileName(image.path) : "picture";
    const tabIndex = place === tabStop ? 0 : -1;
    const isSelected = selection?.has(id);
    const toggle = (event: MouseEvent) => selection?.toggle(id, event);
    const marks = [image?.absence && MARKS[image.absence], image?.damaged && "damaged"].filter(Boolean);
    const standsIn = months.length > 0 && image?.date && !image.taken;
    return (
      <div key={id} class={isSelected ? "cell selected" : "cell"} data-place={place} style={{ height: `${height}px` }}>
        <button
          type="button"
          class="pick"
          title={image?.path}
          aria-label={name}
          tabIndex={tabIndex}
          onKeyDown={(event) => onKeyDown(event, place)}
          onFocus={() => setCursor(place)}
          onClick={(event) => (selection?.takes(event) ? toggle(event) : onPick(id))}
        >
          <Thumbnail id={id} isPassing={isFlying} />
        </button>
        <span class="caption">
          {marks.length > 0 && <span class="badge">{marks.join(", ")}</span>} {image && name}
        </span>
        {standsIn && (
          <span class="file-date" title={dateOf(image)}>
            file date
          </span>
        )}
        {image && !isFlying && (
          <span class="corners">
            {selection && (
              <IconButton
                icon="check"
                label={`Select ${name}`}
                pressed={isSelected}
                tabIndex={tabIndex}
                onClick={toggle}
              />
            )}
            <IconButton
              icon="expand"
              label={`Open ${name} at full size`}
              tabIndex={tabIndex}
              onClick={() => openViewer(collection, ids, place)}
            />
          </span>
        )}
      </div>
    );
  };

  const heading = ({ first: start, month }: Row) => {
    const { month: name, count: size } = months[month] as Month;
    const select = () => selection?.set([...selection.ids, ...ids.slice(start, start + size)]);
    return (
      <div key={name} class="month" style={{ height: `${HEADING_HEIGHT}px` }}>
        <h2>{monthName(name)}</h2>
        <span class="muted">{count(size)}</span>
        <IconButton icon="check" label={`Select ${monthName(name)}`} onClick={select} />
      </div>
    );
  };
  const row = (one: Row) => [
    ...(one.isHeaded ? [heading(one)] : []),
    ...Array.from(ids.slice(one.first, one.end), (id, offset) => cell(id, one.first + offset, images?.get(id))),
  ];
  const showMonth = (month: number) =>
    rows.scrollToIndex(
      layout.findIndex((one) => one.month === month),
      { align: "start" },
    );
  return (
    <div class="grid-frame">
      <div ref={scroller} class="grid">
        <div
          style={{
            height: `${rows.getTotalSize()}px`,
            paddingTop: `${items[0]?.start ?? 0}px`,
            gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
          }}
        >
          {shown.flatMap(row)}
        </div>
      </div>
      {months.length > 1 && <Scrubber months={months} current={top?.month ?? 0} onChange={showMonth} />}
    </div>
  );
}

/** Those of `ids` that are still in the collection, to look through and to select from. */
export function SelectableGrid({ collection, ids, onPick }: Pick<GridProps, "collection" | "ids" | "onPick">) {
  const findLive = async () => {
    const live = new Set(await collection.browse());
    return ids.filter((id) => live.has(id));
  };
  const shown = useTask(findLive, [ids, revision.value]).value ?? ids;
  const selection = useSelection(shown);
  return (
    <>
      <Grid collection={collection} ids={shown} selection={selection} onPick={onPick} />
      <SelectionBar collection={collection} selection={selection} />
      {selection.ids.length === 0 && (
        <div class="row">
          <SelectAll selection={selection} />
        </div>
      )}
    </>
  );
}

/** What to do with a picture that is picked in a dialog. */
export const leavingDialogs = (onPicked: (id: Id) => unknown) => (id: Id) => {
  closeDialogs();
  onPicked(id);
};

export function showPictures(
  collection: Collection,
  title: string,
  ids: Ids,
  onPicked: (id: Id) => unknown = searchWith,
): void {
  const grid = <SelectableGrid collection={collection} ids={ids} onPick={leavingDialogs(onPicked)} />;
  inform(`${title}: ${plural(ids.length, "picture")}`, grid);
}

/** Lets the user pick one picture of the collection. */
export async function pickPicture(collection: Collection, title: string, onPicked: (id: Id) => unknown): Promise<void> {
  inform(title, <Grid collection={collection} ids={await collection.browse()} onPick={leavingDialogs(onPicked)} />);
}

// Any number of groups, one a row. Only the rows in view exist, and the arrow keys move among all of them.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Id } from "../../api/types.ts";
import { count } from "../../parts/format.ts";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { useVirtualRows } from "../../parts/virtual-rows.ts";
import { useWidth } from "../../parts/width.ts";
import { useKeptScroll } from "../../shell/memory.ts";

const THUMBNAIL_SIDE = 104;
/** The room of a row's text, and of its margins, in lines of the page's font. */
const TEXT_LINES = 3;

export interface GroupRow {
  ids: Id[];
  going: Id[];
  /** What it is, in words. */
  text: ComponentChildren;
  open(): unknown;
  /** Controls of its own. */
  tools?: ComponentChildren;
}

interface Props {
  /** Names the list, whose scroll position is kept. */
  name: string;
  size: number;
  row(place: number): GroupRow;
}

export function GroupList({ name, size, row }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const width = useWidth(scroller);
  const height = THUMBNAIL_SIDE + TEXT_LINES * Number.parseFloat(getComputedStyle(document.body).fontSize);
  const [rows, isFlying] = useVirtualRows(
    scroller,
    useMemo(() => Array(size).fill(height), [size, height]),
  );
  useKeptScroll(scroller, { name: "groups", content: name });
  const room = Math.max(2, Math.floor((width - 40) / (THUMBNAIL_SIDE + 4)));

  const wanted = useRef<number>(undefined);
  const focusWanted = () => {
    const button = scroller.current?.querySelector<HTMLElement>(
      `[aria-posinset="${(wanted.current ?? -1) + 1}"] .strip`,
    );
    if (button) wanted.current = undefined;
    button?.focus();
  };
  useLayoutEffect(focusWanted);
  const onKeyDown = (event: KeyboardEvent, place: number) => {
    const target = { ArrowUp: place - 1, ArrowDown: place + 1, Home: 0, End: size }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    wanted.current = Math.max(0, Math.min(size - 1, target));
    rows.scrollToIndex(wanted.current);
    focusWanted();
  };

  const item = (place: number) => {
    const { ids, going, text, open, tools } = row(place);
    const more = ids.length > room ? `+${count(ids.length - room)}` : "";
    return (
      <li key={place} aria-posinset={place + 1} aria-setsize={size} style={{ height: `${height}px` }}>
        <div class="row">
          <span class="caption">{text}</span>
          {tools}
        </div>
        <button
          type="button"
          class="strip"
          aria-label={`Compare group ${place + 1} ${more}`.trim()}
          onClick={open}
          onKeyDown={(event) => onKeyDown(event, place)}
        >
          {ids.slice(0, room).map((id) => (
            <span key={id} class={going.includes(id) ? "going" : ""}>
              <Thumbnail id={id} isPassing={isFlying} />
            </span>
          ))}
          {more}
        </button>
      </li>
    );
  };
  const items = rows.getVirtualItems();
  return (
    <div ref={scroller} class="group-list" style={{ "--side": `${THUMBNAIL_SIDE}px` }}>
      <ul aria-label="Groups" style={{ height: `${rows.getTotalSize()}px`, paddingTop: `${items[0]?.start ?? 0}px` }}>
        {items.filter(({ index }) => index < size).map(({ index }) => item(index))}
      </ul>
    </div>
  );
}

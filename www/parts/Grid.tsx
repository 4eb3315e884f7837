// Any number of thumbnails. Only the rows in view exist, and the arrow keys move among all of them.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Collection, Id, ImageInfo } from "../api/types.ts";
import { searchWith } from "../shell/route.ts";
import { closeDialogs, inform } from "./dialogs.tsx";
import { fileName, plural } from "./format.ts";
import { IconButton } from "./Icon.tsx";
import { Thumbnail } from "./Thumbnail.tsx";
import { revision, useTask } from "./task.tsx";
import { openViewer } from "./Viewer.tsx";
import { useVirtualRows } from "./virtual-rows.ts";
import { useWidth } from "./width.ts";

export interface Selection {
  ids: ReadonlySet<Id>;
  toggle(place: number, isRange: boolean): void;
}

interface GridProps {
  collection: Collection;
  ids: Uint32Array | Id[];
  selection?: Selection;
  onPick?(id: Id): void;
  /** Keeps the scroll position while the grid is away. */
  memory?: { top: number };
}

const CAPTION_HEIGHT = 22;

export function Grid({ collection, ids, selection, onPick = searchWith, memory }: GridProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const width = useWidth(scroller);
  const columns = Math.max(1, Math.floor(width / (width < 600 ? 104 : 150)));
  const height = Math.max(60, Math.floor(width / columns)) + CAPTION_HEIGHT;
  const [rows, isFlying] = useVirtualRows(scroller, width ? Math.ceil(ids.length / columns) : 0, height);
  const shown = rows.getVirtualItems();
  const [first, last] = [
    (shown[0]?.index ?? 0) * columns,
    Math.min(ids.length, ((shown.at(-1)?.index ?? -1) + 1) * columns),
  ];
  const describe = async () =>
    new Map((await collection.images(ids.slice(first, last))).map((image) => [image.id, image]));
  const images = useTask(describe, [ids, first, last, revision.value]).value;

  const [cursor, setCursor] = useState(0);
  const wantsFocus = useRef(false);
  const tabStop = cursor >= first && cursor < last ? cursor : (rows.range?.startIndex ?? 0) * columns;
  useLayoutEffect(() => {
    const button = wantsFocus.current && scroller.current?.querySelector<HTMLElement>(`[data-place="${cursor}"] .pick`);
    if (!button) return;
    wantsFocus.current = false;
    button.focus();
  });
  useLayoutEffect(() => void (memory && width && scroller.current?.scrollTo(0, memory.top)), [width > 0]);

  const onKeyDown = (event: KeyboardEvent, place: number) => {
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      Home: -ids.length,
      End: ids.length,
    };
    const step = steps[event.key as keyof typeof steps];
    if (!step || event.altKey) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(ids.length - 1, place + step));
    wantsFocus.current = true;
    setCursor(next);
    rows.scrollToIndex(Math.floor(next / columns));
  };

  const cell = (id: Id, place: number, image: ImageInfo | undefined) => {
    const name = image ? fileName(image.path) : "picture";
    const tabIndex = place === tabStop ? 0 : -1;
    const isSelected = selection?.ids.has(id);
    const toggle = (event: MouseEvent) => selection?.toggle(place, event.shiftKey);
    const isSelecting = (event: MouseEvent) =>
      selection && (selection.ids.size > 0 || event.ctrlKey || event.metaKey || event.shiftKey);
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
          onClick={(event) => (isSelecting(event) ? toggle(event) : onPick(id))}
        >
          <Thumbnail id={id} isPassing={isFlying} />
        </button>
        <span class="caption">
          {image?.damaged && <span class="badge">damaged</span>} {image && name}
        </span>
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

  const remember = () => memory && Object.assign(memory, { top: scroller.current?.scrollTop });
  return (
    <div ref={scroller} class="grid" onScroll={remember}>
      <div
        style={{
          height: `${rows.getTotalSize()}px`,
          paddingTop: `${shown[0]?.start ?? 0}px`,
          gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
        }}
      >
        {Array.from(ids.slice(first, last), (id, offset) => cell(id, first + offset, images?.get(id)))}
      </div>
    </div>
  );
}

function offer(collection: Collection, title: string, ids: Uint32Array | Id[], onPicked: (id: Id) => unknown): void {
  const onPick = (id: Id) => {
    closeDialogs();
    onPicked(id);
  };
  inform(title, <Grid collection={collection} ids={ids} onPick={onPick} />);
}

export function showPictures(
  collection: Collection,
  title: string,
  ids: Uint32Array | Id[],
  onPicked: (id: Id) => unknown = searchWith,
): void {
  offer(collection, `${title}: ${plural(ids.length, "picture")}`, ids, onPicked);
}

/** Lets the user pick one picture of the collection. */
export async function pickPicture(collection: Collection, title: string, onPicked: (id: Id) => unknown): Promise<void> {
  offer(collection, title, await collection.browse(), onPicked);
}

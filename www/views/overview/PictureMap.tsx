// The map is cut into square cells that halve with each level of zoom, and each cell shows one of its pictures.
import { select } from "d3-selection";
import { type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Collection, Id, MapLayout } from "../../api/types.ts";
import { fileName } from "../../parts/format.ts";
import { IconButton } from "../../parts/Icon.tsx";
import { SelectionBar } from "../../parts/SelectionBar.tsx";
import { useSelection } from "../../parts/selection.ts";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { useTask } from "../../parts/task.tsx";
import { useWidth } from "../../parts/width.ts";
import { panOf, ZOOM_KEYS } from "../../parts/zoom.ts";
import { keep, kept } from "../../shell/memory.ts";
import { searchWith, visit } from "../../shell/route.ts";

const SMALLEST_CELL = 40;
/** Zooming enlarges the tiles up to about this many times, besides showing more of them. */
const MOST_GROWTH = 3;
const MOST_SPLIT = 1024;

/** The first picture of a cell is also the first of one of its quarters, so nothing vanishes on zooming in. */
function cellsOf({ ids, positions }: MapLayout, columns: number, rows: number): Map<number, Id> {
  const cells = new Map<number, Id>();
  const along = (fraction = 0, count: number) => Math.min(count - 1, Math.floor(fraction * count));
  for (let slot = ids.length - 1; slot >= 0; slot--) {
    cells.set(along(positions[2 * slot + 1], rows) * columns + along(positions[2 * slot], columns), ids[slot] as Id);
  }
  return cells;
}

/** The split at which every picture has a cell, or a finer one would show no more. Past it, the map only empties. */
function deepestSplit(layout: MapLayout, columns: number, rows: number): number {
  const shown = (split: number) => cellsOf(layout, columns * split, rows * split).size;
  let split = 1;
  while (split < MOST_SPLIT && shown(4 * split) > shown(split)) split *= 2;
  return split;
}

/** Left, top, right and bottom. */
type Box = [number, number, number, number];

/** All pictures in a box, in fractions of the map's sides: also those that share a tile with another. */
function picturesIn({ ids, positions }: MapLayout, [left, top, right, bottom]: Box): Id[] {
  const isWithin = (value = 0, least: number, most: number) => least <= value && value <= most;
  return [...ids].filter(
    (_, slot) => isWithin(positions[2 * slot], left, right) && isWithin(positions[2 * slot + 1], top, bottom),
  );
}

export function PictureMap({ collection, layout }: { collection: Collection; layout: MapLayout }) {
  const frame = useRef<HTMLDivElement>(null);
  const [width, height] = [useWidth(frame), frame.current?.clientHeight ?? 0];
  const [{ x, y, k }, setTransform] = useState(zoomIdentity);
  const [behaviour] = useState(() => zoom<HTMLDivElement, unknown>().clickDistance(4));
  const cellsAlong = (side: number) => Math.max(1, Math.floor(side / SMALLEST_CELL));
  const target = () => select(frame.current as HTMLDivElement);
  useLayoutEffect(() => {
    behaviour.scaleExtent([1, MOST_GROWTH * deepestSplit(layout, cellsAlong(width), cellsAlong(height))]);
    behaviour.translateExtent([
      [0, 0],
      [width, height],
    ]);
    // The position is kept in fractions, so that it suits a window of another size.
    const [left, top, scale] = kept<number[]>("map") ?? [];
    const onEnd = ({ x, y, k }: ZoomTransform) => keep("map", [x / width, y / height, k]);
    behaviour.on("zoom", ({ transform }) => setTransform(transform)).on("end", null);
    target().call(behaviour);
    if (width === 0 || height === 0) return;
    behaviour.transform(target(), zoomIdentity.translate((left ?? 0) * width, (top ?? 0) * height).scale(scale ?? 1));
    behaviour.on("end", ({ transform }) => onEnd(transform));
  }, [layout, width, height, visit.value]);

  const split = 2 ** Math.floor(Math.log2(k / Math.min(MOST_GROWTH, Math.sqrt(k))));
  const [columns, rows] = [cellsAlong(width) * split, cellsAlong(height) * split];
  const cells = useMemo(() => cellsOf(layout, columns, rows), [layout, columns, rows]);
  const [across, down] = [(width * k) / columns, (height * k) / rows];
  const tiles: { id: Id; style: Record<string, string> }[] = [];
  for (let row = Math.max(0, Math.floor(-y / down)); row < rows && row * down + y < height; row++) {
    for (let column = Math.max(0, Math.floor(-x / across)); column < columns && column * across + x < width; column++) {
      const id = cells.get(row * columns + column);
      if (id === undefined) continue;
      const style = {
        width: `${across}px`,
        height: `${down}px`,
        transform: `translate(${column * across + x}px, ${row * down + y}px)`,
      };
      tiles.push({ id, style });
    }
  }
  const ids = tiles.map(({ id }) => id);
  const findPaths = async () => new Map((await collection.images(ids)).map(({ id, path }) => [id, path]));
  const paths = useTask(findPaths, [String(ids)]).value;

  const selection = useSelection(layout.ids);
  const [isSelecting, setSelecting] = useState(false);
  const origin = useRef<[number, number]>(undefined);
  const [box, setBox] = useState<Box>();
  /** Selects the pictures of every tile that a box on the screen touches. */
  const selectIn = ([left, top, right, bottom]: Box) => {
    const [column, row] = [(at: number) => Math.floor((at - x) / across), (at: number) => Math.floor((at - y) / down)];
    const cells: Box = [
      column(left) / columns,
      row(top) / rows,
      (column(right) + 1) / columns,
      (row(bottom) + 1) / rows,
    ];
    selection.set([...selection.ids, ...picturesIn(layout, cells)]);
  };
  const pointOf = ({ currentTarget, clientX, clientY }: PointerEvent): [number, number] => {
    const { left, top } = (currentTarget as HTMLElement).getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const begin = (event: PointerEvent) => {
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    origin.current = pointOf(event);
  };
  const boxTo = (event: PointerEvent): Box | undefined => {
    if (!origin.current) return undefined;
    const [[x0, y0], [x1, y1]] = [origin.current, pointOf(event)];
    return [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
  };
  const finish = (drawn?: Box) => {
    if (drawn) selectIn(drawn);
    origin.current = undefined;
    setBox(undefined);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const [pan, factor] = [panOf(event.key, k), ZOOM_KEYS[event.key]];
    if (event.altKey || event.ctrlKey || event.metaKey || !(pan || factor)) return;
    event.preventDefault();
    // A tile that leaves the view would take the keyboard's place with it.
    if (frame.current?.contains(document.activeElement)) frame.current.focus();
    if (pan) behaviour.translateBy(target(), ...pan);
    if (factor) behaviour.scaleBy(target(), factor);
  };
  return (
    <div class="map-frame">
      <section class="map" aria-label="Map. The arrow keys move it, and plus and minus zoom." onKeyDown={onKeyDown}>
        <span class="row zoom">
          <button
            type="button"
            class={isSelecting ? "main" : ""}
            aria-pressed={isSelecting}
            onClick={() => setSelecting(!isSelecting)}
          >
            Select a region
          </button>
          <button type="button" onClick={() => selectIn([0, 0, width - 1, height - 1])}>
            Select all in view
          </button>
          <IconButton icon="plus" label="Zoom in" onClick={() => behaviour.scaleBy(target(), 2)} />
          <IconButton icon="minus" label="Zoom out" onClick={() => behaviour.scaleBy(target(), 0.5)} />
        </span>
        <div ref={frame} class="tiles" tabIndex={-1}>
          {tiles.map(({ id, style }) => (
            <button
              key={id}
              type="button"
              class={selection.has(id) ? "tile selected" : "tile"}
              style={style}
              title={paths?.get(id)}
              aria-label={`${selection.ids.length > 0 ? "Select" : "Search with"} ${fileName(paths?.get(id) ?? "this picture")}`}
              aria-pressed={selection.ids.length > 0 ? selection.has(id) : undefined}
              onClick={(event) => (selection.takes(event) ? selection.toggle(id, { shiftKey: false }) : searchWith(id))}
            >
              <Thumbnail id={id} />
            </button>
          ))}
        </div>
        {isSelecting && (
          <div
            class="lasso"
            onPointerDown={begin}
            onPointerMove={(event) => setBox(boxTo(event))}
            onPointerUp={(event) => finish(boxTo(event))}
            onPointerCancel={() => finish()}
          >
            {box && (
              <span
                style={{
                  left: `${box[0]}px`,
                  top: `${box[1]}px`,
                  width: `${box[2] - box[0]}px`,
                  height: `${box[3] - box[1]}px`,
                }}
              />
            )}
          </div>
        )}
      </section>
      <SelectionBar collection={collection} selection={selection} />
    </div>
  );
}

// The map is cut into square cells that halve with each level of zoom, and each cell shows one of its pictures.
import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Collection, Id, MapLayout } from "../../api/types.ts";
import { fileName } from "../../parts/format.ts";
import { IconButton } from "../../parts/Icon.tsx";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { useTask } from "../../parts/task.tsx";
import { useWidth } from "../../parts/width.ts";
import { searchWith } from "../../shell/route.ts";

const SMALLEST_CELL = 40;
/** Zooming enlarges the tiles up to about this many times, besides showing more of them. */
const MOST_GROWTH = 3;
const MOST_SPLIT = 1024;
const PAN_STEP = 80;
const PANS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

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
    target().call(behaviour.on("zoom", ({ transform }) => setTransform(transform)));
  }, [layout, width, height]);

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

  const onKeyDown = (event: KeyboardEvent) => {
    const [pan, factor] = [PANS[event.key], { "+": 2, "=": 2, "-": 0.5 }[event.key]];
    if (event.altKey || event.ctrlKey || event.metaKey || !(pan || factor)) return;
    event.preventDefault();
    // A tile that leaves the view would take the keyboard's place with it.
    if (frame.current?.contains(document.activeElement)) frame.current.focus();
    if (pan) behaviour.translateBy(target(), (pan[0] * PAN_STEP) / k, (pan[1] * PAN_STEP) / k);
    if (factor) behaviour.scaleBy(target(), factor);
  };
  return (
    <section class="map" aria-label="Map. The arrow keys move it, and plus and minus zoom." onKeyDown={onKeyDown}>
      <span class="row zoom">
        <IconButton icon="plus" label="Zoom in" onClick={() => behaviour.scaleBy(target(), 2)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => behaviour.scaleBy(target(), 0.5)} />
      </span>
      <div ref={frame} class="tiles" tabIndex={-1}>
        {tiles.map(({ id, style }) => (
          <button
            key={id}
            type="button"
            class="tile"
            style={style}
            title={paths?.get(id)}
            aria-label={`Search with ${fileName(paths?.get(id) ?? "this picture")}`}
            onClick={() => searchWith(id)}
          >
            <Thumbnail id={id} />
          </button>
        ))}
      </div>
    </section>
  );
}

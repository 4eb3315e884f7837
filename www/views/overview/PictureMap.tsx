// The map is cut into square cells that halve with each level of zoom, and each cell shows one of its pictures.
import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Id, MapLayout } from "../../api/types.ts";
import { IconButton } from "../../parts/Icon.tsx";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { useWidth } from "../../parts/width.ts";
import { searchWith } from "../../shell/route.ts";

const SMALLEST_CELL = 40;
const DEEPEST_LEVEL = 10;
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

export function PictureMap({ layout }: { layout: MapLayout }) {
  const frame = useRef<HTMLDivElement>(null);
  const [width, height] = [useWidth(frame), frame.current?.clientHeight ?? 0];
  const [{ x, y, k }, setTransform] = useState(zoomIdentity);
  const [behaviour] = useState(() =>
    zoom<HTMLDivElement, unknown>()
      .scaleExtent([1, 2 ** DEEPEST_LEVEL])
      .clickDistance(4),
  );
  const target = () => select(frame.current as HTMLDivElement);
  useLayoutEffect(() => {
    behaviour.translateExtent([
      [0, 0],
      [width, height],
    ]);
    target().call(behaviour.on("zoom", ({ transform }) => setTransform(transform)));
  }, [width, height]);

  const split = 2 ** Math.floor(Math.log2(k));
  const [columns, rows] = [width, height].map((side) => Math.max(1, Math.floor(side / SMALLEST_CELL)) * split) as [
    number,
    number,
  ];
  const cells = useMemo(() => cellsOf(layout, columns, rows), [layout, columns, rows]);
  const [across, down] = [(width * k) / columns, (height * k) / rows];
  const tiles = [];
  for (let row = Math.max(0, Math.floor(-y / down)); row < rows && row * down + y < height; row++) {
    for (let column = Math.max(0, Math.floor(-x / across)); column < columns && column * across + x < width; column++) {
      const id = cells.get(row * columns + column);
      if (id === undefined) continue;
      const style = {
        width: `${across}px`,
        height: `${down}px`,
        transform: `translate(${column * across + x}px, ${row * down + y}px)`,
      };
      tiles.push(
        <button
          key={id}
          type="button"
          class="tile"
          style={style}
          aria-label={`Search with picture ${id}`}
          onClick={() => searchWith(id)}
        >
          <Thumbnail id={id} />
        </button>,
      );
    }
  }

  const onKeyDown = (event: KeyboardEvent) => {
    const [pan, factor] = [PANS[event.key], { "+": 2, "=": 2, "-": 0.5 }[event.key]];
    if (event.altKey || event.ctrlKey || event.metaKey || !(pan || factor)) return;
    event.preventDefault();
    if (pan) behaviour.translateBy(target(), (pan[0] * PAN_STEP) / k, (pan[1] * PAN_STEP) / k);
    if (factor) behaviour.scaleBy(target(), factor);
  };
  return (
    <section class="map" aria-label="Map. The arrow keys move it, and plus and minus zoom." onKeyDown={onKeyDown}>
      <span class="row zoom">
        <IconButton icon="plus" label="Zoom in" onClick={() => behaviour.scaleBy(target(), 2)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => behaviour.scaleBy(target(), 0.5)} />
      </span>
      <div ref={frame} class="tiles">
        {tiles}
      </div>
    </section>
  );
}

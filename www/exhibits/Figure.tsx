import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { download } from "../parts/download.ts";
import { useWidth } from "../parts/width.ts";
import { attempt } from "../shell/state.ts";
import type { Exhibit, FigureData } from "./exhibit.ts";
import { Table } from "./Table.tsx";

const EXPORT_WIDTH = 720;
const PNG_SCALE = 2;

/** The plot in black on white, whatever the page's theme. */
export function forPrint({ draw }: FigureData): SVGSVGElement {
  const svg = draw(EXPORT_WIDTH);
  svg.style.color = "#111";
  svg.style.background = "#fff";
  svg.style.setProperty("--plot-background", "#fff");
  return svg;
}

const svgOf = (figure: FigureData) =>
  new Blob([new XMLSerializer().serializeToString(forPrint(figure))], { type: "image/svg+xml" });

async function pngOf(figure: FigureData): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svgOf(figure));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

interface FigureProps extends FigureData {
  /** For plots that answer the pointer: called with each SVG that is put on show. */
  onDrawn?(svg: SVGSVGElement & { value?: unknown }): void;
  children?: ComponentChildren;
}

export function Figure({ onDrawn, children, ...figure }: FigureProps) {
  const { title, note, draw } = figure;
  const holder = useRef<HTMLDivElement>(null);
  const width = useWidth(holder);
  useLayoutEffect(() => {
    if (!width) return;
    const svg = draw(width);
    onDrawn?.(svg);
    holder.current?.replaceChildren(svg);
  }, [draw, width]);
  return (
    <figure class={figure.isWide ? "exhibit full" : "exhibit"}>
      <figcaption class="heading">
        <h2>{title}</h2>
        <button
          type="button"
          class="small"
          aria-label={`SVG of ${title}`}
          onClick={() => download(svgOf(figure), title, "svg")}
        >
          SVG
        </button>
        <button
          type="button"
          class="small"
          aria-label={`PNG of ${title}`}
          onClick={() => attempt(async () => download(await pngOf(figure), title, "png"))}
        >
          PNG
        </button>
      </figcaption>
      <div ref={holder} class="plot" role="img" aria-label={title} />
      {children}
      {note && <p class="note">{note}</p>}
    </figure>
  );
}

export function Exhibits({ list }: { list: Exhibit[] }) {
  return (
    <div class="exhibits">
      {list.map((one) => ("draw" in one ? <Figure key={one.title} {...one} /> : <Table key={one.title} {...one} />))}
    </div>
  );
}

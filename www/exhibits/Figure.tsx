import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { download } from "../parts/download.ts";
import { useWidth } from "../parts/width.ts";
import { attempt } from "../shell/state.ts";
import type { Exhibit, FigureData } from "./exhibit.ts";
import { Frame } from "./Frame.tsx";
import { Note, Table } from "./Table.tsx";

const EXPORT_WIDTH = 720;
const LEAST_FULL_WIDTH = 420;
const PNG_SCALE = 2;

/** The plot in black on white, whatever the page's theme. */
export function forPrint({ draw }: FigureData): SVGSVGElement {
  const svg = draw(EXPORT_WIDTH);
  svg.style.color = "#111";
  svg.style.background = "#fff";
  svg.style.setProperty("--plot-background", "#fff");
  return svg;
}

/** A label may hold these. XML forbids them, even escaped, and the serialiser lets them through. */
const NOT_XML = /[^\t\n\r -\uFFFD\u{10000}-\u{10FFFF}]/gu;

function svgOf(figure: FigureData): Blob {
  const text = new XMLSerializer().serializeToString(forPrint(figure));
  return new Blob([text.replace(NOT_XML, "\uFFFD")], { type: "image/svg+xml" });
}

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
  /** Shown above it on the full screen, where the rest of the page is hidden. */
  controls?: ComponentChildren;
  children?: ComponentChildren;
}

export function Figure({ onDrawn, controls, children, ...figure }: FigureProps) {
  const { title, draw } = figure;
  const holder = useRef<HTMLDivElement>(null);
  const [isFullScreen, setFullScreen] = useState(false);
  const room = useWidth(holder);
  // On the full screen it is drawn small and scaled up, so that its text can be read from the back of a hall.
  const width = isFullScreen ? Math.min(EXPORT_WIDTH, Math.max(innerHeight, LEAST_FULL_WIDTH)) : room;
  useLayoutEffect(() => {
    if (!width) return;
    const svg = draw(width);
    onDrawn?.(svg);
    holder.current?.replaceChildren(svg);
  }, [draw, width]);
  const buttons = (
    <>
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
    </>
  );
  return (
    <Frame title={title} isWide={figure.isWide} buttons={buttons} controls={controls} onFullScreen={setFullScreen}>
      <div ref={holder} class="plot" role="img" aria-label={title} />
      {children}
      <Note {...figure} />
    </Frame>
  );
}

export function Exhibits({ list }: { list: Exhibit[] }) {
  return (
    <div class="exhibits">
      {list.map((one) =>
        "draw" in one ? <Figure key={one.title} {...one} /> : <Table key={one.title} pageSize={24} {...one} />,
      )}
    </div>
  );
}

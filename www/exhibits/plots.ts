// The look of every plot.
import { dot, line, type Markish, type PlotOptions, plot, text } from "@observablehq/plot";

const PALETTE = [
  "#3f74e0",
  "#e8912d",
  "#2fa57a",
  "#dc4f5e",
  "#9a63d6",
  "#21a7c4",
  "#b0863b",
  "#e06fb5",
  "#7d9a2c",
  "#7b8494",
];
const LEGEND_LINE = 18;
export const MARGINS = { marginLeft: 56, marginRight: 20, marginTop: 28, marginBottom: 42 };

/** Past the palette, hues a golden angle apart stay distinct. */
export const colourOf = (index: number) => PALETTE[index] ?? `hsl(${(index * 137.5) % 360} 60% 52%)`;

export function drawPlot(width: number, options: PlotOptions): SVGSVGElement {
  const style = {
    fontSize: "13px",
    fontFamily: "system-ui, sans-serif",
    background: "transparent",
    overflow: "visible",
  };
  const height = Math.min(420, Math.max(260, width * 0.62));
  const svg = plot({ width, height, grid: true, ...MARGINS, style, ...options });
  // The figure is announced as one image, and a label on a bare group is not valid ARIA.
  for (const group of svg.querySelectorAll("g[aria-label]")) group.removeAttribute("aria-label");
  return svg as SVGSVGElement;
}

export interface Series {
  name: string;
  points: [number, number][];
  colour: number;
  dashed?: boolean;
  dots?: boolean;
}

/** Lines with their legend inside the SVG, so that an exported plot is whole. */
export function linePlot(width: number, series: Series[], { marks = [], y, ...options }: PlotOptions): SVGSVGElement {
  const columns = Math.max(1, Math.floor((width - 50) / (40 + 7 * Math.max(...series.map(({ name }) => name.length)))));
  const legendHeight = series.length > 1 ? Math.ceil(series.length / columns) * LEGEND_LINE + 6 : 0;
  const drawn = series.flatMap(({ name, points, colour, dashed, dots }, place): Markish[] => {
    const stroke = colourOf(colour);
    const [dx, dy] = [
      ((place % columns) * (width - 50)) / columns - 46,
      Math.floor(place / columns) * LEGEND_LINE - legendHeight - 22,
    ];
    const key = { frameAnchor: "top-left", dy } as const;
    return [
      line(points, { stroke, strokeWidth: 2.2, strokeDasharray: dashed ? "6 5" : undefined }),
      dots ? dot(points, { fill: stroke, r: 3 }) : null,
      legendHeight
        ? [text([dashed ? "╍╍" : "━━"], { ...key, dx, fill: stroke }), text([name], { ...key, dx: dx + 28 })]
        : null,
    ];
  });
  const height = Math.min(400, Math.max(260, width * 0.6)) + legendHeight;
  return drawPlot(width, {
    height,
    marginTop: 28 + legendHeight,
    y: { labelAnchor: "center", ...y },
    marks: [...drawn, ...marks],
    ...options,
  });
}

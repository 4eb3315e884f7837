// Points and centroids on a plane.
import { dot, type Markish, text } from "@observablehq/plot";
import { colourOf, drawPlot, MARGINS } from "./plots.ts";

/** Rings in their clusters' colours. */
export function centroidMarks(centroids: number[][], isNumbered = true): Markish {
  const ring = dot(centroids, {
    r: isNumbered ? 10 : 5,
    fill: "var(--plot-background)",
    stroke: (_, at) => colourOf(at),
    strokeWidth: 3,
  });
  return [ring, isNumbered ? text(centroids, { text: (_, at) => at + 1, fontWeight: 700, fontSize: 11 }) : null];
}

/** Both axes have one scale, so that the centroid that looks nearest to a point is the nearest. */
export function drawPsnrPlane(width: number, points: number[][], marks: Markish[]): SVGSVGElement {
  const height = Math.min(460, Math.max(280, width * 0.7));
  const { marginLeft, marginRight, marginTop, marginBottom } = MARGINS;
  const axes = [width - marginLeft - marginRight, height - marginTop - marginBottom].map((pixels, axis) => {
    const values = points.map((point) => point[axis] as number);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return { pixels, middle: (low + high) / 2, span: Math.max(0.5, high - low) };
  });
  const decibelsPerPixel = 1.1 * Math.max(...axes.map(({ span, pixels }) => span / pixels));
  const [x, y] = axes.map(({ middle, pixels }) => [-0.5, 0.5].map((side) => middle + side * pixels * decibelsPerPixel));
  return drawPlot(width, {
    height,
    x: { label: "PSNR-min (dB)", domain: x },
    y: { label: "PSNR-max (dB)", domain: y },
    marks,
  });
}

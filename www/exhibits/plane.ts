// Points and centroids on a plane.
import { dot, type Markish, type RenderFunction } from "@observablehq/plot";
import { create } from "d3-selection";
import { colourOf, drawPlot, MARGINS } from "./plots.ts";

const RING_RADIUS = 10;
/** Between the centres of two rings that just do not touch. */
const RING_SPACING = 2 * RING_RADIUS + 4;

type Place = [x: number, y: number];

/** Each ring stays on its centroid if there is room, and else takes the nearest free place inside the plot. */
function ringPlaces(centres: Place[], isInside: (place: Place) => boolean): Place[] {
  const taken: Place[] = [];
  const apart = ([x, y]: Place, [otherX, otherY]: Place) => Math.hypot(x - otherX, y - otherY);
  for (const [x, y] of centres) {
    // A spiral that starts upwards and downwards, as LBG's centroids lie side by side.
    const spiral = Array.from({ length: 240 }, (_, step): Place => {
      const [reach, angle] = [
        RING_SPACING * (1 + Math.floor(step / 12) / 2),
        (step % 2) * Math.PI + (step >> 1) * (Math.PI / 6),
      ];
      return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
    });
    const isFree = (place: Place) => taken.every((other) => apart(place, other) >= RING_SPACING - 1e-6);
    const hidesNone = (place: Place) => centres.every((centre) => apart(place, centre) > RING_RADIUS + 4);
    const isAlone = centres.filter((centre) => apart([x, y], centre) <= RING_RADIUS + 4).length === 1;
    const aside = () => spiral.find((place) => isInside(place) && isFree(place) && hidesNone(place));
    taken.push((isAlone && isFree([x, y]) ? undefined : aside()) ?? [x, y]);
  }
  return taken;
}

/** Rings in their clusters' colours. A numbered ring that had to move aside is tied to its centroid by a line. */
export function centroidMarks(centroids: number[][], isNumbered = true): Markish {
  const ring = { fill: "var(--plot-background)", stroke: (_: unknown, at: number) => colourOf(at), strokeWidth: 3 };
  if (!isNumbered) return dot(centroids, { ...ring, r: 5 });
  const numbered: RenderFunction = (_, { x, y }, __, { width, height, marginLeft, marginBottom }) => {
    const centres = centroids.map(([across, up]): Place => [x?.(across), y?.(up)]);
    const isInside = ([left, top]: Place) =>
      left > marginLeft + RING_RADIUS &&
      left < width - RING_RADIUS &&
      top > RING_SPACING &&
      top < height - marginBottom - RING_RADIUS;
    const group = create<SVGGElement>("svg:g").attr("class", "centroids");
    const [ties, rings] = [group.append("g").attr("stroke", "currentColor"), group.append("g")];
    for (const [at, [left, top]] of ringPlaces(centres, isInside).entries()) {
      const mark = rings.append("g").attr("transform", `translate(${left} ${top})`);
      ties.append("path").attr("d", `M${centres[at]}L${left},${top}`);
      ties.append("circle").attr("transform", `translate(${centres[at]})`).attr("r", 2.5).attr("fill", "currentColor");
      mark
        .append("circle")
        .attr("r", RING_RADIUS)
        .attr("fill", ring.fill)
        .attr("stroke", colourOf(at))
        .attr("stroke-width", 3);
      mark
        .append("text")
        .text(at + 1)
        .attr("y", "0.35em")
        .attr("font-size", 11)
        .attr("font-weight", 700);
    }
    return group.node();
  };
  // The first is invisible, and only makes the scales hold the centroids.
  return [dot(centroids, { stroke: "none" }), numbered];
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

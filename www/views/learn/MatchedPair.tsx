// A query beside a hit, with keypoints and the lines between them.
import { useEffect, useMemo } from "preact/hooks";
import type { Collection, Id, MatchLesson, Region } from "../../api/types.ts";
import { fixed, plural } from "../../parts/format.ts";
import { useTask } from "../../parts/task.tsx";
import "./matching.css";

/** A keypoint of the query and one of the hit, by their numbers. */
export type Link = [number, number];

export interface Lines {
  links: Link[];
  kind: "faint" | "agreeing" | "drawn";
  colourOf?(place: number): string;
}

export interface PairProps {
  collection: Collection;
  pair: [Id | Blob, Id | Blob];
  /** The part of the query that was searched with. */
  region: Region | undefined;
}

export interface Drawing {
  lines: Lines[];
  showsKeypoints?: boolean;
  showsOutline?: boolean;
}

/** The longer side of each picture, and the gap between them. */
const [SIDE, GAP] = [500, 24];
/** More would hide the pictures. */
const [MOST_LINES, MOST_KEYPOINTS] = [90, 200];
/** A blob is about this many times as wide as its blur. */
const RADIUS_BY_BLUR = 2;

export function useMatchLesson({ collection, pair: [picture, hit], region }: PairProps) {
  return useTask((job) => collection.prove(region ? { picture, region } : picture, hit, job), [picture, hit, region]);
}

export function conclusion({ proof: { found, points, coverage } }: MatchLesson): string {
  const agreeing = `${plural(points.length, "point")} in agreement, covering ${fixed(coverage, 0)}% of the overlap`;
  if (found) return `Confirmed, with ${agreeing}.${found.mirrored ? " One is mirrored." : ""}`;
  if (points.length === 0) return "Not confirmed: no map lays the keypoints of one picture on those of the other.";
  return `Not confirmed, with only ${agreeing}. Chance, a logo or a repeated pattern can give as much.`;
}

export const finalDrawing = ({ proof: { found, points } }: MatchLesson): Drawing => ({
  lines: [{ links: points, kind: found ? "agreeing" : "faint" }],
  showsOutline: true,
});

export function MatchedPair({ lesson, drawing, label }: { lesson: MatchLesson; drawing: Drawing; label: string }) {
  const { pictures, shapes, proof } = lesson;
  const urls = useMemo(
    () => pictures.map((png) => URL.createObjectURL(new Blob([png], { type: "image/png" }))),
    [pictures],
  );
  useEffect(() => () => urls.forEach(URL.revokeObjectURL), [urls]);
  const height = SIDE * Math.max(shapes[0][1], shapes[1][1]);
  const box = (side: 0 | 1) => {
    const [across, down] = shapes[side];
    return {
      x: side * (SIDE * shapes[0][0] + GAP),
      y: (height - SIDE * down) / 2,
      width: SIDE * across,
      height: SIDE * down,
    };
  };
  const boxes = [box(0), box(1)] as const;
  const at = (side: 0 | 1, number: number) => {
    const [x = 0, y = 0] = proof.keypoints[side][number]?.place ?? [];
    return [boxes[side].x + SIDE * x, boxes[side].y + SIDE * y] as const;
  };
  const keypoints = (side: 0 | 1) =>
    proof.keypoints[side].slice(0, MOST_KEYPOINTS).map(({ arrow }, number) => {
      const [[x, y], [dx = 0, dy = 0]] = [at(side, number), arrow.map((part) => part * SIDE * RADIUS_BY_BLUR)];
      return (
        <g key={number} class="keypoint">
          <circle cx={x} cy={y} r={Math.hypot(dx, dy)} />
          <line x1={x} y1={y} x2={x + dx} y2={y + dy} />
        </g>
      );
    });
  const lines = ({ links, kind, colourOf }: Lines) =>
    links.map(([from, to], place) => {
      if (place % Math.ceil(links.length / MOST_LINES) !== 0) return null;
      const [[x1, y1], [x2, y2]] = [at(0, from), at(1, to)];
      return (
        <g key={`${kind} ${place}`} class={kind} style={{ color: colourOf?.(place) }}>
          <line {...{ x1, y1, x2, y2 }} />
          <circle cx={x1} cy={y1} r={2.5} />
          <circle cx={x2} cy={y2} r={2.5} />
        </g>
      );
    });
  const { x, y, width, height: hitHeight } = boxes[1];
  const outline = drawing.showsOutline && proof.found?.outline.map(([u, v]) => `${x + u * width},${y + v * hitHeight}`);
  return (
    <svg class="matched-pair" viewBox={`0 0 ${x + width} ${height}`} role="img" aria-label={label}>
      {boxes.map((place, side) => (
        <image key={side} href={urls[side]} preserveAspectRatio="none" {...place} />
      ))}
      {drawing.showsKeypoints && [keypoints(0), keypoints(1)]}
      {drawing.lines.map(lines)}
      {outline && <polygon points={outline.join(" ")} />}
    </svg>
  );
}

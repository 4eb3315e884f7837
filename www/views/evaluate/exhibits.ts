// The tables and plots of an evaluation.
import { cell, dot, text } from "@observablehq/plot";
import type { Evaluation, Setup } from "../../api/types.ts";
import type { Exhibit, FigureData, TableData } from "../../exhibits/exhibit.ts";
import { drawPlot, linePlot, type Series } from "../../exhibits/plots.ts";
import { DISTANCES, fixed, plural } from "../../parts/format.ts";
import { methodInfo } from "../../shell/state.ts";

export type Confusion = Evaluation["confusion"][number];

const MOST_MATRIX_CATEGORIES = 40;
const PERCENT = { domain: [0, 100] };

export function nameOf({ method, distance, codebookSize, k, probes, rerank, categories }: Setup): string {
  const parts = [
    methodInfo(method).title,
    distance && DISTANCES[distance],
    codebookSize && `size ${codebookSize}`,
    probes && `${probes} of ${k} clusters`,
    rerank === false && "no re-ranking",
    categories && plural(categories, "category", "categories"),
  ];
  return parts.filter(Boolean).join(", ");
}

export function scoreTable(runs: Evaluation[]): TableData {
  const precisions = runs[0]?.precisionAt.map(([k]): [string, number] => [`P@${k}`, 2]) ?? [];
  return {
    title: "Scores (%)",
    isWide: true,
    note: "Every labelled picture is a query. Crossover counts the query among the results, as the second paper does; mAP and P@k leave it out.",
    columns: ["Run", ["Crossover", 2], ["mAP", 2], ...precisions, "Queries", "Records searched"],
    rows: runs.map((run) => [
      nameOf(run.setup),
      run.crossover,
      run.map,
      ...run.precisionAt.map(([, value]) => value),
      run.queries,
      run.searched,
    ]),
  };
}

export function precisionRecall(runs: Evaluation[]): FigureData {
  const series = runs.map(
    (run, colour): Series => ({
      name: nameOf(run.setup),
      colour,
      points: run.precisionRecall.map((at) => [at.recall, at.precision]),
    }),
  );
  return {
    title: "Precision against recall",
    isWide: true,
    note: "Interpolated, with the query left out.",
    draw: (width) =>
      linePlot(width, series, { x: { label: "Recall (%)", ...PERCENT }, y: { label: "Precision (%)", ...PERCENT } }),
  };
}

export function byRank({ byRank: curve, crossover, categories, queries, setup }: Evaluation): FigureData {
  const series = (["precision", "recall"] as const).map(
    (name, colour): Series => ({ name, colour, points: curve.map((at) => [at.rank ?? 0, at[name]]) }),
  );
  const crossing = [[categories.reduce((sum, { count }) => sum + count * count, 0) / queries, crossover]];
  const isEven = categories.every(({ count }) => count === categories[0]?.count);
  const marks = () => [
    dot(crossing, { r: 5, fill: "currentColor" }),
    text(crossing, { text: [`crossover ${fixed(crossover)}%`], textAnchor: "start", dx: 12 }),
  ];
  return {
    title: `Precision and recall against rank: ${nameOf(setup)}`,
    note: isEven
      ? "They cross at the size of the category."
      : "Each query has its crossover at its own category’s size; the dot is their mean.",
    draw: (width) => linePlot(width, series, { x: { label: "Rank" }, y: { label: "%", ...PERCENT }, marks: marks() }),
  };
}

export const categoryTable = ({ categories, setup }: Evaluation): TableData => ({
  title: `By category: ${nameOf(setup)}`,
  columns: ["Category", "Pictures", ["Crossover (%)", 2], ["mAP (%)", 2]],
  rows: categories.map(({ label, count, crossover, map }) => [label, count, crossover, map]),
});

export const labelOf = ({ categories }: Evaluation, category: number | undefined) =>
  categories[category ?? -1]?.label ?? "(none)";

/** Mistakes first, the largest at the top. */
export const sortedCells = ({ confusion }: Evaluation) =>
  confusion.toSorted(
    (a, b) => Number(a.actual === a.found) - Number(b.actual === b.found) || b.ids.length - a.ids.length,
  );

export const confusionTable = (run: Evaluation): TableData => ({
  title: `Confusions: ${nameOf(run.setup)}`,
  columns: ["Category of the query", "Category of its nearest picture", "Queries"],
  rows: sortedCells(run).map(({ actual, found, ids }) => [labelOf(run, actual), labelOf(run, found), ids.length]),
});

/** The cells that the matrix draws: with many categories, those of the most confused. */
export function matrixCells(run: Evaluation): { cells: Confusion[]; axis: number[] } {
  const involved = new Set(sortedCells(run).flatMap(({ actual, found }) => [actual, found ?? -1]));
  const axis = [...involved].slice(0, MOST_MATRIX_CATEGORIES).sort((a, b) => a - b);
  return {
    axis,
    cells: run.confusion.filter(({ actual, found }) => axis.includes(actual) && axis.includes(found ?? -1)),
  };
}

export function confusionMatrix(run: Evaluation): FigureData {
  const { axis, cells } = matrixCells(run);
  const at = { x: ({ found }: Confusion) => found ?? -1, y: "actual" };
  const share = ({ actual, ids }: Confusion) => ids.length / (run.categories[actual]?.count ?? 1);
  const tickFormat = (category: number) => labelOf(run, category).replace(/^(.{13}).{2,}$/u, "$1…");
  const margin = 30 + 7 * Math.max(...axis.map((category) => tickFormat(category).length));
  const draw = (width: number) => {
    const fontSize = Math.min(13, (0.62 * (width - margin)) / axis.length);
    const fill = ({ actual, found }: Confusion) => (actual === found ? "#3f74e0" : "#dc4f5e");
    return drawPlot(width, {
      height: Math.min(width, margin + 30 + axis.length * 34),
      marginLeft: margin,
      marginBottom: margin,
      x: { domain: axis, tickFormat, tickRotate: -90, label: "Category of the nearest picture" },
      y: { domain: axis.filter((category) => category >= 0), tickFormat, label: "Category of the query" },
      opacity: { type: "identity" },
      style: { fontSize: `${Math.max(8, fontSize)}px`, fontFamily: "system-ui, sans-serif", background: "transparent" },
      marks: [
        cell(cells, { ...at, fill, fillOpacity: (one: Confusion) => 0.25 + 0.45 * share(one), className: "cells" }),
        text(cells, { ...at, text: ({ ids }: Confusion) => ids.length, fontSize, pointerEvents: "none" }),
      ],
    });
  };
  const cut =
    run.categories.length > MOST_MATRIX_CATEGORIES
      ? ` The ${MOST_MATRIX_CATEGORIES} most confused categories are drawn.`
      : "";
  return {
    title: `Confusion matrix: ${nameOf(run.setup)}`,
    note: `Each query is counted where its nearest other picture lies.${cut}`,
    draw,
  };
}

export const evaluationExhibits = (runs: Evaluation[]): Exhibit[] => [
  scoreTable(runs),
  precisionRecall(runs),
  ...runs.flatMap((run) => [byRank(run), categoryTable(run), confusionMatrix(run)]),
];

// The tables and plots of an evaluation.
import { cell, dot, text } from "@observablehq/plot";
import type { Evaluation, Id, ImageInfo, Settings, Setup } from "../../api/types.ts";
import type { Exhibit, FigureData, TableData } from "../../exhibits/exhibit.ts";
import { describeBase } from "../../exhibits/findings.ts";
import { drawPlot, linePlot, type Series } from "../../exhibits/plots.ts";
import { DISTANCES, fixed, plural } from "../../parts/format.ts";
import { methodInfo } from "../../shell/state.ts";

export type Confusion = Evaluation["confusion"][number];

export interface Runs {
  runs: Evaluation[];
  /** The worst queries of all runs. */
  worst: Map<Id, ImageInfo>;
}

/** How many letters of a long name stay at its start, and at its end. */
const [HEAD, TAIL] = [11, 7];
const MOST_MATRIX_CATEGORIES = 40;
const PERCENT = { domain: [0, 100] };

export function nameOf({ method, distance, codebookSize, k, probes, rerank, confirm, categories }: Setup): string {
  const parts = [
    methodInfo(method).title,
    distance && DISTANCES[distance],
    codebookSize && `size ${codebookSize}`,
    probes && `${probes} of ${k} clusters`,
    rerank === false && "no re-ranking",
    confirm && "confirming",
    categories && plural(categories, "category", "categories"),
  ];
  return parts.filter(Boolean).join(", ");
}

export function settingsOf({ runs }: Runs, ofCollection: Settings): (string | false)[] {
  const used = (name: keyof Setup) => [...new Set(runs.flatMap(({ setup }) => setup[name] ?? []))].join(", ");
  const [k, sizes] = [used("k"), used("codebookSize")];
  return [k && `k = ${k}`, k && describeBase(ofCollection), sizes && `codebook size ${sizes}`];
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
    text(crossing, {
      text: [`crossover ${fixed(crossover)}%`],
      textAnchor: "start",
      dx: 12,
      fill: "currentColor",
      stroke: "var(--plot-background)",
      strokeWidth: 5,
    }),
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

const worstTable = ({ worst: queries, setup }: Evaluation, { worst }: Runs): TableData => ({
  title: `The worst queries: ${nameOf(setup)}`,
  columns: ["Picture", "Category", ["AP (%)", 2]],
  rows: queries.map(([id, precision]) => [worst.get(id)?.path ?? "", worst.get(id)?.label ?? "", precision]),
});

/** The cells that the matrix draws: with many categories, those with the most mistakes. */
export function matrixCells(run: Evaluation): { cells: Confusion[]; axis: number[]; undrawn: number } {
  const mistakes = new Map<number, number>();
  for (const { actual, found = -1, ids } of run.confusion) {
    for (const category of [actual, found]) {
      mistakes.set(category, (mistakes.get(category) ?? 0) + (actual === found ? 0 : ids.length));
    }
  }
  const ranked = [...mistakes].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  const axis = ranked
    .slice(0, MOST_MATRIX_CATEGORIES)
    .map(([category]) => category)
    .sort((a, b) => a - b);
  return {
    axis,
    cells: run.confusion.filter(({ actual, found }) => axis.includes(actual) && axis.includes(found ?? -1)),
    undrawn: ranked.slice(MOST_MATRIX_CATEGORIES).filter(([, count]) => count > 0).length,
  };
}

/** Long names lose their middle. If that leaves two alike, all are numbered. */
function shortened(names: string[]): string[] {
  const short = names.map((name) => {
    const letters = [...name];
    return letters.length > HEAD + TAIL + 1 ? [...letters.slice(0, HEAD), "…", ...letters.slice(-TAIL)].join("") : name;
  });
  return new Set(short).size === short.length ? short : short.map((name, place) => `${place + 1}. ${name}`);
}

export function confusionMatrix(run: Evaluation): FigureData {
  const { axis, cells, undrawn } = matrixCells(run);
  const at = { x: ({ found }: Confusion) => found ?? -1, y: "actual" };
  const share = ({ actual, ids }: Confusion) => ids.length / (run.categories[actual]?.count ?? 1);
  const ticks = shortened(axis.map((category) => labelOf(run, category)));
  const tickFormat = (category: number) => ticks[axis.indexOf(category)] ?? "";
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
      ? ` The ${MOST_MATRIX_CATEGORIES} most confused categories are drawn${undrawn > 0 ? `; the table of confusions has ${undrawn} more with mistakes` : ", with every mistake"}.`
      : "";
  return {
    title: `Confusion matrix: ${nameOf(run.setup)}`,
    note: `Each query is counted where its nearest other picture lies.${cut}`,
    draw,
  };
}

export const evaluationExhibits = (all: Runs): Exhibit[] => [
  scoreTable(all.runs),
  precisionRecall(all.runs),
  ...all.runs.flatMap((run) => [
    byRank(run),
    categoryTable(run),
    confusionMatrix(run),
    confusionTable(run),
    worstTable(run, all),
  ]),
];

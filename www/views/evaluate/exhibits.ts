// The tables and plots of an evaluation.
import { cell, dot, text } from "@observablehq/plot";
import type { Evaluation, Settings, Setup } from "../../api/types.ts";
import type { Exhibit, FigureData, TableData } from "../../exhibits/exhibit.ts";
import { describeBase } from "../../exhibits/findings.ts";
import { drawPlot, linePlot, type Series } from "../../exhibits/plots.ts";
import { DISTANCES, fixed, plural } from "../../parts/format.ts";
import { isBuiltInMethod, methodInfo } from "../../shell/state.ts";
import { type ChosenBenchmark, describeBenchmark } from "./benchmark.ts";

export type Confusion = Evaluation["confusion"][number];

export interface Runs {
  runs: Evaluation[];
  benchmark: ChosenBenchmark;
}

/** How many letters of a long name stay at its start, and at its end. */
const [HEAD, TAIL] = [11, 7];
const MOST_MATRIX_CATEGORIES = 40;
const SIGNIFICANCE = 0.05;
const INTERVAL: [string, number][] = [
  ["95% from", 2],
  ["to", 2],
];
const PERCENT = { domain: [0, 100] };

export function nameOf({ method, distance, codebookSize, k, probes, rerank, confirm, categories }: Setup): string {
  const parts = [
    methodInfo(method).title,
    distance && DISTANCES[distance],
    codebookSize && `size ${codebookSize}`,
    probes && `${probes} of ${k} clusters`,
    isBuiltInMethod(method) ? rerank === false && "no re-ranking" : rerank && "re-ranked",
    confirm && "confirming",
    categories && plural(categories, "category", "categories"),
  ];
  return parts.filter(Boolean).join(", ");
}

export function settingsOf({ runs, benchmark }: Runs, ofCollection: Settings): (string | false)[] {
  const used = (name: keyof Setup) => [...new Set(runs.flatMap(({ setup }) => setup[name] ?? []))].join(", ");
  const [k, sizes] = [used("k"), used("codebookSize")];
  return [
    k && `k = ${k}`,
    k && describeBase(ofCollection),
    sizes && `codebook size ${sizes}`,
    ...describeBenchmark(benchmark),
  ];
}

export function scoreTable({ runs, benchmark: { queries, truth, apart } }: Runs): TableData {
  const unscored = runs[0]?.unscored ?? [];
  const notes = [
    !queries && !truth && "Every labelled picture is a query.",
    truth || apart
      ? "Crossover is the R-precision here."
      : "Crossover counts the query among the results, as the second paper does; mAP and P@k leave it out.",
    "The interval is that of mAP, by Student’s t over the queries.",
    unscored.length > 0 &&
      `Not scored, with nothing relevant to find: ${plural(unscored.length, "query", "queries")}, such as ${unscored[0]}.`,
  ];
  const precisions = runs[0]?.precisionAt.map(([k]): [string, number] => [`P@${k}`, 2]) ?? [];
  return {
    title: "Scores (%)",
    isWide: true,
    note: notes.filter(Boolean).join(" "),
    columns: ["Run", ["Crossover", 2], ["mAP", 2], ...INTERVAL, ...precisions, "Queries", "Records searched"],
    rows: runs.map((run) => [
      nameOf(run.setup),
      run.crossover,
      run.map,
      ...(run.mapInterval ?? ["", ""]),
      ...run.precisionAt.map(([, value]) => value),
      run.queries,
      run.searched,
    ]),
  };
}

export function comparisonTable({ setup, comparisons }: Evaluation, runs: Evaluation[]): TableData {
  const verdict = (difference: number, p: number | undefined) =>
    p === undefined || p >= SIGNIFICANCE ? "Not shown to differ" : difference > 0 ? "Better" : "Worse";
  return {
    title: `Against the other runs: ${nameOf(setup)}`,
    isWide: true,
    note: `A two-sided paired t-test on each query’s AP, at the level of ${SIGNIFICANCE}. It takes the queries as independent, which near copies are not, and is not corrected for the number of tests. A p of 0.0000 is rounded; the CSV has every digit.`,
    columns: ["Other run", ["Gain in mAP", 2], ...INTERVAL, "Queries won", "Queries lost", ["p", 4], "This run is"],
    isExact: true,
    rows: comparisons.map(({ run, difference, interval, wins, losses, p }) => [
      nameOf((runs[run] as Evaluation).setup),
      difference,
      ...(interval ?? ["", ""]),
      wins,
      losses,
      p ?? "",
      verdict(difference, p),
    ]),
  };
}

/** Runs on fewer categories have fewer queries, so the rows are those of the run with the most. */
export const queriesOf = (runs: Evaluation[]) =>
  runs.reduce((most, run) => (run.queries > most.queries ? run : most)).perQuery;

export function queryTable(runs: Evaluation[]): TableData {
  const figures = runs.map(({ perQuery }) => new Map(perQuery.map(({ id, ap }) => [id, ap])));
  return {
    title: "AP of each query (%)",
    isWide: true,
    isExact: true,
    columns: ["Query", ...runs.map(({ setup }): [string, number] => [nameOf(setup), 2])],
    rows: queriesOf(runs).map(({ id, path }) => [path, ...figures.map((byId) => byId.get(id) ?? "")]),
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

export function byRank(
  { byRank: curve, crossover, crossoverRank, categories, setup }: Evaluation,
  { truth, apart }: ChosenBenchmark,
): FigureData {
  const series = (["precision", "recall"] as const).map(
    (name, colour): Series => ({ name, colour, points: curve.map((at) => [at.rank ?? 0, at[name]]) }),
  );
  const crossing = [[crossoverRank, crossover]];
  const isEven = !truth && !apart && categories.every(({ count }) => count === crossoverRank);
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
      : "Each query has its crossover at its own number of relevant pictures; the dot is their mean.",
    draw: (width) => linePlot(width, series, { x: { label: "Rank" }, y: { label: "%", ...PERCENT }, marks: marks() }),
  };
}

export const queriedCategories = ({ categories }: Evaluation) => categories.filter(({ count }) => count > 0);

export const categoryTable = (run: Evaluation): TableData => ({
  title: `By category: ${nameOf(run.setup)}`,
  columns: ["Category", "Queries", ["Crossover (%)", 2], ["mAP (%)", 2]],
  rows: queriedCategories(run).map(({ label, count, crossover, map }) => [label, count, crossover, map]),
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

export const worstQueries = ({ worst, perQuery }: Evaluation) =>
  worst.flatMap(([id]) => perQuery.find((query) => query.id === id) ?? []);

const worstTable = (run: Evaluation): TableData => ({
  title: `The worst queries: ${nameOf(run.setup)}`,
  columns: ["Picture", "Category", ["AP (%)", 2]],
  rows: worstQueries(run).map(({ path, label, ap }) => [path, label, ap]),
});

/** Under a ground truth, categories may be missing, or be no more than the folders that a benchmark came in. */
export const hasConfusions = ({ confusion }: Evaluation, { truth }: ChosenBenchmark) => confusion.length > 0 && !truth;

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

export const evaluationExhibits = ({ runs, benchmark }: Runs): Exhibit[] => [
  scoreTable({ runs, benchmark }),
  precisionRecall(runs),
  ...runs.flatMap((run) => [
    ...(run.comparisons.length > 0 ? [comparisonTable(run, runs)] : []),
    byRank(run, benchmark),
    ...(queriedCategories(run).length > 0 ? [categoryTable(run)] : []),
    ...(hasConfusions(run, benchmark) ? [confusionMatrix(run), confusionTable(run)] : []),
    worstTable(run),
  ]),
  queryTable(runs),
];

// Chaurasia and Suryawanshi, Tables I to VI and Figure 3, measured and published.
import type { CodebookExperiment, Distance, Protocol } from "../../api/types.ts";
import type { Exhibit, FigureData, TableData } from "../../exhibits/exhibit.ts";
import { linePlot, type Series } from "../../exhibits/plots.ts";
import { DISTANCES, PROTOCOLS } from "../../parts/format.ts";
import { CATEGORY_COUNTS, CROSSOVER, QUERY_COUNTS, RELEVANCE } from "./published.ts";

const ORDER = Object.keys(DISTANCES) as Distance[];
const NUMERALS = ["I", "II", "III", "IV", "V", "VI"];
const FOOTNOTES: Partial<Record<Distance, string>> = {
  cityblock: "The published 38, 46.15 and 66.67% are no whole number out of 40, and are quoted as printed.",
  chessboard: "The published 42% is no whole number out of 40, and is quoted as printed.",
};

/** The measured settings, then the paper's other ones. Figures share a row only where their settings are equal. */
function withPublished(measured: number[][], published: number[][]): number[][] {
  return [...measured, ...published.filter((setting) => measured.every((other) => String(other) !== String(setting)))];
}

const pairs = (rows: number[], columns: number[]) => rows.flatMap((row) => columns.map((column) => [row, column]));

function crossoverTable({ crossover, categoryCounts }: CodebookExperiment, distance: Distance): TableData {
  const rows = [...new Set([...categoryCounts, ...CATEGORY_COUNTS])].map((categories) => [
    categories,
    crossover.find((cell) => cell.distance === distance && cell.categories === categories)?.crossover ?? "",
    CROSSOVER[distance][CATEGORY_COUNTS.indexOf(categories)] ?? "",
  ]);
  const title = `Table ${NUMERALS[ORDER.indexOf(distance)]}: crossover (%), ${DISTANCES[distance]}`;
  return { title, columns: ["Categories", ["Measured", 2], ["Published", 2]], rows };
}

function figureThree({ crossover }: CodebookExperiment): FigureData {
  const series = ORDER.flatMap((distance, colour): Series[] => {
    const measured = crossover.filter((cell) => cell.distance === distance);
    const published = CATEGORY_COUNTS.map((categories, place): [number, number] => [
      categories,
      CROSSOVER[distance][place] ?? 0,
    ]);
    return [
      {
        name: `${DISTANCES[distance]}, measured`,
        colour,
        dots: true,
        points: measured.map((cell) => [cell.categories, cell.crossover]),
      },
      { name: `${DISTANCES[distance]}, published`, colour, dashed: true, points: published },
    ];
  });
  const axes = { x: { label: "Categories" }, y: { label: "Crossover (%)", nice: true } };
  return {
    title: "Figure 3: crossover against the number of categories",
    draw: (width) => linePlot(width, series, axes),
  };
}

function relevanceTable(experiment: CodebookExperiment, distance: Distance): TableData {
  const { relevance, categoryCounts, queryCounts, draws, seed, variant } = experiment;
  const protocols = Object.keys(PROTOCOLS) as Protocol[];
  const settings = withPublished(pairs(categoryCounts, queryCounts), pairs(CATEGORY_COUNTS, QUERY_COUNTS));
  const rows = settings.map(([categories = 0, queries = 0]) => {
    const cells = relevance.filter(
      (cell) => cell.distance === distance && cell.categories === categories && cell.queries === queries,
    );
    const measured = protocols.map((protocol) => cells.find((cell) => cell.protocol === protocol)?.relevance ?? "");
    const published = RELEVANCE[distance][CATEGORY_COUNTS.indexOf(categories)]?.[QUERY_COUNTS.indexOf(queries)];
    return [categories, queries, ...measured, published ?? ""];
  });
  return {
    title: `Table ${NUMERALS[3 + ORDER.indexOf(distance)]}: category search (% right), ${DISTANCES[distance]}`,
    note: `Mean of ${draws} draws from seed ${seed}, with ${variant} global codebooks. The paper leaves the queries in. ${FOOTNOTES[distance] ?? ""}`,
    columns: [
      "Categories",
      "Query pictures",
      ...protocols.map((protocol): [string, number] => [`Measured, ${PROTOCOLS[protocol]}`, 2]),
      ["Published", 2],
    ],
    rows,
    isWide: true,
  };
}

export function scaleOf({ scaledDown, categoryCounts, queryCounts }: CodebookExperiment): string | undefined {
  if (!scaledDown) return undefined;
  const most = queryCounts.at(-1) ?? 0;
  const reason =
    QUERY_COUNTS.at(-1) === most
      ? ""
      : ` The smallest category used has ${most + 1} pictures, and one must stay in it when the queries are held out.`;
  return `Scaled down to fit this collection: ${categoryCounts.join(", ")} categories and ${queryCounts.join(", ")} query pictures. The paper has 10 to 40 COIL objects and 5 to 15 query pictures.${reason}`;
}

export function secondPaperExhibits(experiment: CodebookExperiment): Exhibit[] {
  return [
    { ...figureThree(experiment), note: scaleOf(experiment) },
    ...ORDER.map((distance) => crossoverTable(experiment, distance)),
    ...ORDER.map((distance) => relevanceTable(experiment, distance)),
  ];
}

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

/** A scaled-down row stands beside the paper's row in the same place, counted from the last. */
const counterpart = (list: unknown[], place: number, published: unknown[]) => published.length - list.length + place;

function crossoverTable({ crossover, categoryCounts }: CodebookExperiment, distance: Distance): TableData {
  const rows = crossover
    .filter((cell) => cell.distance === distance)
    .map((cell, place) => {
      const row = counterpart(categoryCounts, place, CATEGORY_COUNTS);
      return [cell.categories, cell.crossover, CATEGORY_COUNTS[row] ?? "", CROSSOVER[distance][row] ?? ""];
    });
  const title = `Table ${NUMERALS[ORDER.indexOf(distance)]}: crossover (%), ${DISTANCES[distance]}`;
  return { title, columns: ["Categories", ["Measured", 2], "Categories, published", ["Published", 2]], rows };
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
  const rows = categoryCounts.flatMap((categories, down) =>
    queryCounts.map((queries, across) => {
      const cells = relevance.filter(
        (cell) => cell.distance === distance && cell.categories === categories && cell.queries === queries,
      );
      const [row, column] = [
        counterpart(categoryCounts, down, CATEGORY_COUNTS),
        counterpart(queryCounts, across, QUERY_COUNTS),
      ];
      const measured = protocols.map((protocol) => cells.find((cell) => cell.protocol === protocol)?.relevance ?? "");
      const setting = experiment.scaledDown ? [`${CATEGORY_COUNTS[row]} and ${QUERY_COUNTS[column]}`] : [];
      return [categories, queries, ...measured, RELEVANCE[distance][row]?.[column] ?? "", ...setting];
    }),
  );
  return {
    title: `Table ${NUMERALS[3 + ORDER.indexOf(distance)]}: category search (% right), ${DISTANCES[distance]}`,
    note: `Mean of ${draws} draws from seed ${seed}, with ${variant} global codebooks. The paper leaves the queries in. ${FOOTNOTES[distance] ?? ""}`,
    columns: [
      "Categories",
      "Query pictures",
      ...protocols.map((protocol): [string, number] => [`Measured, ${PROTOCOLS[protocol]}`, 2]),
      ["Published", 2],
      ...(experiment.scaledDown ? ["Published for"] : []),
    ],
    rows,
    isWide: true,
  };
}

export function scaleOf({ scaledDown, categoryCounts, queryCounts }: CodebookExperiment): string | undefined {
  if (!scaledDown) return undefined;
  return `Scaled down to fit this collection: ${categoryCounts.join(", ")} categories and ${queryCounts.join(", ")} query pictures. The paper has 10 to 40 COIL objects and 5 to 15 query pictures.`;
}

export function secondPaperExhibits(experiment: CodebookExperiment): Exhibit[] {
  return [
    { ...figureThree(experiment), note: scaleOf(experiment) },
    ...ORDER.map((distance) => crossoverTable(experiment, distance)),
    ...ORDER.map((distance) => relevanceTable(experiment, distance)),
  ];
}

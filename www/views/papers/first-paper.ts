// Rejito et al., Tables II to IV, measured and published.
import type { Cell, ClusterExperiment, ClusterRun } from "../../api/types.ts";
import type { Exhibit } from "../../exhibits/exhibit.ts";
import { count } from "../../parts/format.ts";
import { CLUSTERS, MILLISECONDS, SPEED_UPS } from "./published.ts";

const SUMMARIES = ["Minimum", "Average", "Maximum"];

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

const times = ({ searches }: ClusterRun) => searches.map(({ milliseconds }) => milliseconds);
const speedUps = ({ searches }: ClusterRun) => searches.map(({ speedUp }) => speedUp);
const decimals =
  (digits: number) =>
  (heading: string): [string, number] => [heading, digits];

/** A row for each query, the three summaries, and the paper's three. */
function timingRows(columns: number[][], published: number[][]): Cell[][] {
  const summaries = [(values: number[]) => Math.min(...values), mean, (values: number[]) => Math.max(...values)];
  return [
    ...(columns[0] ?? []).map((_, query) => [
      `Query ${query + 1}`,
      ...columns.map((column) => column[query] as number),
    ]),
    ...summaries.map((summary, place) => [SUMMARIES[place] as string, ...columns.map(summary)]),
    ...published.map((figures, place) => [`${SUMMARIES[place]}, published`, ...figures]),
  ];
}

export function firstPaperExhibits({ records, exhaustive, clustered, bounded }: ClusterExperiment): Exhibit[] {
  const byK = clustered.map(({ k }) => `k = ${k}`);
  const ways: [name: string, ClusterRun, published: Cell][] = [
    ["Exhaustive", exhaustive, ""],
    ...clustered.map((run, place): [string, ClusterRun, Cell] => [
      `Own cluster, k = ${run.k}`,
      run,
      SPEED_UPS[1]?.[place] ?? "",
    ]),
    ["Exact, with a lower bound", bounded, ""],
  ];
  const scale =
    records < 4000
      ? `Scaled down: ${count(records)} records, where the paper has 4,000.`
      : `${count(records)} records; the paper has 4,000.`;
  return [
    {
      title: "What the paper left out: records compared, and recall",
      isWide: true,
      note: `${scale} The speed-up is the median of the ten queries, and the rest are means. Recall is the share of the exhaustive search’s first 20 results that a search finds.`,
      columns: ["Search", ["Speed-up", 2], ["Speed-up, published", 2], ["Records compared", 1], ["Recall (%)", 1]],
      rows: ways.map(([name, run, published]) => [
        name,
        median(speedUps(run)),
        published,
        mean(run.searches.map(({ compared }) => compared)),
        mean(run.searches.map(({ recall }) => recall)),
      ]),
    },
    {
      title: "The spread of the speed-up",
      isWide: true,
      note: "Over the ten queries, which compare different numbers of records. A busy computer widens it.",
      columns: ["Search", ...["Lowest", "Median", "Highest"].map(decimals(2))],
      rows: ways
        .slice(1)
        .map(([name, run]) => [name, Math.min(...speedUps(run)), median(speedUps(run)), Math.max(...speedUps(run))]),
    },
    {
      title: "Table II: clusters",
      isWide: true,
      note: "The published clusters are of the authors’ own pictures and base image, so only their pattern can agree.",
      columns: [
        "k",
        "Cluster",
        ...["PSNR-min", "PSNR-max"].map(decimals(4)),
        "Records",
        "Iterations",
        ...["PSNR-min, published", "PSNR-max, published"].map(decimals(4)),
        "Records, published",
      ],
      rows: clustered.flatMap(({ k, clusters, iterations }) =>
        clusters.map(({ min, max, count: size }, place) => [
          k,
          place + 1,
          min,
          max,
          size,
          iterations,
          ...(CLUSTERS[k]?.[place] ?? []),
        ]),
      ),
    },
    {
      title: "Table III: query time (ms)",
      note: "Each time is the lower quartile of many short batches, so that a stall of the computer does not count.",
      columns: ["Run", ...["No clusters", ...byK].map(decimals(4))],
      rows: timingRows([exhaustive, ...clustered].map(times), MILLISECONDS),
    },
    {
      title: "Table IV: speed-up",
      note: "Each query is timed in turns with its exhaustive search, so these differ a little from the ratios of Table III.",
      columns: ["Run", ...byK.map(decimals(3))],
      rows: timingRows(clustered.map(speedUps), SPEED_UPS),
    },
  ];
}

// K-means and the first paper's search, each on one thread beside its peers.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../scripts/shell.mjs";
import { pick, SINGLE_FILE } from "../tests/support/browser.mjs";
import { figure, inBrowser, interleaved, median, printTable, times } from "./measure.mjs";
import { servePeers } from "./peers/server.mjs";
import { pictureSet } from "./sets.mjs";

const KMEANS_CASES = [
  { count: 40_000, dimensions: 2, k: 8 },
  { count: 20_000, dimensions: 12, k: 16 },
  { count: 4000, dimensions: 256, k: 32 },
];

/** Overlapping blobs, which take K-means many iterations. */
function blobs({ count, dimensions, k }, seed) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const centres = Array.from({ length: 2 * k }, () =>
    Array.from({ length: dimensions }, () => random() * 40 * dimensions ** -0.4),
  );
  return Array.from({ length: count }, (_, place) =>
    centres[place % centres.length].map((value) => Math.fround(value + 10 * (random() + random()))),
  );
}

function scikitLearn(points, k) {
  const options = {
    input: JSON.stringify({ points, k }),
    encoding: "utf8",
    env: { ...process.env, OMP_NUM_THREADS: "1" },
  };
  const { status, stdout } = spawnSync("python3", [join(root, "benches/peers/scikit_kmeans.py")], options);
  return status === 0 ? JSON.parse(stdout) : undefined;
}

async function kmeansRows(page, context, { seed, repeats }) {
  const app = await context.newPage();
  await app.goto(SINGLE_FILE);
  const rows = [];
  for (const shape of KMEANS_CASES) {
    const points = blobs(shape, seed);
    for (const tab of [page, app])
      await tab.evaluate(
        (json) => Object.assign(window, { points: JSON.parse(json) }) && undefined,
        JSON.stringify(points),
      );
    const outcomes = [];
    const noting = (place, run) => async () => {
      outcomes[place] = await run();
      return outcomes[place]?.milliseconds ?? Number.NaN;
    };
    const ours = () =>
      app.evaluate(async ({ dimensions, k }) => {
        const flat = Float32Array.from(points.flat());
        const start = performance.now();
        const { clusters } = await lookalike.kmeans(flat, dimensions, flat.slice(0, k * dimensions));
        return { milliseconds: performance.now() - start, clusters };
      }, shape);
    const mlKmeans = () =>
      page.evaluate(async ({ k }) => {
        const { kmeans } = await import("/ml-kmeans.js");
        const start = performance.now();
        const { clusters } = kmeans(points, k, {
          initialization: points.slice(0, k),
          tolerance: 0,
          maxIterations: 1000,
        });
        return { milliseconds: performance.now() - start, clusters };
      }, shape);
    const [own, ...theirs] = await interleaved(
      repeats,
      [ours, mlKmeans, () => scikitLearn(points, shape.k)].map((run, place) => noting(place, run)),
    );
    for (const [place, peer] of ["ml-kmeans", "scikit-learn, native"].entries()) {
      const same = outcomes[place + 1]?.clusters.filter(
        (cluster, point) => cluster === outcomes[0].clusters[point],
      ).length;
      const work = `K-means, ${figure(shape.count)} × ${shape.dimensions}, k = ${shape.k}`;
      if (same === undefined) rows.push([work, figure(own), peer, "not installed", ""]);
      else
        rows.push([
          work,
          figure(own),
          `${peer} (${((100 * same) / shape.count).toFixed(2)}% in the same cluster)`,
          figure(theirs[place]),
          times(theirs[place] / own),
        ]);
    }
  }
  return rows;
}

async function firstPaperRows({ seed }) {
  const folder = await pictureSet("square", 4000, seed);
  const { exhaustive, clustered, bounded } = await inBrowser(SINGLE_FILE, async (page) => {
    await pick(page, folder);
    return page.evaluate(async () => {
      const collection = await lookalike.open("bench");
      await collection.add(files);
      return collection.clusterExperiment();
    });
  });
  const timeOf = ({ searches }) => median(searches.map(({ milliseconds }) => milliseconds));
  const recallOf = ({ searches }) => searches.reduce((sum, { recall }) => sum + recall, 0) / searches.length;
  const row = (name, run) => [
    `${name}, 4,000 pictures of 512×512 (recall ${recallOf(run).toFixed(0)}%)`,
    figure(timeOf(run)),
    "our exhaustive search",
    figure(timeOf(exhaustive)),
    times(timeOf(exhaustive) / timeOf(run)),
  ];
  return [row("The first paper's search at k = 8", clustered.at(-1)), row("Our exact PSNR search", bounded)];
}

export async function kernels(options) {
  const peers = await servePeers();
  const rows = await inBrowser(`${peers.url}blank.html`, (page, context) => kmeansRows(page, context, options));
  await peers.close();
  printTable(
    "One thread",
    ["Work", "Lookalike (ms)", "Beside", "Its time (ms)", "Speed"],
    [...rows, ...(await firstPaperRows(options))],
  );
}

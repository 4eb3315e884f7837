// Local features: describing beside OpenCV's SIFT, and finding the very thing in a large collection.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../scripts/shell.mjs";
import { pick, SINGLE_FILE } from "../tests/support/browser.mjs";
import { resaved, writeTree } from "../tests/support/pictures.mjs";
import { measureVeryThing } from "../tests/support/very-thing.mjs";
import { PictureFile, Runner } from "../www/generated/lookalike.js";
import { figure, inBrowser, interleaved, median, peakMemory, printTable, times } from "./measure.mjs";
import { pictureSet, picturesIn } from "./sets.mjs";

const DATA = process.env.LOOKALIKE_DATA;
const KINDS = ["VisualWords", "Places"];
const [WORKING_SIDE, STORED_FEATURES, TIMED_PICTURES, OTHERS] = [512, 448, 40, 20_000];

/** OpenCV's wasm builds leave SIFT out, so the peer is native OpenCV. Both sides count CPU time. */
async function describing({ repeats, seed }) {
  const sources = picturesIn(DATA ? join(DATA, "dvd/photos") : await pictureSet("square", TIMED_PICTURES, seed));
  const files = sources.slice(0, TIMED_PICTURES).map((path) => resaved(readFileSync(path), WORKING_SIDE));
  const folder = writeTree(
    mkdtempSync(join(tmpdir(), "lookalike-bench-")),
    Object.fromEntries(files.map((file, at) => [`${at}.jpg`, file])),
  );
  const [runner, pictures] = [new Runner(), files.map((file) => new PictureFile(file).decodeWithin(WORKING_SIDE))];
  const ours = (kinds) => () => {
    const start = process.cpuUsage();
    for (const pixels of pictures) runner.describe(pixels, kinds);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000 / pictures.length;
  };
  const opencv = () => {
    const script = join(root, "benches/peers/opencv_sift.py");
    const { status, stdout } = spawnSync("python3", [script, STORED_FEATURES, ...picturesIn(folder)]);
    return status === 0 ? Number(stdout) : Number.NaN;
  };
  const [stored, query, peer] = await interleaved(repeats, [ours(KINDS), ours(["LocalQuery"]), opencv]);
  rmSync(folder, { recursive: true });
  const bytes = runner.describe(pictures[0], KINDS).length;
  printTable(
    "Local features of a working copy, ms on one thread",
    ["Stored, wasm", "Query, wasm", "OpenCV's SIFT, native", "Speed-up", "Bytes stored"],
    [
      [
        figure(stored),
        figure(query),
        ...(peer ? [figure(peer), times(peer / stored)] : ["needs opencv-python", ""]),
        figure(bytes),
      ],
    ],
  );
}

const among = (folder) =>
  inBrowser(SINGLE_FILE, async (page, context) => {
    await page.evaluate(async () => {
      window.collection = await lookalike.open("bench");
    });
    if (folder) {
      await pick(page, folder);
      await page.evaluate(() => collection.add(files));
    }
    const { photoFirst, coverMap, editFirst, editConfirmed, milliseconds } = await measureVeryThing(page, DATA);
    const scores = [photoFirst, coverMap, editFirst, editConfirmed].map((score) => score.toFixed(1));
    const count = await page.evaluate(() => collection.status.count);
    return [
      figure(count),
      ...scores,
      ...[milliseconds[0], median(milliseconds), await peakMemory(context)].map(figure),
    ];
  });

export async function confirming(options) {
  await describing(options);
  if (!DATA) return console.log("\nFinding the very thing needs LOOKALIKE_DATA.");
  const others = await pictureSet("tiny", OTHERS, options.seed, options.folder);
  printTable(
    "Finding the very thing",
    [
      "Pictures",
      "Cover first (%)",
      "Photos (mAP)",
      "Original first (%)",
      "Confirmed (%)",
      "First search (ms)",
      "Search (ms)",
      "Peak (MB)",
    ],
    [await among(), await among(others)],
  );
}

// Local features: describing beside OpenCV's SIFT.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../scripts/shell.mjs";
import { resaved, writeTree } from "../tests/support/pictures.mjs";
import { PictureFile, Runner } from "../www/generated/lookalike.js";
import { figure, interleaved, printTable, times } from "./measure.mjs";
import { pictureSet, picturesIn } from "./sets.mjs";

const DATA = process.env.LOOKALIKE_DATA;
const KINDS = ["VisualWords", "Places"];
const [WORKING_SIDE, STORED_FEATURES, TIMED_PICTURES] = [512, 448, 40];

/** OpenCV's wasm builds leave SIFT out, so the peer is native OpenCV. Both sides count CPU time. */
export async function confirming({ repeats, seed }) {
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

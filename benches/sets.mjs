// The benchmark's pictures: made from a seed, or cut from the pictures of a folder. A set is made once and kept.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import which from "which";
import { root } from "../scripts/shell.mjs";
import { jpeg, resaved, writeTree } from "../tests/support/pictures.mjs";

const SHAPES = {
  large: [
    [3264, 2448],
    [4032, 3024],
    [4608, 3456],
  ],
  twelve: [[4032, 3024]],
  medium: [[700, 500]],
  small: [
    [384, 272],
    [500, 375],
    [400, 300],
    [640, 480],
    [800, 600],
  ],
  square: [[512, 512]],
  tiny: [[256, 192]],
};
const PICTURES_PER_CATEGORY = 50;
/** One picture in so many is a smaller copy of the one before, so that there are duplicates to find. */
const COPY_EVERY = 25;

export const picturesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => /\.(jpe?g|png)$/i.test(path))
    .sort()
    .map((path) => join(folder, path));

function picture({ kind, seed, sources }, number) {
  if (kind === "tiny" && number % COPY_EVERY === COPY_EVERY - 1)
    return resaved(picture({ kind, seed, sources }, number - 1), 160);
  const [width, height] = SHAPES[kind][number % SHAPES[kind].length];
  if (!sources) return jpeg(seed * 1e6 + number, width, height);
  const [left, top, side] = [...createHash("sha256").update(`${seed} ${number}`).digest()].map((byte) => byte / 255);
  const share = 0.4 + 0.4 * side;
  return resaved(readFileSync(sources[number % sources.length]), Math.max(width, height) / share, [
    left * (1 - share),
    top * (1 - share),
    share,
    share,
  ]);
}

if (!isMainThread) {
  const { folder, count, first, step } = workerData;
  for (let number = first; number < count; number += step) {
    writeTree(folder, {
      [`set-${Math.floor(number / PICTURES_PER_CATEGORY)}/${number}.jpg`]: picture(workerData, number),
    });
  }
}

async function kept(name, make) {
  const folder = join(root, ".tools", "bench", name);
  if (existsSync(folder)) return folder;
  mkdirSync(`${folder}.part`, { recursive: true });
  await make(`${folder}.part`);
  renameSync(`${folder}.part`, folder);
  return folder;
}

const codeOf = (folder) => createHash("sha256").update(resolve(folder)).digest("hex").slice(0, 8);

/** A folder of `count` pictures of one kind. */
export function pictureSet(kind, count, seed, source) {
  return kept([kind, count, seed, ...(source ? [codeOf(source)] : [])].join("-"), (folder) => {
    const step = availableParallelism();
    const share = (_, first) =>
      new Promise((resolve, reject) => {
        const data = { kind, seed, folder, count, first, step, sources: source && picturesIn(source) };
        new Worker(new URL(import.meta.url), { workerData: data }).on("exit", resolve).on("error", reject);
      });
    return Promise.all(Array.from({ length: step }, share));
  });
}

/** Twelve different files of one picture in another format. Nothing if ImageMagick is missing, or cannot write that. */
export function convertedSet(source, extension) {
  const convert = (folder) => {
    const first = join(folder, `0.${extension}`);
    execFileSync("convert", [source, first], { stdio: "ignore" });
    // Decoders pass over what follows the picture.
    for (let copy = 1; copy < 12; copy++)
      writeFileSync(join(folder, `${copy}.${extension}`), Buffer.concat([readFileSync(first), Buffer.alloc(8 * copy)]));
  };
  return kept(`${extension}-${codeOf(source)}`, convert).catch(() => undefined);
}

/** The same JPEGs, losslessly made progressive. Nothing if jpegtran is not installed. */
export function progressiveOf(source) {
  if (!which.sync("jpegtran", { nothrow: true })) return undefined;
  return kept(`progressive-${codeOf(source)}`, (folder) => {
    for (const path of picturesIn(source)) {
      writeFileSync(
        join(folder, basename(path)),
        execFileSync("jpegtran", ["-progressive", "-copy", "all", path], { maxBuffer: 1 << 28 }),
      );
    }
  });
}

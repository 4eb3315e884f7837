// Pictures made by the project's own seeded code.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../../scripts/shell.mjs";
import { initSync, PictureFile, Pixels } from "../../www/generated/lookalike.js";

initSync({ module: readFileSync(join(root, "www/generated/lookalike_bg.wasm")) });

function encoded(pixels, quality) {
  const bytes = quality ? pixels.jpeg(quality) : pixels.png();
  pixels.free();
  return Buffer.from(bytes);
}

export const jpeg = (seed, width = 240, height = 160) => encoded(Pixels.scene(seed, width, height), 88);
export const png = (seed, width = 96, height = 96) => encoded(Pixels.scene(seed, width, height));
export const samplePng = (index) => encoded(Pixels.sample(index));

/** The picture shrunk, cropped to a region if one is given, and saved again. */
export function resaved(bytes, longest, region) {
  const file = new PictureFile(bytes);
  const pixels = file.decodeWithin(longest);
  const result = encoded(pixels.cropped(...(region ?? [0, 0, 1, 1])), 70);
  pixels.free();
  file.free();
  return result;
}

/** Writes each file at its path under `folder`, and gives the folder. */
export function writeTree(folder, files) {
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** `count` different JPEGs, by path, in folders of ten. */
export function scenes(count, width, height, firstSeed = 0) {
  const seeds = Array.from({ length: count }, (_, place) => firstSeed + place);
  return Object.fromEntries(
    seeds.map((seed) => [`roll-${Math.floor(seed / 10)}/photo-${seed}.jpg`, jpeg(seed, width, height)]),
  );
}

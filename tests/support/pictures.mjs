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

/** A JPEG with EXIF data that names a camera, and the moment `taken`, such as "2015:07:31 23:30:00". */
export function dated(file, taken) {
  const numbers = (...values) => Buffer.from(Uint16Array.from(values).buffer);
  const [ASCII, SHORT, LONG] = [2, 3, 4];
  const field = (tag, type, count, value) => numbers(tag, type, count, 0, value, 0);
  const directory = (...fields) => Buffer.concat([numbers(fields.length), ...fields, numbers(0, 0)]);
  // A header of 8 bytes, two directories of 30, and then the texts.
  const exif = Buffer.concat([
    Buffer.from("Exif\0\0II*\0\x08\0\0\0"),
    directory(field(0x0110, ASCII, 8, 68), field(0x8769, LONG, 1, 38)),
    directory(field(0x8827, SHORT, 1, 400), field(0x9003, ASCII, 20, 76)),
    Buffer.from(`Brownie\0${taken}\0`),
  ]);
  return Buffer.concat([file.subarray(0, 2), Buffer.from([0xff, 0xe1, 0, exif.length + 2]), exif, file.subarray(2)]);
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

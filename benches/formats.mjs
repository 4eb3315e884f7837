// Importing one camera photo in each format.
import { SINGLE_FILE } from "../tests/support/browser.mjs";
import { timeImport } from "./imports.mjs";
import { figure, printTable } from "./measure.mjs";
import { convertedSet, pictureSet, picturesIn } from "./sets.mjs";

const FILES = 12;

export async function formats({ photos, seed, wait }) {
  const [source] = picturesIn(photos ?? (await pictureSet("twelve", 12, seed)));
  const rows = [];
  for (const extension of ["jpg", "heic", "avif", "webp", "png", "tif"]) {
    const folder = await convertedSet(source, extension);
    rows.push([
      extension,
      folder ? figure((await timeImport(SINGLE_FILE, folder, wait)()) / FILES) : "ImageMagick cannot write it",
    ]);
  }
  printTable("Importing each format", ["Format", "ms a photo"], rows);
}

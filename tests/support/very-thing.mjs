// Looking for the very thing among real pictures, through the scripting API. The tests and the benchmark share this.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pick } from "./browser.mjs";

const filesIn = (folder) =>
  readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
const wang = (data, first, count) => Array.from({ length: count }, (_, at) => join(data, "wang", `${first + at}.jpg`));
const percent = (outcomes) => (100 * outcomes.filter(Boolean).length) / outcomes.length;

async function add(page, files) {
  await pick(page, files);
  await page.evaluate(() => collection.add(files).then(() => collection.indexed()));
}

/** Runs in the page: each of `window.files` but the last three becomes a query, by one edit after another. */
async function editFiles() {
  let state = 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const others = await Promise.all(files.splice(-3).map((file) => createImageBitmap(file)));
  const drawn = (width, height, draw) => {
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.fillStyle = "#fff";
    context.fillRect(0, 0, width, height);
    draw(context);
    return context.canvas.convertToBlob({ type: "image/jpeg", quality: 0.75 });
  };
  const crop = (side, zoom) => (picture) => {
    const [width, height] = [picture.width * side, picture.height * side];
    const [left, top] = [random() * (picture.width - width), random() * (picture.height - height)];
    return drawn(width * zoom, height * zoom, (context) =>
      context.drawImage(picture, left, top, width, height, 0, 0, width * zoom, height * zoom),
    );
  };
  const turn = (picture) =>
    drawn(470, 470, (context) => {
      context.translate(235, 235);
      context.rotate(2 * Math.PI * random());
      context.drawImage(picture, -picture.width / 2, -picture.height / 2);
    });
  const mirroredGrey = (picture) =>
    drawn(picture.width, picture.height, (context) => {
      context.filter = "grayscale(1)";
      context.scale(-1, 1);
      context.drawImage(picture, -picture.width, 0);
    });
  const screenshot = (picture) =>
    drawn(1280, 800, (context) => {
      context.drawImage(picture, 400, 90, picture.width * 1.3, picture.height * 1.3);
      context.fillStyle = "#223";
      context.font = "bold 34px sans-serif";
      context.fillText("When you see it, you will not believe it", 330, 60 + picture.height * 1.3);
      context.font = "20px sans-serif";
      for (let line = 0; line < 18; line++) context.fillText(`Message ${random().toString(36)}`, 16, 40 + 42 * line);
    });
  const collage = (picture) =>
    drawn(800, 800, (context) => {
      for (const [cell, one] of others.toSpliced(Math.floor(4 * random()), 0, picture).entries())
        context.drawImage(one, 8 + 400 * (cell % 2), 8 + 400 * (cell >> 1));
    });
  const edits = [crop(1 / 3, 1), turn, mirroredGrey, crop(1 / 3, 3), screenshot, crop(0.5, 1), collage];
  for (const [place, file] of files.entries())
    files[place] = new File([await edits[place % edits.length](await createImageBitmap(file))], file.name);
}

/** Searches with each of `window.files`. Gives its name, its hits' names, which are confirmed, and the time. */
const searchWithFiles = (page) =>
  page.evaluate(async () => {
    const answers = [];
    for (const file of files) {
      const start = performance.now();
      const hits = await collection.search(file);
      const names = hits.map(({ path }) => path.split("/").at(-1));
      const confirmed = names.filter((_, place) => hits[place].match);
      answers.push({ name: file.name, names, confirmed, milliseconds: performance.now() - start });
    }
    return answers;
  });

/** Adds 500 of Wang's photos and the DVDs to `window.collection`, and measures how well each kind of query does. */
export async function measureVeryThing(page, data) {
  const [covers, photos] = ["covers", "photos"].map((folder) => filesIn(join(data, "dvd", folder)));
  const ask = async (files, prepare) => {
    await pick(page, files);
    if (prepare) await page.evaluate(prepare);
    return searchWithFiles(page);
  };
  const isOf = (name, other) => name.split("__")[0] === other.split("__")[0];
  await add(page, [...wang(data, 0, 500), ...covers]);
  const byPhoto = await ask(photos);
  const originals = wang(data, 0, 500).filter((_, number) => number % 3 === 1);
  const byEdit = await ask([...originals, ...wang(data, 950, 3)], editFiles);
  const absent = await ask(wang(data, 500, 450).filter((_, number) => number % 4 === 1));
  await add(page, photos);
  const precisions = (await ask(covers)).map(({ name, names }) => {
    const ranks = names.filter((other) => other !== name).flatMap((other, at) => (isOf(name, other) ? at + 1 : []));
    return ranks.reduce((sum, rank, found) => sum + (25 * (found + 1)) / rank, 0);
  });
  return {
    photoFirst: percent(byPhoto.map(({ name, names }) => isOf(name, names[0]))),
    coverMap: precisions.reduce((sum, one) => sum + one) / precisions.length,
    editFirst: percent(byEdit.map(({ name, names }) => names[0] === name)),
    editConfirmed: percent(byEdit.map(({ name, confirmed }) => confirmed.includes(name))),
    absentConfirmed: percent(absent.map(({ confirmed }) => confirmed.length > 0)),
    milliseconds: byPhoto.map(({ milliseconds }) => milliseconds),
  };
}

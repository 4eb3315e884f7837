// The figures that the product promises, measured through the built page on real pictures.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DATA, expect, pick, test } from "../support/fixture.mjs";
import { png, resaved } from "../support/pictures.mjs";

test.skip(!DATA, "LOOKALIKE_DATA names no data folder");
// These are the longest tests, and one after another they would outlast all the others.
test.describe.configure({ mode: "parallel" });

const SETS = {
  wang: { count: 1000, vocabulary: 75, quick: 95.5, best: 98 },
  "coil-100": { count: 2880, vocabulary: 98.5, quick: 99.5, best: 99.5 },
  ukbench: { count: 400, vocabulary: 95, quick: 99.3, best: 99.5 },
};

/** Of an independent NumPy statement of the method, for 10, 20, 30 and 40 objects. */
const REFERENCE_CROSSOVER = {
  euclidean: [85.22, 81.2, 80.08, 77.55],
  cityblock: [85.35, 81.35, 80.21, 78.3],
  chessboard: [81.47, 76.27, 75.44, 71.66],
};
/** The second paper's category search at 40 categories, with 5, 10 and 15 query pictures. */
const PUBLISHED_RELEVANCE = { euclidean: [42.5, 57.5, 70], cityblock: [38, 46.15, 66.67], chessboard: [42, 55, 70] };

const useNamesAsLabels = (page) =>
  page.evaluate(async () => collection.configure({ labelling: await collection.suggestLabelling() }));

/** With three labelled pictures in all ten of Wang's categories, and then in five, over five draws of each. */
async function checkSuggestions(page) {
  const draws = await page.evaluate(async () => {
    const collection = await lookalike.open("wang");
    const images = await collection.images();
    const [truth, categories] = [
      new Map(images.map(({ id, label }) => [id, label])),
      Map.groupBy(images, ({ label }) => label),
    ];
    const draws = [];
    for (let draw = 0; draw < 10; draw++) {
      const known = [...categories.keys()].filter((_, place) => draw < 5 || (place + draw) % 2 === 0);
      await collection.label(truth.keys(), "");
      for (const label of known)
        await collection.label(
          [0, 31, 62].map((place) => categories.get(label)[place + 3 * draw].id),
          label,
        );
      const suggestions = await collection.suggestLabels();
      const right = suggestions.filter(({ id, label }) => truth.get(id) === label).length;
      draws.push({ right: (100 * right) / suggestions.length, found: (100 * right) / (97 * known.length) });
    }
    return draws;
  });
  console.log(
    "Suggestions, right and found:",
    draws.map(({ right, found }) => `${right.toFixed(1)} ${found.toFixed(1)}`).join(", "),
  );
  for (const { right, found } of draws) {
    expect(right).toBeGreaterThanOrEqual(97);
    expect(found).toBeGreaterThanOrEqual(90);
  }
}

/** Imports `files` without those that are held out, runs `meanwhile`, and adds the rest, so that each is indexed once. */
async function importInTwo(app, name, heldOut, meanwhile) {
  await pick(app.page, join(DATA, name));
  const add = async ([name, heldOut, isRest]) => {
    window.collection = await lookalike.open(name);
    window.heldOut = files.filter((file) => new RegExp(heldOut).test(file.name));
    const some = files.filter((file) => window.heldOut.includes(file) === isRest);
    return (await collection.add(some, { partial: true })).added;
  };
  const first = await app.page.evaluate(add, [name, heldOut.source, false]);
  await useNamesAsLabels(app.page);
  const outcome = await meanwhile();
  expect(first + (await app.page.evaluate(add, [name, heldOut.source, true]))).toBe(SETS[name].count);
  return outcome;
}

/** After a restart, which leaves the collection in `window.collection` again. */
async function checkMeanPrecision(app, name) {
  const { count, ...least } = SETS[name];
  const page = await app.restart();
  const runs = await page.evaluate(async (name) => {
    window.collection = await lookalike.open(name);
    return collection.evaluate({ rerank: [true, false] });
  }, name);
  const figure = ({ setup, map }) => `${setup.method}${setup.rerank === false ? " plain" : ""} ${map.toFixed(2)}`;
  console.log(name, runs.map(figure).join(", "));
  for (const [method, map] of Object.entries(least)) {
    const run = runs.find(({ setup }) => setup.method === method && setup.rerank);
    expect(run.queries).toBe(count);
    expect(run.map).toBeGreaterThanOrEqual(map);
  }
  expect(app.requests.filter((url) => !url.endsWith("lookalike.html"))).toEqual([]);
}

async function checkSecondPaper(page) {
  const { crossover, relevance, scaledDown } = await page.evaluate(() => collection.codebookExperiment());
  expect([scaledDown, crossover.length]).toEqual([false, 12]);
  for (const cell of crossover) {
    expect(Math.abs(cell.crossover - REFERENCE_CROSSOVER[cell.distance][cell.categories / 10 - 1])).toBeLessThan(0.2);
  }
  const atForty = relevance.filter(({ categories }) => categories === 40);
  expect(atForty).toHaveLength(18);
  for (const cell of atForty)
    expect(cell.relevance).toBeGreaterThan(PUBLISHED_RELEVANCE[cell.distance][cell.queries / 5 - 1]);
}

/** Runs in the page: the mAP of Wang's held-out photos as outside queries. */
async function heldOutPrecision() {
  const numberOf = (path) => Number(path.match(/(\d+)\.jpg/)[1]);
  let total = 0;
  for (const file of heldOut) {
    const hits = (await collection.search(file, { limit: 1000 }))
      .map(({ path }) => numberOf(path))
      .filter((number) => number !== numberOf(file.name));
    const ranks = hits.flatMap((number, place) =>
      Math.floor(number / 100) === Math.floor(numberOf(file.name) / 100) ? [place + 1] : [],
    );
    total += ranks.reduce((sum, rank, place) => sum + (place + 1) / rank, 0) / ranks.length;
  }
  return (100 * total) / heldOut.length;
}

/** A smaller copy of each Wang photo must find it first. With the deep network, of every eighth. */
async function checkCopies(app) {
  const copy = (name) => [name, resaved(readFileSync(join(DATA, "wang", name)), 192)];
  await pick(app.page, app.folder("copies", Object.fromEntries(readdirSync(join(DATA, "wang")).map(copy))));
  const misses = await app.page.evaluate(async () => {
    const misses = [];
    for (const method of ["psnr", "codebook", "vocabulary", "quick", "best"]) {
      for (const file of files.filter(({ name }) => method !== "best" || Number.parseInt(name, 10) % 8 === 0)) {
        const [{ path }] = await collection.search(file, { method, limit: 1 });
        if (path !== `wang/${file.name}`) misses.push([method, file.name, path]);
      }
    }
    return misses;
  });
  expect(misses.filter(([method]) => method !== "codebook")).toEqual([]);
  // The paper's LBG splits a cluster otherwise when a copy tips a near tie, and its definition is not ours to change.
  console.log(`Copies that codebook does not trace to their photo: ${JSON.stringify(misses)}`);
  expect(misses.length).toBeLessThanOrEqual(5);
}

test("Wang reaches its mAP, also for photos from outside; copies find their photos; three labels spread", async ({
  app,
}) => {
  test.slow();
  const outside = await importInTwo(app, "wang", /(^|\d)0\.jpg/, () => app.page.evaluate(heldOutPrecision));
  const stored = await app.page.evaluate(heldOutPrecision);
  console.log(`Every tenth Wang photo: mAP ${stored.toFixed(2)} when stored, ${outside.toFixed(2)} when held out`);
  expect(outside).toBeGreaterThan(stored - 2);
  await checkMeanPrecision(app, "wang");
  await checkCopies(app);
  await checkSuggestions(app.page);
});

test("COIL reaches its mAP and the reference's grid, and five pictures from outside find their object", async ({
  app,
}) => {
  test.slow();
  const winners = await importInTwo(app, "coil-100", /__(20|95|150|235|310)\./, () =>
    app.page.evaluate(() => {
      const winner = async ([label, five]) => [
        five.length,
        label,
        (await collection.searchCategories(five)).categories[0].label,
      ];
      return Promise.all([...Map.groupBy(heldOut, ({ name }) => name.split("__")[0])].map(winner));
    }),
  );
  expect(winners).toHaveLength(40);
  expect(winners).toEqual(winners.map(([, label]) => [5, label, label]));
  await checkMeanPrecision(app, "coil-100");
  await checkSecondPaper(app.page);
});

test("UKBench reaches its mAP, and most views of one thing are grouped as similar, but none as copies", async ({
  app,
}) => {
  expect(await app.add("ukbench", join(DATA, "ukbench"))).toMatchObject({ added: SETS.ukbench.count, skipped: [] });
  await useNamesAsLabels(app.page);
  await checkMeanPrecision(app, "ukbench");
  const groups = await app.page.evaluate(async () => {
    const things = new Map((await collection.images()).map(({ id, path }) => [id, path.match(/(\d+)\.jpg$/)[1] >> 2]));
    return (await collection.duplicates()).map(({ kind, ids }) => ({ kind, things: ids.map((id) => things.get(id)) }));
  });
  expect(groups.filter(({ kind, things }) => kind !== "similar" || new Set(things).size > 1)).toEqual([]);
  expect(groups.flatMap(({ things }) => things).length).toBeGreaterThanOrEqual(0.8 * SETS.ukbench.count);
});

test("camera photos import whole, and every format is read, shown, and like the browser's own rendering", async ({
  app,
}) => {
  expect(await app.add("camera", join(DATA, "camera"))).toMatchObject({ added: 8, skipped: [] });
  const { skipped } = await app.add("formats", join(DATA, "formats"));
  expect(skipped.filter(({ path }) => !path.endsWith("hpredict_cmyk.tiff")).map(({ path }) => path)).toEqual([
    "formats/SOURCE.txt",
  ]);
  const differences = await app.page.evaluate(async () => {
    const reduced = async (blob, chequeredWidth) => {
      // Laid on its ground first, or the browser would shrink a PNG with a gamma in that file's own curve.
      const bitmap = await createImageBitmap(blob);
      const flat = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      const side = chequeredWidth ? (8 * bitmap.width) / chequeredWidth : Math.max(bitmap.width, bitmap.height);
      for (let row = 0; row * side < bitmap.height; row++) {
        for (let column = 0; column * side < bitmap.width; column++) {
          flat.fillStyle = chequeredWidth ? ["#969696", "#b2b2b2"][(row + column) % 2] : "white";
          flat.fillRect(column * side, row * side, side, side);
        }
      }
      flat.drawImage(bitmap, 0, 0);
      const context = new OffscreenCanvas(16, 16).getContext("2d");
      const resized = (source, side) =>
        createImageBitmap(source, { resizeWidth: side, resizeHeight: side, resizeQuality: "high" });
      // Through one size, so that the browser's filter treats a thumbnail and a large picture alike.
      context.drawImage(await resized(await resized(flat.canvas, 128), 16), 0, 0);
      return context.getImageData(0, 0, 16, 16).data;
    };
    const apart = (a, b) => a.reduce((sum, level, place) => sum + Math.abs(level - b[place]), 0) / (16 * 16 * 3);
    const differences = [];
    for (const { id, path, width } of await collection.images()) {
      const thumbnail = await reduced(await collection.thumbnail(id));
      // A thumbnail lies on white or, where that would hide white parts, on chequers of 8 px.
      const thumbnailWidth = (await createImageBitmap(await collection.thumbnail(id))).width;
      const from = async (blob) => {
        const onWhite = apart(thumbnail, await reduced(blob));
        return onWhite <= 8 ? onWhite : apart(thumbnail, await reduced(blob, thumbnailWidth));
      };
      const browser = await from(await collection.original(id)).catch(() => undefined);
      differences.push({ path, width, view: await from(await collection.view(id)), browser });
    }
    return differences;
  });
  expect(differences.filter(({ browser }) => browser !== undefined).length).toBeGreaterThan(200);
  expect(differences.filter(({ view, browser }) => view > 8 || browser > 8)).toEqual([]);
});

test("psnr and codebook agree with the NumPy reference", async ({ app }) => {
  const reference = join(DATA, "..", "reference.py");
  const hasNumPy = spawnSync("python3", ["-c", "import numpy, PIL"]).status === 0;
  test.skip(!existsSync(reference) || !hasNumPy, "The reference needs Python with NumPy and Pillow");
  const expected = (...args) => JSON.parse(spawnSync("python3", [reference, ...args], { encoding: "utf8" }).stdout);
  const pair = ["a.png", "b.png"].map((name, seed) => join(app.folder("pair", { [name]: png(seed, 512, 512) }), name));
  await pick(app.page, pair);
  const { red, green, blue } = await app.page.evaluate(() => lookalike.psnr(...files));
  expect([red, green, blue]).toEqual(expected("psnr", ...pair).map((decibels) => expect.closeTo(decibels, 3)));
  for (const name of ["obj1__0.png", "obj17__85.png", "obj40__355.png"]) {
    await pick(app.page, [join(DATA, "coil-100", name)]);
    const codebook = await app.page.evaluate(() => lookalike.codebook(files[0]));
    expect(codebook.flat()).toEqual(
      expected("codebook", join(DATA, "coil-100", name))
        .flat()
        .map((level) => expect.closeTo(level, 3)),
    );
  }
});

test("only true copies of the base image are left out of K-means, and not COIL's neighbouring poses", async ({
  app,
}) => {
  const poses = (object) => Array.from({ length: 12 }, (_, pose) => `obj${object}__${5 * pose}.png`);
  const objects = [1, 7, 24, 26, 30, 35];
  const files = Object.fromEntries(
    objects.flatMap(poses).map((name) => [name, readFileSync(join(DATA, "coil-100", name))]),
  );
  const photo = readFileSync(join(DATA, "wang/700.jpg"));
  const copies = { "photo.jpg": photo, "photo again.jpg": resaved(photo, 384), "photo small.jpg": resaved(photo, 200) };
  await app.add("c", app.folder("set", { ...files, ...copies }));
  const leftOut = (name) =>
    app.page.evaluate(async (name) => {
      await collection.configure({ base: (await collection.browse({ name: `/${name}` }))[0] });
      const ids = (await collection.clusters()).records.filter(({ nearBase }) => nearBase).map(({ id }) => id);
      return (await collection.images(ids)).map(({ path }) => path.slice("set/".length)).sort();
    }, name);
  for (const [name] of objects.map(poses)) expect.soft(await leftOut(name)).toEqual([name]);
  expect(await leftOut("photo.jpg")).toEqual(Object.keys(copies).sort());
});

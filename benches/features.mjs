// Every feature at each size: through the scripting API, and through the page to the painted result.
import { pick, SINGLE_FILE } from "../tests/support/browser.mjs";
import { measureVeryThing } from "../tests/support/very-thing.mjs";
import {
  cpuSeconds,
  figure,
  inBrowser,
  interleaved,
  median,
  peakMemory,
  printTable,
  times,
  watchLongTasks,
} from "./measure.mjs";
import { PLAIN } from "./peers/server.mjs";
import { pictureSet, picturesIn } from "./sets.mjs";

const METHODS = ["best", "quick", "vocabulary", "codebook", "psnr", "histogram"];
const QUERIES = 25;
const DATA = process.env.LOOKALIKE_DATA;

/** Runs in the page: the time until `isDone` holds, all pictures have loaded, and a frame has been drawn. */
function installPainted() {
  window.painted = async (isDone, start = performance.now()) => {
    const frame = () => new Promise(requestAnimationFrame);
    const hasLoaded = () =>
      !document.querySelector("span.thumbnail") && [...document.images].every(({ complete }) => complete);
    while (!(isDone() && hasLoaded())) await frame();
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  };
}

/** The mean time of a search by id, over queries spread through the collection. */
const timeSearches = (page, method) =>
  page.evaluate(
    async ([method, count]) => {
      window.ids ??= (await collection.images()).map(({ id }) => id);
      const start = performance.now();
      for (let query = 0; query < count; query++)
        await collection.search(ids[Math.floor((query * ids.length) / count)], { method });
      return (performance.now() - start) / count;
    },
    [method, QUERIES],
  );

/** Runs in the page: scrolls the gallery by a share of the screen each frame, at ten places. */
async function scrollGallery(share) {
  const grid = document.querySelector(".grid");
  longestTask();
  for (let step = 0; step < 300; step++) {
    grid.scrollTop = (Math.floor(step / 30) * grid.scrollHeight) / 10 + (step % 30) * grid.clientHeight * share;
    await new Promise(requestAnimationFrame);
  }
  return longestTask();
}

/** Runs in the page: clicks a picture and waits for the results of which it is the first. */
function clickToResults(selector) {
  const button = document.querySelectorAll(selector)[7];
  const [start, { title }] = [performance.now(), button];
  button.click();
  return painted(() => document.querySelector(".results[aria-busy=false] .pick")?.title === title, start);
}

/** How well, and how fast, the very thing is found among the pictures that are there. */
async function veryThingRow(page) {
  const { photoFirst, coverMap, editFirst, editConfirmed, absentConfirmed, milliseconds } = await measureVeryThing(
    page,
    DATA,
  );
  const scores = [photoFirst, coverMap, editFirst, editConfirmed, absentConfirmed].map((score) => score.toFixed(1));
  return [
    figure(await page.evaluate(() => collection.status.count)),
    ...scores,
    ...[milliseconds[0], median(milliseconds)].map(figure),
  ];
}

const measureSize = (folder, repeats, findsVeryThing) =>
  inBrowser("about:blank", async (page, context) => {
    const figures = {};
    const note = async (name, measure) => {
      figures[name] = await measure();
      figures[`memory ${name}`] = await peakMemory(context);
      console.error(`${name}: ${figure(figures[name])} (${figure(figures[`memory ${name}`])} MB)`);
    };
    const timed = (work, argument) =>
      page.evaluate(
        `(async () => { const start = performance.now(); await (${work})(${JSON.stringify(argument)}); return performance.now() - start; })()`,
      );
    const once = (name, work, argument) => note(name, () => timed(work, argument));
    const often = (name, measure) => note(name, async () => (await interleaved(repeats, [measure]))[0]);
    const visit = async (selector) => {
      await page.goto("about:blank");
      await page.goto(SINGLE_FILE);
      return page.evaluate((selector) => painted(() => document.querySelector(selector), 0), selector);
    };
    await context.addInitScript(installPainted);

    await often("Start-up, to the painted first screen", () => visit(".drop-here"));
    await pick(page, folder);
    await watchLongTasks(page);
    await once("Import", async () => {
      window.collection = await lookalike.open("bench");
      window.marks = [];
      longestTask();
      await collection.add(files, { onProgress: ({ done }) => marks.push([done, performance.now()]) });
    });
    await note("Longest task of the page during it", () => page.evaluate(() => longestTask()));
    await note("Time of its last quarter over its first (a ratio)", () =>
      page.evaluate(() => {
        const at = (share) => marks.find(([done]) => done >= share * files.length);
        const pace = ([from, since], [to, until]) => (until - since) / (to - from);
        // A small import is over before it has a pace.
        return files.length < 2000 ? 0 : pace(at(0.75), at(1)) / pace(marks[0], at(0.25));
      }),
    );
    await once("Background indexing, before the deep pass", () => collection.indexed({ deep: false }));
    await once("The deep pass", () => collection.indexed());
    await often("Reopening, to the painted gallery", () => visit(".cell img"));
    await once("First search after that, with best", async () => {
      window.collection = await lookalike.open("bench");
      await collection.search(0);
    });
    await watchLongTasks(page);
    await note("Longest task while flicking through the gallery", () => page.evaluate(scrollGallery, 1 / 2));
    await note("Longest task while scrolling it", () => page.evaluate(scrollGallery, 1 / 16));
    await page.evaluate(() => painted(() => document.querySelectorAll(".cell .pick[title]").length > 7));
    await note("Click in the gallery, to painted results", () => page.evaluate(clickToResults, ".cell .pick"));
    await often("Click on a result, to painted results", () => page.evaluate(clickToResults, ".results .pick"));
    await page.getByRole("link", { name: "Storage" }).click();

    await pick(page, [picturesIn(folder)[0]]);
    await once("Evaluation of best, all pictures as queries", () => collection.evaluate({ methods: ["best"] }));
    await once("Evaluation of codebook", () => collection.evaluate({ methods: ["codebook"] }));
    await once("Duplicates", () => collection.duplicates());
    await once("The map", () => collection.map());
    await once("Groups", () => collection.groups());
    await once("Suggestions from 30 labelled pictures", async () => {
      const ids = await collection.browse();
      for (let label = 0; label < 10; label++)
        await collection.label(ids.slice(10 * label, 10 * label + 3), `${label}`);
      await collection.suggestLabels({ ownLabelsOnly: true });
    });
    await often("Why this result", () => timed(() => collection.why(0, 1)));
    await often("The gallery by date, within a range", () =>
      timed(() => collection.browse({ from: "2000-01-01", sort: "newest" })),
    );
    await often("Re-clustering", () =>
      timed(() => collection.configure({ k: 17 - collection.status.settings.k }).then(() => collection.clusters())),
    );
    await once("Category search with codebook, the first time", () =>
      collection.searchCategories([0, 1, 2], { method: "codebook" }),
    );
    for (const method of ["codebook", "best"]) {
      await often(`Category search with ${method}`, () =>
        timed((method) => collection.searchCategories([0, 1, 2], { method }), method),
      );
    }
    await page.evaluate(() => collection.indexed());
    for (const method of METHODS) {
      await often(`Search by outside picture with ${method}`, () =>
        timed((method) => collection.search(files[0], { method }), method),
      );
    }
    const searches = await inBrowser(PLAIN, async (peer) => {
      await pick(peer, folder);
      await peer.evaluate(async () => {
        window.collection = await lookalike.open("bench");
        await collection.add(files);
      });
      return interleaved(repeats, [
        () => timeSearches(peer),
        ...METHODS.map((method) => () => timeSearches(page, method)),
      ]);
    });
    await note("CPU time to add one picture until all is settled", async () => {
      const before = await cpuSeconds(context);
      await page.evaluate(async () => {
        await collection.add([new File([files[0], "other bytes"], "one more.jpg")]);
        await collection.indexed();
      });
      return 1000 * ((await cpuSeconds(context)) - before);
    });
    await once("Export of all as a ZIP", async () => collection.export(await collection.browse()));
    await once("Backup", async () => {
      window.backup = await collection.backup();
    });
    await once("Restore", () => lookalike.restore(backup, "restored"));
    await page.evaluate(() => lookalike.delete("restored"));
    return { figures, searches, veryThing: findsVeryThing && (await veryThingRow(page)) };
  });

export async function features({ sizes, seed, folder, repeats }) {
  const runs = [];
  for (const size of sizes) {
    // Crops of a folder's pictures could be crops of the very things that are looked for.
    const findsVeryThing = Boolean(DATA) && !folder && size === sizes.at(-1);
    runs.push(await measureSize(await pictureSet("tiny", size, seed, folder), repeats, findsVeryThing));
  }
  const columns = sizes.map((size) => `${figure(size)} pictures`);
  const cell = (figures, name) => {
    if (name.startsWith("Longest")) return figures[name] ? figure(figures[name]) : "under 50";
    if (name.includes("ratio")) return figures[name] ? figure(figures[name]) : "";
    return `${figure(figures[name])} (${figure(figures[`memory ${name}`])} MB)`;
  };
  const growth = (name) =>
    runs.length > 1 && !/Longest|ratio/.test(name) ? times(runs.at(-1).figures[name] / runs.at(-2).figures[name]) : "";
  const names = Object.keys(runs[0].figures).filter((name) => !name.startsWith("memory"));
  printTable(
    "Every feature: ms, and the tab's peak memory",
    ["Work", ...columns, "Growth over the last step"],
    names.map((name) => [name, ...runs.map(({ figures }) => cell(figures, name)), growth(name)]),
  );
  const searchRow = (name, place) => [
    name,
    ...runs.map(
      ({ searches }) => `${figure(searches[place])}${place ? ` (${times(searches[0] / searches[place])})` : ""}`,
    ),
  ];
  printTable(
    "Search by id for 20 results: ms, and speed beside the plain page",
    ["Method", ...columns],
    ["plain page", ...METHODS].map(searchRow),
  );
  const { veryThing } = runs.at(-1);
  const headings = ["Cover first (%)", "Photos (mAP)", "Original first (%)", "Confirmed (%)", "Absent, confirmed (%)"];
  if (veryThing)
    printTable("Finding the very thing", ["Pictures", ...headings, "First search (ms)", "Search (ms)"], [veryThing]);
}

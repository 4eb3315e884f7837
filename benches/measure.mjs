// Running things in turn, and printing what they took.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch } from "../tests/support/browser.mjs";

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const figure = (value) =>
  value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(value >= 1 ? 3 : 2);
export const times = (ratio) => `${ratio.toFixed(2)}x`;

export function printTable(title, headings, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log(["", `### ${title}`, "", line(headings), line(headings.map(() => "---")), ...rows.map(line)].join("\n"));
}

/** Runs `work` in a new browser with an empty profile on disk, as a first visit would. */
export async function inBrowser(url, work) {
  const profile = mkdtempSync(join(tmpdir(), "lookalike-bench-"));
  const context = await launch(profile, { offline: false });
  try {
    context.setDefaultTimeout(0);
    const [page] = context.pages();
    await page.goto(url);
    return await work(page, context);
  } finally {
    await context.close();
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Each contender's median. They take turns, so that a busy spell of the machine falls on all alike. */
export async function interleaved(repeats, contenders) {
  const samples = contenders.map(() => []);
  for (let round = 0; round < repeats; round++) {
    for (let turn = 0; turn < contenders.length; turn++) {
      const place = (round + turn) % contenders.length;
      samples[place].push(await contenders[place]());
    }
  }
  return samples.map(median);
}

async function processesOf(context) {
  const session = await context.browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return processInfo;
}

/** The processor time of all the browser's processes so far. */
export const cpuSeconds = async (context) =>
  (await processesOf(context)).reduce((sum, { cpuTime }) => sum + cpuTime, 0);

/** The tab's peak resident memory in MB since the last call, workers included. Only Linux tells it. */
export async function peakMemory(context) {
  const folders = (await processesOf(context))
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => `/proc/${id}`)
    .filter(existsSync);
  const peaks = folders.map((folder) => {
    const [, kilobytes] = readFileSync(join(folder, "status"), "utf8").match(/VmHWM:\s+(\d+)/);
    writeFileSync(join(folder, "clear_refs"), "5");
    return Number(kilobytes) / 1000;
  });
  return peaks.length > 0 ? Math.max(...peaks) : Number.NaN;
}

/** Starts noting long tasks. `longestTask()` in the page then gives the longest since its last call, or 0. */
export function watchLongTasks(page) {
  return page.evaluate(() => {
    const durations = [];
    const note = (entries) => durations.push(...entries.map(({ duration }) => duration));
    const observer = new PerformanceObserver((list) => note(list.getEntries()));
    observer.observe({ type: "longtask" });
    window.longestTask = () => {
      note(observer.takeRecords());
      return Math.max(0, ...durations.splice(0));
    };
  });
}

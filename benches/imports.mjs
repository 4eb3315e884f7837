// Importing, beside the plain page. Every run is a first visit in a new browser, so nothing is warm.
import { pick, SINGLE_FILE } from "../tests/support/browser.mjs";
import { figure, inBrowser, interleaved, printTable, times } from "./measure.mjs";
import { PLAIN, servePeers } from "./peers/server.mjs";
import { pictureSet, picturesIn, progressiveOf } from "./sets.mjs";

/** Every page may use `wait`, the time that it takes a user to pick a folder, to start its workers. */
export const timeImport = (url, folder, wait, waitsForIndex, access) => () =>
  inBrowser(url, async (page) => {
    await pick(page, folder);
    await page.waitForTimeout(wait);
    return page.evaluate(
      async ([waitsForIndex, access]) => {
        const collection = await lookalike.open("bench", access);
        const start = performance.now();
        const { added } = await collection.add(files);
        if (waitsForIndex) await collection.search(0, { method: "quick" });
        if (added === 0) throw new Error("Nothing was imported");
        return performance.now() - start;
      },
      [waitsForIndex, access],
    );
  });

export async function imports({ photos, folder, seed, repeats, wait }) {
  const sets = {
    "large photos": photos ?? (await pictureSet("large", 24, seed)),
    "photos of 700×500": await pictureSet("medium", 300, seed),
    "small photos": folder ?? (await pictureSet("small", 1000, seed)),
  };
  const peers = await servePeers();
  const rows = [];
  for (const [name, set] of Object.entries(sets)) {
    const pages = [
      [SINGLE_FILE],
      [PLAIN],
      [`${PLAIN}#scaled`],
      [SINGLE_FILE, true],
      [`${peers.url}with-network.html`],
      [SINGLE_FILE, false, { passphrase: "bench" }],
    ];
    const [ours, plain, scaled, indexed, onnx, sealed] = await interleaved(
      repeats,
      pages.map(([url, waits, access]) => timeImport(url, set, wait, waits, access)),
    );
    const row = (work, own, peer, theirs) => [
      `${work} ${picturesIn(set).length} ${name}`,
      figure(own),
      peer,
      figure(theirs),
      times(theirs / own),
    ];
    rows.push(row("Import", ours, "plain page", plain), row("Import", ours, "plain page, #scaled", scaled));
    rows.push(row("Import sealed", sealed, "an open collection", ours));
    rows.push(row("Import, to the first quick match, of", indexed, "plain page with onnxruntime-web", onnx));
  }
  await peers.close();

  const baseline = photos ?? (await pictureSet("twelve", 12, seed));
  const progressive = await progressiveOf(baseline);
  if (progressive) {
    const [slow, quick] = await interleaved(repeats, [
      timeImport(SINGLE_FILE, progressive, wait),
      timeImport(SINGLE_FILE, baseline, wait),
    ]);
    rows.push([
      `Import ${picturesIn(baseline).length} progressive JPEGs`,
      figure(slow),
      "the same as baseline JPEGs",
      figure(quick),
      times(quick / slow),
    ]);
  } else console.log("jpegtran is not installed, so progressive JPEGs are left out.");
  printTable("Importing", ["Work", "Lookalike (ms)", "Beside", "Its time (ms)", "Speed"], rows);
}

// The lab sheet, done through the page's controls. It runs inside the page, so that one script serves three browsers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";

const KEY = readFileSync(join(root, "docs/lab-answers.md"), "utf8");

/** In the key, the figures are the code spans of each numbered row. */
export const answerKey = Object.fromEntries(
  [...KEY.matchAll(/^\| (\d+) +\|(.*)$/gm)].map(([, number, text]) => [
    number,
    [...text.matchAll(/`(.+?)`/g)].map(([, figure]) => figure),
  ]),
);

function controls() {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
  /** What `look` gives, once it gives something and the page is at rest. */
  async function until(look) {
    for (const start = Date.now(); Date.now() - start < 200_000; ) {
      await pause();
      const failure = document.querySelector("[role=alert]");
      if (failure) throw new Error(failure.textContent);
      const found = !document.querySelector(".working, [aria-busy=true]") && look();
      if (found) return found;
    }
    throw new Error(`Waited in vain for ${look}`);
  }
  const isNamed = (name) => (element) =>
    [element.ariaLabel ?? element.getAttribute("aria-label"), element.textContent.trim()].includes(name);
  const named = (selector, name, within) => until(() => all(selector, within).find(isNamed(name)));
  function enter(field, value, event) {
    field.value = value;
    field.dispatchEvent(new Event(event, { bubbles: true }));
  }
  const rowsOf = (title) =>
    all("figure")
      .filter((figure) => figure.querySelector("h2").textContent.startsWith(title))
      .flatMap((figure) => all("tbody tr", figure).map((row) => [...row.cells].map((cell) => cell.textContent)));
  return {
    all,
    until,
    press: async (name) => (await named("a, button:enabled", name)).click(),
    async select(name, option) {
      const menu = await named("select", name);
      enter(menu, (await named("option", option, menu)).value, "change");
    },
    async tick(name, isOn = true, group) {
      const box = (await named("label", name, group && (await named("legend", group)).parentElement)).control;
      if (box.checked !== isOn) box.click();
    },
    type: async (name, text) => enter((await named("label", name)).control, text, "input"),
    async step(to) {
      const slider = await named("input", "Step");
      enter(slider, to ?? slider.max, "input");
    },
    async typeCode(text) {
      (await named("div", "Code")).focus();
      document.execCommand("selectAll");
      document.execCommand("insertText", false, text);
    },
    read: async (selector, pattern) =>
      (
        await until(() =>
          all(selector)
            .map(({ textContent }) => textContent.match(pattern))
            .find(Boolean),
        )
      ).slice(1),
    table: (title) => until(() => rowsOf(title).length > 0 && rowsOf(title)),
    row: (title, ...start) =>
      until(() => rowsOf(title).find((cells) => start.every((cell, place) => cells[place] === cell))),
  };
}

async function partOne({ all, until, press, select, tick, step, read, table, row }) {
  const answers = {};
  await press("Course");
  answers[1] = await read("main p", /Fingerprint (\w+)/);
  await press("Pictures");
  await press("blue-mug-000.png");
  await select("Method", "LBG codebook");
  await read("[role=status]", /Compared/);
  answers[2] = [String(all(".results li").filter(({ textContent }) => textContent.includes("blue-mug")).length)];
  await select("Method", "PSNR");
  await select("Clusters searched", "Its own, as in the paper");
  answers[3] = await read("[role=status]", /Recall: (\d+)%/);

  await press("Clusters");
  const clusters = await table("Clusters");
  answers[4] = [clusters[0][4], String(Math.max(...clusters.map((cells) => Number(cells[3]))))];

  await press("Learn");
  await step(1);
  answers[5] = await read(".narration", /Iteration 1, .* J = ([\d.]+)\./);
  await step();
  answers[5].push(...(await read(".narration", /J = ([\d.]+)\. K-means has ended/)));
  await tick("Random initial centroids");
  await read(".narration", /Start/);
  await step();
  answers[6] = await read(".narration", /J = ([\d.]+)\. K-means has ended/);

  await press("LBG");
  await read(".narration", /one codevector/);
  await press("Play");
  answers[7] = await read(".narration", /16 codevectors\. Rebuilt at ([\d.]+) dB and ([\d.]+) bits/);
  await tick("Lloyd iterations");
  answers[8] = await read(".narration", new RegExp(`16 codevectors\\. Rebuilt at (?!${answers[7][0]})([\\d.]+) dB`));

  await press("Why this result");
  await select("Ranked by", "PSNR");
  const before = String(await row("MSE and PSNR", "total"));
  await press("Choose the hit");
  await press("blue-mug-180.png");
  await until(() => all("tr").every(({ cells }) => String([...cells].map((cell) => cell.textContent)) !== before));
  answers[9] = (await row("MSE and PSNR", "total")).slice(2);
  answers[10] = all(".aligned th")
    .slice(2)
    .map(({ textContent }) => textContent.split(" ").at(-1));

  await press("Evaluate");
  await tick("Best match", false);
  for (const distance of ["City block", "Chessboard"]) await tick(distance);
  await press("Run the evaluation");
  const scores = await table("Scores (%)");
  answers[11] = scores.filter(([run]) => run.startsWith("LBG")).map((cells) => cells[1]);
  answers[12] = ["PSNR", "Colour histogram", "Quick match"].map((name) => scores.find(([run]) => run === name)[2]);

  await press("Papers");
  await press("Run the experiment");
  answers[13] = (await row("What the paper left out", "Own cluster, k = 8")).slice(3);
  await press("Second paper: LBG codebooks");
  await press("Run the experiment");
  answers[14] = (await row("Table IV: category search", "12", "5")).slice(2, 4);
  await read(".banner", /Scaled down to fit this collection/);
  return answers;
}

async function partTwo({ all, until, press, select, tick, type, typeCode, read, table, row }, code) {
  const answers = {};
  await press("Own methods");
  await press("Run on every picture");
  await read("[role=status]", /“Mean colour” is ready/);
  await type("Name", "Bands");
  await typeCode(code);
  await press("Run on every picture");
  const numbers = await read("[role=status]", /“Bands” is ready. From code: (\d+) numbers/);

  await press("Evaluate");
  for (const method of ["Mean colour", "Bands", "Best match"]) await tick(method);
  for (const method of ["Quick match", "Vocabulary"]) await tick(method, false);
  for (const state of ["On", "Off"]) await tick(state, true, "Confirming");
  await press("Run the evaluation");
  const map = async (run) => (await row("Scores (%)", run))[2];
  answers[15] = (await row("Scores (%)", "Mean colour")).slice(2, 5);
  answers[16] = [...numbers, await map("Bands")];
  await select("In detail", "Bands");
  const against = async (run) => {
    const [, gain, , , wins, losses, , verdict] = await row("Against the other runs: Bands", run);
    return { gain, wins, losses, verdict };
  };
  answers[17] = Object.values(await against("Mean colour"));
  const worst = await until(() => all(".cards.small li")[0]);
  const [precision, name] = all(".caption", worst).map(({ textContent }) => textContent);
  const categories = await table("By category: Bands");
  const weakest = categories.toSorted((a, b) => a[3] - b[3])[0];
  answers[18] = [name, precision.match(/[\d.]+/)[0], weakest[0], weakest[3]];
  answers[20] = [await map("Bands, re-ranked")];
  const papers = [await against("LBG codebook, Euclidean, size 16"), await against("PSNR")];
  answers[21] = papers.flatMap(({ gain, verdict }) => [gain, verdict]);
  const best = ["Best match", "Best match, confirming"];
  answers[22] = await Promise.all([...best.map(map), ...best.map(async (run) => (await against(run)).gain)]);

  await press("Search with worst query 1");
  await press("Side by side");
  const right = (method) => read(`.method-row[aria-label="${method}"]`, /(\d) of 8 right/);
  answers[19] = (await Promise.all(["Bands", "LBG codebook", "PSNR", "Best match"].map(right))).flat();
  return answers;
}

/** The text of a script for each part. It gives the answers by number. */
export const labScripts = [partOne, partTwo].map(
  (part) => `(${part})((${controls})(), ${JSON.stringify(KEY.match(/```js\n(.*?)```/s)[1])})`,
);

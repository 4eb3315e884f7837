import { useMemo, useState } from "preact/hooks";
import type { Collection, Evaluation, Id, Setup } from "../../api/types.ts";
import { Figure } from "../../exhibits/Figure.tsx";
import { useStudy } from "../../exhibits/findings.ts";
import { Outdated, ReportButton } from "../../exhibits/report.tsx";
import { Table } from "../../exhibits/Table.tsx";
import { numberOptions, type Options, optionsOf, Select, Several } from "../../parts/fields.tsx";
import { CODEBOOK_SIZES, DISTANCES, fixed } from "../../parts/format.ts";
import { showPictures } from "../../parts/Grid.tsx";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { notify } from "../../shell/notices.ts";
import { go, searchWith } from "../../shell/route.ts";
import { methods } from "../../shell/state.ts";
import { choose, DEFAULT_CHOICES } from "../search/choices.ts";
import { type EvaluationChoices, evaluationChoices, firstConfirm } from "./choices.ts";
import * as exhibits from "./exhibits.ts";

function Choices({ chosen, categoryCounts }: { chosen: EvaluationChoices; categoryCounts: number[] }) {
  const active = chosen.methods ?? methods.value.map(({ method }) => method);
  const taken = methods.value.filter(({ method }) => active.includes(method)).flatMap(({ parameters }) => parameters);
  const field = <Name extends keyof EvaluationChoices>(name: Name, label: string, options: Options<unknown>) => (
    <Several
      label={label}
      options={options}
      value={(chosen[name] ?? active) as unknown[]}
      onChange={(values) => {
        evaluationChoices.value = { ...chosen, [name]: values };
      }}
    />
  );
  const methodOptions = methods.value.map(({ method, title }): [string, string] => [method, title]);
  const onOff: Options<boolean> = [
    [true, "On"],
    [false, "Off"],
  ];
  return (
    <div class="choices">
      {field("methods", "Methods", methodOptions)}
      {taken.includes("rerank") && field("rerank", "Re-ranking", onOff)}
      {taken.includes("confirm") && field("confirm", "Confirming", onOff)}
      {taken.includes("distance") && field("distances", "Distances", optionsOf(DISTANCES))}
      {taken.includes("codebookSize") && field("codebookSizes", "Codebook sizes", numberOptions(CODEBOOK_SIZES))}
      {taken.includes("probes") &&
        field("probes", "Clusters searched (probes)", [[undefined, "Exact"], ...numberOptions([1, 2, 4])])}
      {taken.includes("probes") &&
        chosen.probes.some(Boolean) &&
        field("k", "Clusters (k)", numberOptions([2, 4, 8, 16, 32]))}
      {field("categories", "Numbers of categories", [[undefined, "All"], ...numberOptions(categoryCounts)])}
    </div>
  );
}

/** Searches as a run did. A codebook size and a k belong to the collection, so those change only if the user asks. */
function searchAs(collection: Collection, setup: Setup, id: Id): void {
  const { method, distance = "euclidean", rerank = true, confirm = false, probes, codebookSize, k } = setup;
  const { settings } = collection.status;
  choose({ ...DEFAULT_CHOICES, method, distance, rerank, confirm, probes });
  searchWith(id);
  const [name, used, own] = k ? ["k", k, settings.k] : ["codebook size", codebookSize, settings.codebookSize];
  if (used === undefined || used === own) return;
  notify({
    text: `This search uses the collection’s ${name} of ${own}. The run used ${used}, so its results differ.`,
    action: { label: `Change the collection to ${used}`, run: () => collection.configure({ codebookSize, k }) },
  });
}

function Details({ collection, run }: { collection: Collection; run: Evaluation }) {
  const [ranks, matrix] = useMemo(() => [exhibits.byRank(run), exhibits.confusionMatrix(run)], [run]);
  const search = (id: Id) => searchAs(collection, run.setup, id);
  const openCell = (cell: exhibits.Confusion | undefined) => {
    if (!cell) return;
    const title = `${exhibits.labelOf(run, cell.actual)}, nearest to ${exhibits.labelOf(run, cell.found)}`;
    showPictures(collection, title, cell.ids, search);
  };
  const onDrawn = (svg: SVGSVGElement) => {
    const { cells } = exhibits.matrixCells(run);
    for (const [place, rect] of svg.querySelectorAll(".cells rect").entries())
      rect.addEventListener("click", () => openCell(cells[place]));
  };
  return (
    <>
      <div class="exhibits">
        <Figure {...ranks} />
        <Table
          {...exhibits.categoryTable(run)}
          pageSize={10}
          onRow={(row) => go({ view: "pictures", category: run.categories[row]?.label })}
        />
        <Figure {...matrix} hint="Click a cell for its pictures." onDrawn={onDrawn} />
        <Table
          {...exhibits.confusionTable(run)}
          pageSize={12}
          onRow={(row) => openCell(exhibits.sortedCells(run)[row])}
        />
      </div>
      <h2>The worst queries</h2>
      <ul class="cards small">
        {run.worst.map(([id, precision], place) => (
          <li key={id}>
            <button
              type="button"
              class="pick"
              aria-label={`Search with worst query ${place + 1}`}
              onClick={() => search(id)}
            >
              <Thumbnail id={id} />
            </button>
            <span class="caption">AP {fixed(precision, 1)}%</span>
          </li>
        ))}
      </ul>
    </>
  );
}

function Results({ collection, runs }: { collection: Collection; runs: Evaluation[] }) {
  const [place, setPlace] = useState(0);
  const curves = useMemo(() => exhibits.precisionRecall(runs), [runs]);
  const run = runs[place] as Evaluation;
  return (
    <>
      <div class="exhibits">
        <Table {...exhibits.scoreTable(runs)} onRow={setPlace} />
        <Figure {...curves} />
      </div>
      <div class="row">
        <Select
          label="In detail"
          options={runs.map(({ setup }, at) => [at, exhibits.nameOf(setup)])}
          value={place}
          onChange={setPlace}
        />
      </div>
      <Details collection={collection} run={run} />
    </>
  );
}

export function Evaluate({ collection }: { collection: Collection }) {
  const { value: categories } = useTask(() => collection.categories(), [calmRevision.value]);
  const available = categories?.filter(({ count }) => count > 1).length;
  const categoryCounts = [2, 3, 5, 10, 20, 30, 40, 100].filter((count) => count < (available ?? 0));
  const possible = evaluationChoices.value.categories.filter(
    (count) => count === undefined || categoryCounts.includes(count),
  );
  const confirm = firstConfirm(collection.status.count);
  const chosen = { confirm, ...evaluationChoices.value, categories: possible.length > 0 ? possible : [undefined] };
  const [task, finding] = useStudy<exhibits.Runs>(collection, {
    title: "Evaluation",
    async work(job) {
      const runs = await collection.evaluate({ ...chosen, ...job });
      const worst = await collection.images(runs.flatMap((run) => run.worst.map(([id]) => id)));
      return { runs, worst: new Map(worst.map((image) => [image.id, image])) };
    },
    exhibits: exhibits.evaluationExhibits,
    settings: exhibits.settingsOf,
  });
  return (
    <div class="view">
      <div class="heading">
        <h1>Evaluate</h1>
        <ReportButton collection={collection} />
      </div>
      {available !== undefined && available < 2 ? (
        <div class="empty">
          <p>Evaluation needs labelled pictures: at least two categories of two pictures each.</p>
          <button type="button" onClick={() => go({ view: "categories" })}>
            Set up categories
          </button>
        </div>
      ) : (
        <>
          <Choices chosen={chosen} categoryCounts={categoryCounts} />
          <div class="row">
            <button type="button" class="main" disabled={task.running} onClick={task.run}>
              Run the evaluation
            </button>
            <span class="muted">Each method runs with every combination of the settings that it takes.</span>
          </div>
          <Working task={task} label="Evaluating" />
          <Outdated finding={finding} />
          {finding && <Results key={finding} collection={collection} runs={finding.result.runs} />}
        </>
      )}
    </div>
  );
}

import { useMemo, useRef, useState } from "preact/hooks";
import { BENCHMARK_NOTE } from "../../api/course.ts";
import type { Collection, Evaluation, Id, Setup } from "../../api/types.ts";
import { Figure } from "../../exhibits/Figure.tsx";
import { studyKind, useStudy } from "../../exhibits/findings.ts";
import { notebookOf, parsed, useNotes } from "../../exhibits/notes.ts";
import { Outdated, ReportButton } from "../../exhibits/report.tsx";
import { Table } from "../../exhibits/Table.tsx";
import { numberOptions, type Options, optionsOf, Select, Several } from "../../parts/fields.tsx";
import { CODEBOOK_SIZES, DISTANCES, fileName, fixed } from "../../parts/format.ts";
import { showPictures } from "../../parts/Grid.tsx";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { notify } from "../../shell/notices.ts";
import { go, searchWith } from "../../shell/route.ts";
import { methods } from "../../shell/state.ts";
import { choose, DEFAULT_CHOICES } from "../search/choices.ts";
import { BenchmarkChoice } from "./BenchmarkChoice.tsx";
import { type ChosenBenchmark, optionsFor } from "./benchmark.ts";
import { type EvaluationChoices, evaluationChoices, firstConfirm } from "./choices.ts";
import { Exports } from "./Exports.tsx";
import * as exhibits from "./exhibits.ts";

const KIND = studyKind("Evaluation", exhibits.evaluationExhibits);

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

/** Today's id of each query that is still there. A run that came in a backup knows its pictures by other ids. */
function useCurrentIds(collection: Collection, runs: Evaluation[]): Map<Id, Id> {
  const find = async () => {
    const images = await collection.images();
    const [paths, ids] = [
      new Map(images.map(({ id, path }) => [id, path])),
      new Map(images.map(({ id, path }) => [path, id])),
    ];
    const pairs = exhibits.queriesOf(runs).map(({ id, path }) => [id, paths.get(id) === path ? id : ids.get(path)]);
    return new Map(pairs.filter(([, current]) => current !== undefined) as [Id, Id][]);
  };
  return useTask(find, [runs, calmRevision.value]).value ?? new Map();
}

function Details({ collection, run, all }: { collection: Collection; run: Evaluation; all: exhibits.Runs }) {
  const { runs, benchmark } = all;
  const [ranks, matrix, queries] = useMemo(
    () => [exhibits.byRank(run, benchmark), exhibits.confusionMatrix(run), exhibits.queryTable(runs)] as const,
    [run],
  );
  const current = useCurrentIds(collection, runs);
  const currentIds = (ids: (Id | undefined)[]) => ids.flatMap((id) => current.get(id as Id) ?? []);
  const search = (id: Id) => searchAs(collection, run.setup, id);
  const openCell = (cell: exhibits.Confusion | undefined) => {
    if (!cell) return;
    const title = `${exhibits.labelOf(run, cell.actual)}, nearest to ${exhibits.labelOf(run, cell.found)}`;
    showPictures(collection, title, currentIds(cell.ids), search);
  };
  // The plot keeps its listeners, while the ids may arrive after it was drawn.
  const latestOpenCell = useRef(openCell);
  latestOpenCell.current = openCell;
  const onDrawn = (svg: SVGSVGElement) => {
    const { cells } = exhibits.matrixCells(run);
    for (const [place, rect] of svg.querySelectorAll(".cells rect").entries())
      rect.addEventListener("click", () => latestOpenCell.current(cells[place]));
  };
  return (
    <>
      <Exports collection={collection} setup={run.setup} benchmark={benchmark} />
      <div class="exhibits">
        {run.comparisons.length > 0 && <Table {...exhibits.comparisonTable(run, runs)} />}
        <Figure {...ranks} />
        {exhibits.queriedCategories(run).length > 0 && (
          <Table
            {...exhibits.categoryTable(run)}
            pageSize={12}
            onRow={(row) => go({ view: "pictures", category: exhibits.queriedCategories(run)[row]?.label })}
          />
        )}
        {exhibits.hasConfusions(run, benchmark) && (
          <>
            <Figure {...matrix} hint="Click a cell for its pictures." onDrawn={onDrawn} />
            <Table
              {...exhibits.confusionTable(run)}
              pageSize={12}
              onRow={(row) => openCell(exhibits.sortedCells(run)[row])}
            />
          </>
        )}
      </div>
      <h2>The worst queries</h2>
      <ul class="cards small">
        {exhibits.worstQueries(run).flatMap(({ id: then, path, ap }, place) =>
          currentIds([then]).map((id) => (
            <li key={id}>
              <button
                type="button"
                class="pick"
                title={path}
                aria-label={`Search with worst query ${place + 1}`}
                onClick={() => search(id)}
              >
                <Thumbnail id={id} />
              </button>
              <span class="caption">AP {fixed(ap, 1)}%</span>
              <span class="caption whole">{fileName(path)}</span>
            </li>
          )),
        )}
      </ul>
      <Table {...queries} pageSize={10} onRow={(row) => currentIds([exhibits.queriesOf(runs)[row]?.id]).map(search)} />
    </>
  );
}

function Results({ collection, all }: { collection: Collection; all: exhibits.Runs }) {
  const { runs } = all;
  const [place, setPlace] = useState(0);
  const curves = useMemo(() => exhibits.precisionRecall(runs), [runs]);
  const run = runs[place] as Evaluation;
  return (
    <>
      <div class="exhibits">
        <Table {...exhibits.scoreTable(all)} onRow={setPlace} />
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
      <Details collection={collection} run={run} all={all} />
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
  const listed = evaluationChoices.value.methods?.filter((name) => methods.value.some(({ method }) => method === name));
  const chosen = {
    confirm,
    ...evaluationChoices.value,
    methods: listed?.length ? listed : undefined,
    categories: possible.length > 0 ? possible : [undefined],
  };
  const notes = useNotes(collection);
  const benchmark = useMemo(() => parsed<ChosenBenchmark>(notes?.[BENCHMARK_NOTE]) ?? {}, [notes?.[BENCHMARK_NOTE]]);
  const setBenchmark = (next: ChosenBenchmark) =>
    void notebookOf(collection).write(BENCHMARK_NOTE, JSON.stringify(next));
  const [task, finding] = useStudy<exhibits.Runs>(collection, {
    ...KIND,
    async work(job) {
      const ticked = chosen.methods ?? methods.value.map(({ method }) => method);
      return {
        runs: await collection.evaluate({ ...chosen, methods: ticked, ...optionsFor(benchmark), ...job }),
        benchmark,
      };
    },
    methods: ({ runs }) => runs.map(({ setup }) => setup.method),
    settings: exhibits.settingsOf,
  });
  return (
    <div class="view">
      <div class="heading">
        <h1>Evaluate</h1>
        <ReportButton collection={collection} />
      </div>
      {notes && <BenchmarkChoice collection={collection} chosen={benchmark} onChange={setBenchmark} />}
      {available !== undefined && available < 2 && !benchmark.truth ? (
        <div class="empty">
          <p>
            Evaluation needs labelled pictures: at least two categories of two pictures each. Or load a ground truth
            above.
          </p>
          <button type="button" onClick={() => go({ view: "categories" })}>
            Set up categories
          </button>
        </div>
      ) : (
        <>
          <Choices chosen={chosen} categoryCounts={categoryCounts} />
          <div class="row">
            <button type="button" class="main" disabled={task.running || !notes} onClick={task.run}>
              Run the evaluation
            </button>
            <span class="muted">Each method runs with every combination of the settings that it takes.</span>
          </div>
          <Working task={task} label="Evaluating" />
          <Outdated collection={collection} finding={finding} />
          {finding && <Results key={finding} collection={collection} all={finding.result} />}
        </>
      )}
    </div>
  );
}

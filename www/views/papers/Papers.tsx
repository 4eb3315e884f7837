import { signal } from "@preact/signals";
import type { ClusterExperiment, CodebookExperiment, Collection } from "../../api/types.ts";
import { Exhibits } from "../../exhibits/Figure.tsx";
import { describeBase, findingsOf, type Study, studyKind, useStudy } from "../../exhibits/findings.ts";
import { Outdated, ReportButton } from "../../exhibits/report.tsx";
import { NumberField, numberOptions, optionsOf, Select, Tabs } from "../../parts/fields.tsx";
import { CODEBOOK_SIZES } from "../../parts/format.ts";
import { settings, Working } from "../../parts/task.tsx";
import { attempt } from "../../shell/state.ts";
import { VARIANTS } from "../search/QueryPanel.tsx";
import { firstPaperExhibits } from "./first-paper.ts";
import { scaleOf, secondPaperExhibits } from "./second-paper.ts";

const PAPERS = {
  first: {
    title: "First paper: PSNR clusters",
    source: "Rejito, Wardoyo, Hartati and Harjoko, “Optimization CBIR using K-Means Clustering for Image Database”.",
    claim: "Searching only the query’s own cluster is up to 9 times as fast. But how many results does it lose?",
  },
  second: {
    title: "Second paper: LBG codebooks",
    source:
      "Chaurasia and Suryawanshi, “Comparative Evaluation of Cluster based CBIR using different Similarity Measures”.",
    claim:
      "The chessboard distance wins on many categories, and more query pictures find their category more often. Is that so here?",
  },
};

const chosen = signal<keyof typeof PAPERS>("first");
/** Until the user types one, it is that of the run that was kept. */
const typedSeed = signal<number | undefined>(undefined);

const FIRST = studyKind(PAPERS.first.title, firstPaperExhibits);
const SECOND = studyKind(PAPERS.second.title, secondPaperExhibits);

const firstStudy = (collection: Collection, seed: number): Study<ClusterExperiment> => ({
  ...FIRST,
  seed,
  work: (job) => collection.clusterExperiment({ ...job, seed }),
  settings: ({ clustered }, ofCollection) => [
    `k = ${clustered.map(({ k }) => k).join(", ")}`,
    describeBase(ofCollection),
  ],
});

const secondStudy = (collection: Collection, seed: number): Study<CodebookExperiment> => ({
  ...SECOND,
  seed,
  work: (job) => collection.codebookExperiment({ ...job, seed }),
  settings: ({ codebookSize, variant }) => [`codebook size ${codebookSize}`, `${variant} global codebooks`],
});

function Experiment({ collection, paper }: { collection: Collection; paper: keyof typeof PAPERS }) {
  const { source, claim } = PAPERS[paper];
  const seed = typedSeed.value ?? findingsOf(collection).get(PAPERS[paper].title)?.seed ?? 1;
  const study: Study<unknown> = (paper === "first" ? firstStudy : secondStudy)(collection, seed);
  const [task, last] = useStudy(collection, study);
  const finding = last?.seed === seed ? last : undefined;
  const scale = paper === "second" && finding && scaleOf(finding.result as CodebookExperiment);
  const configure: Collection["configure"] = (change) => attempt(() => collection.configure(change));
  return (
    <>
      <div class="explanation">
        <p>
          {source} {claim}
        </p>
      </div>
      <div class="row">
        <button type="button" class="main" disabled={task.running} onClick={task.run}>
          Run the experiment
        </button>
        <NumberField label="Seed" min={0} max={1e9} value={seed} onChange={(next) => (typedSeed.value = next)} />
        {paper === "second" && (
          <>
            <Select
              label="Codebook size"
              options={numberOptions(CODEBOOK_SIZES)}
              value={settings.value.codebookSize}
              onChange={(codebookSize) => configure({ codebookSize })}
            />
            <Select
              label="Global codebook"
              options={optionsOf(VARIANTS)}
              value={settings.value.variant}
              onChange={(variant) => configure({ variant })}
            />
          </>
        )}
      </div>
      <Working task={task} label="Running the experiment" />
      <Outdated collection={collection} finding={finding} />
      {scale && <p class="banner">{scale}</p>}
      {finding ? (
        <Exhibits list={finding.exhibits} />
      ) : (
        !task.running && (
          <p class="empty">
            {last
              ? `The last run used seed ${last.seed}. Run the experiment for the tables of seed ${seed}.`
              : "The paper’s tables appear here, measured on this collection, beside the published figures."}
          </p>
        )
      )}
    </>
  );
}

export function Papers({ collection }: { collection: Collection }) {
  return (
    <div class="view">
      <div class="heading">
        <h1>Papers</h1>
        <Tabs
          label="Paper"
          options={optionsOf({ first: PAPERS.first.title, second: PAPERS.second.title })}
          value={chosen.value}
          onChange={(next) => (chosen.value = next)}
        />
        <ReportButton collection={collection} />
      </div>
      <Experiment key={chosen.value} collection={collection} paper={chosen.value} />
    </div>
  );
}

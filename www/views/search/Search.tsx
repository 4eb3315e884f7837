import { computed } from "@preact/signals";
import type { Collection, Example, Hit, SearchOptions, SearchResult } from "../../api/types.ts";
import { saveCsv, Table } from "../../exhibits/Table.tsx";
import { Tabs } from "../../parts/fields.tsx";
import { count, fileName, fixed, plural, score } from "../../parts/format.ts";
import { Grid } from "../../parts/Grid.tsx";
import { IconButton } from "../../parts/Icon.tsx";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { openViewer } from "../../parts/Viewer.tsx";
import { go, route } from "../../shell/route.ts";
import { attempt, methodInfo, status } from "../../shell/state.ts";
import { choices, choose, partsOf } from "./choices.ts";
import { AddExample, QueryPanel, refine } from "./QueryPanel.tsx";

interface ResultsProps {
  collection: Collection;
  like: Example[];
}

/** Changes when background work ends, which refreshes a provisional answer. */
const isIndexed = computed(() => status.value?.indexed);

function useSearch<T>(search: (options: SearchOptions) => Promise<T>) {
  const { target, ...chosen } = choices.value;
  const { unlike, category } = route.value;
  const options = { ...chosen, unlike, category, recall: true, provisional: true };
  return useTask(
    (job) => search({ ...options, ...job }),
    [route.value, choices.value, calmRevision.value, isIndexed.value],
  );
}

function Provisional({ answer }: { answer: Pick<SearchResult, "method" | "provisional"> | undefined }) {
  if (!answer?.provisional) return null;
  const standIn =
    answer.method === choices.value.method ? "" : `, from the ${methodInfo(answer.method).title.toLowerCase()}`;
  return (
    <p class="banner warning">These results are provisional{standIn}. They refresh by themselves when indexing ends.</p>
  );
}

function Summary({ result }: { result: SearchResult }) {
  const { hits, method, compared, total, milliseconds, recall } = result;
  const { unit } = methodInfo(method);
  const rows = hits.map((hit, place) => [place + 1, hit.path, hit.label ?? "", hit.score]);
  const save = () =>
    saveCsv({ title: "Search results", columns: ["Rank", "Path", "Category", [`Score (${unit})`, 4]], rows });
  return (
    <div class="heading">
      <p class="muted" role="status">
        Compared {count(compared)} of {plural(total, "record")} in full, in{" "}
        {milliseconds < 0.1 ? "under 0.1" : fixed(milliseconds, 1)} ms.
        {method === "psnr" && " Scores are total PSNR at 32×32."}
        {recall !== undefined && <strong> Recall: {fixed(recall, 0)}% of the exhaustive search’s results.</strong>}
      </p>
      <button type="button" class="small" aria-label="CSV of the results" onClick={() => attempt(save)}>
        CSV
      </button>
    </div>
  );
}

function PictureResults({ collection, like }: ResultsProps) {
  const task = useSearch((options) => collection.searchInDetail(like, options));
  const { unlike = [], category } = route.value;
  const result = task.value;
  const card = ({ id, path, label, score: value }: Hit, place: number, hits: Hit[]) => {
    const name = fileName(path);
    const others = like.filter((example) => example !== id);
    const isLiked = others.length < like.length;
    const explain = () => go({ view: "learn", lesson: "why", pair: [partsOf(like[0] as Example).picture, id] });
    const ids = () => hits.map((hit) => hit.id);
    return (
      <li key={id}>
        <button
          type="button"
          class="pick"
          title={path}
          aria-label={`Search with ${name}`}
          onClick={() => go({ view: "search", like: [id], category })}
        >
          <Thumbnail id={id} />
        </button>
        <span class="rank">{place + 1}</span>
        <strong class="caption">{score(value, methodInfo(result?.method ?? "best").unit)}</strong>
        <span class="caption">{label ?? "No category"}</span>
        <span class="caption">{name}</span>
        <span class="row tools">
          <IconButton
            icon="plus"
            label={`More like ${name}`}
            pressed={isLiked}
            onClick={() => refine({ like: isLiked && others.length > 0 ? others : [...others, id] })}
          />
          <IconButton
            icon="minus"
            label={`Less like ${name}`}
            disabled={others.length === 0}
            onClick={() => refine({ like: others, unlike: [...unlike, id] })}
          />
          <IconButton icon="why" label={`Why ${name}?`} onClick={explain} />
          <IconButton
            icon="expand"
            label={`Open ${name} at full size`}
            onClick={() => openViewer(collection, ids(), place)}
          />
        </span>
      </li>
    );
  };
  return (
    <>
      <Working task={task} label="Searching" />
      <Provisional answer={result} />
      {result && <Summary result={result} />}
      {result?.hits.length === 0 && (
        <p class="empty">Nothing was found. Try without the category, or with fewer unwanted examples.</p>
      )}
      <ol class="cards results" aria-label="Results" aria-busy={task.running}>
        {result?.hits.map(card)}
      </ol>
    </>
  );
}

function CategoryResults({ collection, like }: ResultsProps) {
  const task = useSearch((options) => collection.searchCategories(like, options));
  const { categories = [], ids = [], method = "best" } = task.value ?? {};
  const [winner] = categories;
  const note =
    method === "codebook"
      ? "The distance between the global codebook of the examples and that of each category."
      : "The mean score of each category’s five nearest pictures, the examples aside.";
  return (
    <>
      <Working task={task} label="Searching" />
      <Provisional answer={task.value} />
      {task.value && !winner && <p class="empty">This collection has no categories yet. Make some under Categories.</p>}
      {winner && (
        <>
          <Table
            title="Categories, nearest first"
            note={note}
            pageSize={6}
            columns={["Category", "Rank", [`Score (${methodInfo(method).unit})`, 3], "Pictures"]}
            rows={categories.map((one, place) => [one.label, place + 1, one.score, one.count])}
            onRow={(row) => go({ view: "pictures", category: categories[row]?.label })}
          />
          <h2>The winner: {winner.label}</h2>
          <Grid collection={collection} ids={ids} />
        </>
      )}
    </>
  );
}

export function Search({ collection }: { collection: Collection }) {
  const { like = [] } = route.value;
  const [first] = like;
  const { target } = choices.value;
  const Results = target === "pictures" ? PictureResults : CategoryResults;
  return (
    <div class="view">
      <div class="heading">
        <h1>Search</h1>
        <Tabs
          label="What to find"
          options={[
            ["pictures", "Similar pictures"],
            ["categories", "Their category"],
          ]}
          value={target}
          onChange={(next) => choose({ target: next as typeof target })}
        />
      </div>
      {first === undefined ? (
        <div class="empty">
          <p>Choose a picture to search with, or drop or paste one. A picture from outside is not added.</p>
          <AddExample collection={collection} />
        </div>
      ) : (
        <div class="search">
          <QueryPanel collection={collection} first={first} />
          <section class="stack" aria-label="Answer">
            <Results collection={collection} like={like} />
          </section>
        </div>
      )}
    </div>
  );
}

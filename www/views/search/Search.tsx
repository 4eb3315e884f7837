import { useMemo, useRef } from "preact/hooks";
import type { Collection, Example, Hit, SearchResult } from "../../api/types.ts";
import { Table } from "../../exhibits/Table.tsx";
import { Tabs } from "../../parts/fields.tsx";
import { count, fileName, fixed, plural, score } from "../../parts/format.ts";
import { SelectableGrid } from "../../parts/Grid.tsx";
import { IconButton } from "../../parts/Icon.tsx";
import { SelectAll, SelectionBar } from "../../parts/SelectionBar.tsx";
import { type Selection, useSelection } from "../../parts/selection.ts";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { openViewer } from "../../parts/Viewer.tsx";
import { go, refine, route } from "../../shell/route.ts";
import { attempt, methodInfo } from "../../shell/state.ts";
import { currentSearch, useAnswer } from "./answer.ts";
import { choices, choose, partsOf } from "./choices.ts";
import { AddExample, addExamples, QueryPanel } from "./QueryPanel.tsx";
import { saveResults } from "./results-sheet.ts";
import { SideBySide } from "./SideBySide.tsx";
import { Outline, relationOf, Verdict } from "./Verdict.tsx";

interface ResultsProps {
  collection: Collection;
  like: Example[];
  unlike: Example[];
}

/** The papers' methods, where the work of a search is part of the lesson. */
const COUNTS_COMPARISONS = ["psnr", "codebook"];

function Provisional({ answer }: { answer: Pick<SearchResult, "method" | "provisional"> | undefined }) {
  if (!answer?.provisional) return null;
  const standIn =
    answer.method === choices.value.method ? "" : `, from the ${methodInfo(answer.method).title.toLowerCase()}`;
  return (
    <p class="banner warning">These results are provisional{standIn}. They refresh by themselves when indexing ends.</p>
  );
}

function Summary({ result, selection, save }: { result: SearchResult; selection: Selection; save(): unknown }) {
  const { hits, method, compared, total, milliseconds, recall } = result;
  const time = milliseconds < 0.1 ? "under 0.1" : fixed(milliseconds, 1);
  return (
    <div class="heading">
      <p class="muted" role="status">
        <strong>{plural(hits.length, "picture")}, most alike first.</strong>
        {COUNTS_COMPARISONS.includes(method) &&
          ` Compared ${count(compared)} of ${plural(total, "record")} in full, in ${time} ms.`}
        {method === "psnr" && " Scores are total PSNR at 32×32."}
        {result.lacking && ` This method lacks ${plural(result.lacking, "picture")} that came after it.`}
        {recall !== undefined && <strong> Recall: {fixed(recall, 0)}% of the exhaustive search’s results.</strong>}
      </p>
      <SelectAll selection={selection} class="small" />
      <button type="button" class="small" aria-label="CSV of the results" onClick={() => attempt(save)}>
        CSV
      </button>
    </div>
  );
}

function PictureResults({ collection, like, unlike }: ResultsProps) {
  const list = useRef<HTMLOListElement>(null);
  const isInUse = () => list.current?.matches(":hover, :has(:focus-visible)") ?? false;
  const { task, result, images, confirms, isConfirmed, showMatchesFirst } = useAnswer(
    collection,
    like,
    unlike,
    isInUse,
  );
  const { category, from, to } = route.value;
  // The quick match stands in for the best one with its confirming, so that is what is asked for again.
  const method = !result || result.method === "quick" ? choices.value.method : result.method;
  const ranking = { method, confirm: isConfirmed };
  const ids = useMemo(() => result?.hits.map((hit) => hit.id) ?? [], [result]);
  const selection = useSelection(ids);
  const card = ({ id, path, label, score: value, match }: Hit, place: number) => {
    const name = fileName(path);
    const others = like.filter((example) => example !== id);
    const isLiked = others.length < like.length;
    const { picture, region } = partsOf(like[0] as Example);
    const explain = () =>
      go({ view: "learn", lesson: "why", pair: [picture, id], region, like, unlike, category, ranking });
    const [image, scoreText] = [images.get(id), score(value, methodInfo(result?.method ?? "best").unit)];
    const relation = match && id !== like[0] ? relationOf(match) : undefined;
    const follow = () => go({ view: "search", like: [id], category, from, to });
    const reject = () => {
      // This card is about to go, and would take the keyboard's place with it.
      const neighbour = list.current?.children[place + 1] ?? list.current?.children[place - 1];
      neighbour?.querySelector<HTMLElement>(".pick")?.focus({ preventScroll: true });
      refine({ like: others, unlike: [...new Set([...unlike, id])] });
    };
    return (
      <li key={id} class={selection.has(id) ? "selected" : ""}>
        <button
          type="button"
          class="pick"
          title={path}
          aria-label={`Search with ${name}`}
          onClick={(event) => (selection.takes(event) ? selection.toggle(id, event) : follow())}
        >
          <Thumbnail id={id} />
          {match && relation && image && <Outline match={match} image={image} />}
        </button>
        <span class="rank">{place + 1}</span>
        {match && relation && <span class="match-points">{count(match.points)} points</span>}
        <strong class={relation ? "caption relation" : "caption"} title={relation && `${relation}; ${scoreText}`}>
          {relation ?? scoreText}
        </strong>
        <span class="caption">{label ?? "No category"}</span>
        <span class="caption">{name}</span>
        <span class="row tools">
          <IconButton
            icon="check"
            label={`Select ${name}`}
            pressed={selection.has(id)}
            onClick={(event) => selection.toggle(id, event)}
          />
          <IconButton
            icon="plus"
            label={`More like ${name}`}
            pressed={isLiked}
            onClick={() => (isLiked && others.length > 0 ? refine({ like: others }) : addExamples(id))}
          />
          <IconButton icon="minus" label={`Less like ${name}`} disabled={others.length === 0} onClick={reject} />
          <IconButton icon="why" label={`Why ${name}?`} onClick={explain} />
          <IconButton
            icon="expand"
            label={`Open ${name} at full size`}
            onClick={() => openViewer(collection, ids, place)}
          />
        </span>
      </li>
    );
  };
  return (
    <>
      <Working task={task} label="Searching" />
      <Provisional answer={result} />
      {result && confirms && (
        <Verdict
          verdict={result.verdict}
          isStored={typeof partsOf(like[0] as Example).picture === "number"}
          onShowFirst={showMatchesFirst}
        />
      )}
      {result && <Summary {...{ result, selection }} save={() => saveResults(collection, like, unlike, isConfirmed)} />}
      {result?.hits.length === 0 && (
        <p class="empty">Nothing was found. Try without the category or the dates, or with fewer unwanted examples.</p>
      )}
      <ol ref={list} class="cards results" aria-label="Results" aria-busy={task.running}>
        {result?.hits.map(card)}
      </ol>
      <SelectionBar collection={collection} selection={selection} />
    </>
  );
}

function CategoryResults({ collection, like, unlike }: ResultsProps) {
  const { options, inputs } = currentSearch(like, unlike);
  const task = useTask((job) => collection.searchCategories(like, { ...options, ...job }), inputs);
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
          <SelectableGrid collection={collection} ids={ids} />
        </>
      )}
    </>
  );
}

/** The route's examples, less the stored ones that have since been removed. */
function useExamples(collection: Collection): Pick<ResultsProps, "like" | "unlike"> {
  const { like = [], unlike = [] } = route.value;
  const findRemoved = async () => {
    const ids = [...like, ...unlike].map((example) => partsOf(example).picture).filter((id) => typeof id === "number");
    const present = await collection.images(ids);
    return new Set<unknown>(ids.filter((id) => present.every((image) => image.id !== id)));
  };
  const removed = useTask(findRemoved, [route.value, calmRevision.value]).value;
  const exists = (example: Example) => !removed?.has(partsOf(example).picture);
  return { like: like.filter(exists), unlike: unlike.filter(exists) };
}

export function Search({ collection }: { collection: Collection }) {
  const examples = useExamples(collection);
  const [{ target }, { notKept }] = [choices.value, route.value];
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
            ["methods", "Side by side"],
          ]}
          value={target}
          onChange={(next) => choose({ target: next as typeof target })}
        />
      </div>
      {notKept && (
        <p class="banner warning">
          This search used {plural(notKept, "picture")} from outside the collection. Such pictures are not kept, so drop
          or paste {notKept === 1 ? "it" : "them"} again.
        </p>
      )}
      {examples.like.length === 0 ? (
        <div class="empty">
          <p>Choose a picture to search with, or drop or paste one. A picture from outside is not added.</p>
          <AddExample collection={collection} />
        </div>
      ) : target === "methods" ? (
        <SideBySide collection={collection} {...examples} />
      ) : (
        <div class="search">
          <QueryPanel collection={collection} {...examples} />
          <section class="stack" aria-label="Answer">
            <Results collection={collection} {...examples} />
          </section>
        </div>
      )}
    </div>
  );
}

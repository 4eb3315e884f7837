import { useRef, useState } from "preact/hooks";
import type { Collection, Id } from "../../api/types.ts";
import { askText } from "../../parts/dialogs.tsx";
import { type Options, Select } from "../../parts/fields.tsx";
import { count, plural } from "../../parts/format.ts";
import { Grid } from "../../parts/Grid.tsx";
import { calmRevision, revision, useTask, Working } from "../../parts/task.tsx";
import { notify } from "../../shell/notices.ts";
import { go, MOST_EXAMPLES, route, searchWith } from "../../shell/route.ts";
import { attempt } from "../../shell/state.ts";
import { LabelOffer } from "../categories/LabelOffer.tsx";
import { giveLabel } from "../categories/labelling.ts";

const MOST_LISTED_CATEGORIES = 1000;

const scrollMemory = new WeakMap<object, { top: number }>();

/** The options of a menu of categories. A huge list is cut short: the Categories view has them all. */
export function useCategoryOptions(
  collection: Collection,
  chosen: string | undefined,
  delay = 0,
): Options<string | undefined> {
  const load = async () => {
    if (delay && chosen === undefined) await new Promise((resolve) => setTimeout(resolve, delay));
    return collection.categories();
  };
  const { value = [] } = useTask(load, [calmRevision.value]);
  const listed = value.filter(({ label }, place) => place < MOST_LISTED_CATEGORIES || label === chosen);
  return [
    [undefined, "All"],
    ...listed.map(({ label, count: size }): [string, string] => [label, `${label} (${count(size)})`]),
  ];
}

function Actions({ collection, ids, clear }: { collection: Collection; ids: Id[]; clear(): void }) {
  const askLabel = () =>
    askText(`Label ${plural(ids.length, "picture")}`, "Category (empty for none)", "Label", "", false);
  const label = async () => giveLabel(collection, ids, await askLabel()).then(clear);
  const remove = async () => {
    await collection.remove(ids);
    const text = `Removed ${plural(ids.length, "picture")} from the collection. Your own files are untouched.`;
    notify({ text, action: { label: "Undo", run: () => collection.undoRemove(ids) } }, collection);
    clear();
  };
  return (
    <div class="banner">
      <strong>{count(ids.length)} selected</strong>
      {ids.length > MOST_EXAMPLES && <span class="muted">A search takes at most {MOST_EXAMPLES}.</span>}
      <button type="button" class="push" disabled={ids.length > MOST_EXAMPLES} onClick={() => searchWith(...ids)}>
        Search with these
      </button>
      <button type="button" onClick={() => attempt(label)}>
        Label
      </button>
      <button type="button" onClick={() => attempt(() => giveLabel(collection, ids).then(clear))}>
        Back to the rule
      </button>
      <button type="button" onClick={() => attempt(remove)}>
        Remove
      </button>
      <button type="button" onClick={clear}>
        Clear selection
      </button>
    </div>
  );
}

export function Gallery({ collection }: { collection: Collection }) {
  const { category } = route.value;
  const [name, setName] = useState("");
  const listing = useTask(() => collection.browse({ category, name }), [category, name, revision.value]);
  const ids = listing.value;
  const categories = useCategoryOptions(collection, category);

  const [selected, setSelected] = useState<ReadonlySet<Id>>(new Set());
  const anchor = useRef(0);
  const toggle = (place: number, isRange: boolean) => {
    const from = isRange && chosen.length > 0 ? anchor.current : place;
    const next = new Set(selected);
    const isOn = !selected.has(ids?.[place] as Id);
    for (const id of ids?.slice(Math.min(from, place), Math.max(from, place) + 1) ?? [])
      isOn ? next.add(id) : next.delete(id);
    anchor.current = place;
    setSelected(next);
  };
  // What a filter hides must not be removed or labelled unseen.
  const chosen = selected.size > 0 ? [...(ids ?? [])].filter((id) => selected.has(id)) : [];
  const memoryKey = category === undefined ? collection : route.value;
  if (!scrollMemory.has(memoryKey)) scrollMemory.set(memoryKey, { top: 0 });

  return (
    <div class="view filling">
      <div class="heading">
        <h1>{ids ? plural(ids.length, "picture") : "Pictures"}</h1>
        <Select
          label="Category"
          options={[...categories, ["", "Without a category"]]}
          value={category}
          onChange={(next) => go({ view: "pictures", category: next })}
        />
        <input
          type="search"
          aria-label="Filter by name"
          placeholder="Filter by name"
          autocomplete="off"
          value={name}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
        />
        <button type="button" onClick={() => setSelected(new Set(ids))}>
          Select all
        </button>
      </div>
      {chosen.length > 0 ? (
        <Actions collection={collection} ids={chosen} clear={() => setSelected(new Set())} />
      ) : (
        <LabelOffer collection={collection} categories={categories.length - 1} />
      )}
      <Working task={listing} />
      {ids?.length === 0 && <p class="empty">No picture passes this filter.</p>}
      {ids && (
        <Grid
          key={category}
          collection={collection}
          ids={ids}
          selection={{ ids: new Set(chosen), toggle }}
          memory={scrollMemory.get(memoryKey)}
        />
      )}
    </div>
  );
}

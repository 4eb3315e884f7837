import { useState } from "preact/hooks";
import type { Collection, Sorting } from "../../api/types.ts";
import { DateRange } from "../../parts/DateRange.tsx";
import { type Options, optionsOf, Select } from "../../parts/fields.tsx";
import { count, plural } from "../../parts/format.ts";
import { Grid } from "../../parts/Grid.tsx";
import { SelectAll, SelectionBar } from "../../parts/SelectionBar.tsx";
import { useSelection } from "../../parts/selection.ts";
import { calmRevision, revision, useTask, Working } from "../../parts/task.tsx";
import { useKept } from "../../shell/memory.ts";
import { amend, refine, route } from "../../shell/route.ts";
import { LabelOffer } from "../categories/LabelOffer.tsx";
import { Leftovers } from "./Leftovers.tsx";
import { LookAgain } from "./LookAgain.tsx";

const MOST_LISTED_CATEGORIES = 1000;
const SORTINGS: Record<Sorting, string> = { path: "By name", newest: "Newest first", oldest: "Oldest first" };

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

export function Gallery({ collection }: { collection: Collection }) {
  const { category, name, from, to, absence } = route.value;
  const [sort, setSort] = useKept<Sorting>("sort", "path");
  const filter = { category, name, from, to, absence };
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  const content = JSON.stringify({ ...filter, sort });
  const list = async () => ({ ...(await collection.timeline({ ...filter, sort })), content });
  const listing = useTask(list, [content, revision.value]);
  const { ids, months } = listing.value ?? {};
  const categories = useCategoryOptions(collection, category);
  const selection = useSelection(ids);
  const [areFiltersOpen, setFiltersOpen] = useState(false);
  // The listing lags a moment behind the filter, and the old pictures' position is not the new ones'.
  const scroll =
    listing.value?.content === content
      ? { name: isFiltered ? "filtered" : "all", content, lasts: !isFiltered }
      : undefined;

  return (
    <div class="view filling">
      <div class="heading">
        <h1>{ids ? plural(ids.length, "picture") : "Pictures"}</h1>
        <button
          type="button"
          class={isFiltered ? "unfolds main" : "unfolds"}
          aria-expanded={areFiltersOpen}
          onClick={() => setFiltersOpen(!areFiltersOpen)}
        >
          Sort and filter
        </button>
        <LookAgain collection={collection} />
        <SelectAll selection={selection} />
      </div>
      <div class={areFiltersOpen ? "row filters" : "row filters folded"}>
        <Select label="Sort" options={optionsOf(SORTINGS)} value={sort} onChange={setSort} />
        <Select
          label="Category"
          options={[...categories, ["", "Without a category"]]}
          value={category}
          onChange={(next) => refine({ category: next })}
        />
        <DateRange />
        <input
          type="search"
          aria-label="Filter by name"
          placeholder="Filter by name"
          autocomplete="off"
          value={name ?? ""}
          onInput={({ currentTarget }) => amend({ name: currentTarget.value || undefined })}
        />
      </div>
      <Leftovers collection={collection} />
      <LabelOffer collection={collection} categories={categories.length - 1} />
      <Working task={listing} />
      {ids?.length === 0 && <p class="empty">No picture passes this filter.</p>}
      {ids && <Grid collection={collection} ids={ids} months={months} selection={selection} scroll={scroll} />}
      <SelectionBar collection={collection} selection={selection} />
    </div>
  );
}

// The examples of a search, and its settings.
import { useState } from "preact/hooks";
import type { Collection, Example, Variant } from "../../api/types.ts";
import { DateRange } from "../../parts/DateRange.tsx";
import { FileButton, numberOptions, type Options, optionsOf, Select, Switch } from "../../parts/fields.tsx";
import { CODEBOOK_SIZES, DISTANCES, plural } from "../../parts/format.ts";
import { pickPicture } from "../../parts/Grid.tsx";
import { IconButton } from "../../parts/Icon.tsx";
import { AnyPicture, picturesAmong } from "../../parts/Thumbnail.tsx";
import { settings, useTask } from "../../parts/task.tsx";
import { imported, importPictures } from "../../shell/importing.tsx";
import { refine, route } from "../../shell/route.ts";
import { attempt, methodInfo, methods } from "../../shell/state.ts";
import { useCategoryOptions } from "../gallery/Gallery.tsx";
import { choices, choose, partsOf } from "./choices.ts";
import { RegionPicker } from "./RegionPicker.tsx";

export const VARIANTS: Record<Variant, string> = { pooled: "Pooled", sequential: "Sequential" };

function Examples({
  title,
  examples,
  onChange,
}: {
  title: string;
  examples: Example[];
  onChange(examples: Example[]): void;
}) {
  if (examples.length === 0) return null;
  return (
    <div>
      <span class="muted">{title}</span>
      <ul class="examples">
        {examples.map((example, place) => (
          <li key={example}>
            <AnyPicture picture={partsOf(example).picture} />
            <IconButton
              icon="close"
              label={`Drop example ${place + 1} from “${title}”`}
              onClick={() => onChange(examples.toSpliced(place, 1))}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}

/** A picture that becomes wanted is no longer unwanted. */
export function addExamples(...more: Example[]): void {
  const { like = [], unlike = [] } = route.value;
  refine({ like: [...new Set([...like, ...more])], unlike: unlike.filter((example) => !more.includes(example)) });
}

export function AddExample({ collection }: { collection: Collection }) {
  return (
    <div class="row">
      <button type="button" onClick={() => attempt(() => pickPicture(collection, "Choose an example", addExamples))}>
        From the collection
      </button>
      <FileButton name="query" multiple onFiles={(files) => addExamples(...files)}>
        From a file
      </FileButton>
    </div>
  );
}

/** A long menu takes the browser a while to build, and the results come first. */
const MENU_DELAY_MILLISECONDS = 200;

function MethodFields({ collection, isOpen }: { collection: Collection; isOpen: boolean }) {
  const { target, method, distance, probes, rerank, confirm, limit } = choices.value;
  const { parameters, summary } = methodInfo(method);
  const { k, codebookSize, variant } = settings.value;
  const { category } = route.value;
  const categories = useCategoryOptions(collection, category, MENU_DELAY_MILLISECONDS);
  const configure: Collection["configure"] = (change) => attempt(() => collection.configure(change));
  const probeCounts = [1, 2, 3, 4].filter((count) => count < k || count === 1 || count === probes);
  const probeOptions: Options<number | undefined> = [
    [undefined, "All that matter (exact)"],
    ...probeCounts.map((count): [number, string] => [
      count,
      count === 1 ? "Its own, as in the paper" : `The ${count} nearest`,
    ]),
  ];
  return (
    <div class={isOpen ? "fields" : "fields folded"}>
      <Select
        label="Method"
        options={methods.value.map((info) => [info.method, info.title])}
        value={method}
        onChange={(next) => choose({ method: next })}
      />
      <p class="note">{summary}</p>
      {parameters.includes("distance") && (
        <Select
          label="Distance"
          options={optionsOf(DISTANCES)}
          value={distance}
          onChange={(next) => choose({ distance: next })}
        />
      )}
      {parameters.includes("codebookSize") && (
        <Select
          label="Codebook size"
          options={numberOptions(CODEBOOK_SIZES)}
          value={codebookSize}
          onChange={(size) => configure({ codebookSize: size })}
        />
      )}
      {parameters.includes("codebookSize") && target === "categories" && (
        <Select
          label="Global codebook"
          options={optionsOf(VARIANTS)}
          value={variant}
          onChange={(next) => configure({ variant: next })}
        />
      )}
      {parameters.includes("probes") && target === "pictures" && (
        <Select
          label="Clusters searched"
          options={probeOptions}
          value={probes}
          onChange={(next) => choose({ probes: next })}
        />
      )}
      {parameters.includes("rerank") && (
        <Switch label="Re-rank on the graph" value={rerank} onChange={(next) => choose({ rerank: next })} />
      )}
      {parameters.includes("confirm") && target === "pictures" && (
        <Switch label="Confirm matches" value={confirm} onChange={(next) => choose({ confirm: next })} />
      )}
      {target === "pictures" && (
        <>
          <Select
            label="Within category"
            options={categories}
            value={category}
            onChange={(next) => refine({ category: next })}
          />
          <DateRange />
          <Select
            label="Results"
            options={numberOptions([10, 20, 50, 100, 200])}
            value={limit}
            onChange={(next) => choose({ limit: next })}
          />
        </>
      )}
    </div>
  );
}

/** Offers to add the examples that came from outside, until they have been added. */
function AddOutside({ collection, like }: { collection: Collection; like: Example[] }) {
  const files = like.map((example) => partsOf(example).picture).filter((one) => one instanceof File);
  const { value: pictures = [], run: refresh } = useTask(() => picturesAmong(files), [route.value]);
  const outside = pictures.filter((file) => imported.get(file) !== collection);
  if (outside.length === 0) return null;
  return (
    <button type="button" onClick={() => attempt(() => importPictures(() => outside).then(refresh))}>
      Add {plural(outside.length, "picture")} to the collection
    </button>
  );
}

export function QueryPanel({
  collection,
  like,
  unlike,
}: {
  collection: Collection;
  like: Example[];
  unlike: Example[];
}) {
  const { picture, region } = partsOf(like[0] as Example);
  const [isOpen, setOpen] = useState(false);
  return (
    <section class="query" aria-label="Query">
      <div class="query-pictures">
        <RegionPicker
          picture={picture}
          region={region}
          onRegion={(next) => refine({ like: like.with(0, { picture, region: next }) })}
        />
        <p class="note">
          {region ? (
            <button type="button" class="link" onClick={() => refine({ like: like.with(0, picture) })}>
              Search with the whole picture
            </button>
          ) : (
            "Drag a box to search with a part."
          )}
        </p>
        <AddOutside collection={collection} like={like} />
        <Examples
          title="Like these"
          examples={like.length > 1 ? like : []}
          onChange={(next) => refine({ like: next })}
        />
        <Examples title="Not like these" examples={unlike} onChange={(next) => refine({ unlike: next })} />
        <span class="muted">Another example</span>
        <AddExample collection={collection} />
      </div>
      <div class="stack">
        <button type="button" class="unfolds" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Method and filters
        </button>
        <MethodFields collection={collection} isOpen={isOpen} />
      </div>
    </section>
  );
}

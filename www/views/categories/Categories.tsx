import { useState } from "preact/hooks";
import type { Collection, Labelling } from "../../api/types.ts";
import { download } from "../../parts/download.ts";
import { FileButton, NumberField, optionsOf, Select } from "../../parts/fields.tsx";
import { plural } from "../../parts/format.ts";
import { showPictures } from "../../parts/Grid.tsx";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, settings, useTask, Working } from "../../parts/task.tsx";
import { go } from "../../shell/route.ts";
import { attempt } from "../../shell/state.ts";
import { giveLabel } from "./labelling.ts";
import { importSheet } from "./SheetImport.tsx";
import { Suggestions } from "./Suggestions.tsx";

const CARDS_PER_PAGE = 120;
const SOURCES = {
  parent: "The parent folder",
  level: "A folder level",
  prefix: "Text before a separator",
  number: "Number ÷ group size",
};
const FIRST_TRY: { [From in Labelling["from"]]: Labelling } = {
  parent: { from: "parent" },
  level: { from: "level", level: 2 },
  prefix: { from: "prefix", separator: "__" },
  number: { from: "number", group: 100 },
};

function RuleFields({ rule, onChange }: { rule: Labelling; onChange(rule: Labelling): void }) {
  return (
    <>
      <Select
        label="Categories come from"
        options={optionsOf(SOURCES)}
        value={rule.from}
        onChange={(from) => onChange(FIRST_TRY[from])}
      />
      {rule.from === "level" && (
        <NumberField
          label="Level, from the top"
          max={50}
          value={rule.level}
          onChange={(level) => onChange({ ...rule, level })}
        />
      )}
      {rule.from === "number" && (
        <NumberField
          label="Group size"
          max={1e9}
          value={rule.group}
          onChange={(group) => onChange({ ...rule, group })}
        />
      )}
      {rule.from === "prefix" && (
        <label class="field">
          <span>Separator</span>
          <input
            size={6}
            autocomplete="off"
            value={rule.separator}
            onInput={({ currentTarget }) => onChange({ ...rule, separator: currentTarget.value })}
          />
        </label>
      )}
    </>
  );
}

function OwnLabels({ collection }: { collection: Collection }) {
  const { value: ids = [] } = useTask(() => collection.ownLabels(), [calmRevision.value]);
  if (ids.length === 0) return null;
  return (
    <div class="banner">
      <span class="grows">The rule does not apply to {plural(ids.length, "picture")} that you labelled yourself.</span>
      <button type="button" onClick={() => showPictures(collection, "Labelled by you", ids)}>
        See which
      </button>
      <button type="button" onClick={() => attempt(() => giveLabel(collection, ids))}>
        Back to the rule
      </button>
    </div>
  );
}

export function Categories({ collection }: { collection: Collection }) {
  const [draft, setDraft] = useState<Labelling>();
  const [shown, setShown] = useState(CARDS_PER_PAGE);
  const [isSuggesting, setSuggesting] = useState(false);
  const listing = useTask(() => collection.categories(draft), [draft, calmRevision.value]);
  const categories = listing.value ?? [];
  const labelled = categories.reduce((sum, { count }) => sum + count, 0);
  const apply = () => collection.configure({ labelling: draft }).then(() => setDraft(undefined));
  const exportLabels = async () => download(await collection.exportLabels(), `${collection.status.name} labels`, "csv");
  if (isSuggesting) return <Suggestions collection={collection} onClose={() => setSuggesting(false)} />;
  return (
    <div class="view">
      <div class="heading">
        <h1>Categories</h1>
        <button type="button" onClick={() => setSuggesting(true)}>
          Suggest categories
        </button>
        <button type="button" onClick={() => attempt(exportLabels)}>
          Export labels
        </button>
        <FileButton name="labels" onFiles={([sheet]) => sheet && importSheet(collection, sheet)}>
          Import labels
        </FileButton>
      </div>
      <div class="row">
        <RuleFields rule={draft ?? settings.value.labelling} onChange={setDraft} />
      </div>
      <div class={draft ? "banner" : "hint"}>
        <span>
          {draft && <strong>Preview: </strong>}
          {plural(categories.length, "category", "categories")} with {plural(labelled, "picture")}.
        </span>
        {draft && (
          <>
            <button type="button" class="push" onClick={() => setDraft(undefined)}>
              Cancel
            </button>
            <button type="button" class="main" onClick={() => attempt(apply)}>
              Use this rule
            </button>
          </>
        )}
      </div>
      <OwnLabels collection={collection} />
      <Working task={listing} />
      {listing.value?.length === 0 && (
        <p class="empty">This rule gives no picture a category. Try another, or label pictures in the gallery.</p>
      )}
      <ul class="cards">
        {categories.slice(0, shown).map(({ label, count, cover }) => (
          <li key={label}>
            <button
              type="button"
              class="pick"
              aria-label={label}
              disabled={Boolean(draft)}
              onClick={() => go({ view: "pictures", category: label })}
            >
              <Thumbnail id={cover} />
            </button>
            <strong class="caption">{label}</strong>
            <span class="caption">{plural(count, "picture")}</span>
          </li>
        ))}
      </ul>
      {categories.length > shown && (
        <button type="button" onClick={() => setShown(shown + CARDS_PER_PAGE)}>
          Show more
        </button>
      )}
    </div>
  );
}

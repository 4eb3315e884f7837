// Sorting a collection: its K-means groups are named in place, strays are moved, and the result is saved as folders.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Collection, Id } from "../../api/types.ts";
import { saveFiles } from "../../parts/exporting.tsx";
import { NumberField, type Options, Select } from "../../parts/fields.tsx";
import { count, plural } from "../../parts/format.ts";
import { Grid } from "../../parts/Grid.tsx";
import { Icon, IconButton } from "../../parts/Icon.tsx";
import { SelectAll, SelectionBar } from "../../parts/SelectionBar.tsx";
import { useSelection } from "../../parts/selection.ts";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { useKept } from "../../shell/memory.ts";
import { amend, go, route } from "../../shell/route.ts";
import { attempt } from "../../shell/state.ts";
import { giveLabel } from "../categories/labelling.ts";
import { type NamedGroup, namedGroups } from "./naming.ts";
import { useProvisional } from "./provisional.tsx";
import "./groups.css";

const PREVIEWED = 6;

interface GroupProps {
  collection: Collection;
  groups: NamedGroup[];
  place: number;
}

function NameField({ collection, groups, place }: GroupProps) {
  const { name, ids, strays } = groups[place] as NamedGroup;
  // The field holds its own text: a `value` attribute would replace what is being typed at every redraw.
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void (field.current && Object.assign(field.current, { value: name })), [name, place]);
  const rename = (typed: string) => {
    const spared = new Set(strays);
    return giveLabel(
      collection,
      ids.filter((id) => !spared.has(id)),
      typed.trim() || undefined,
    );
  };
  const goOn = ({ key, isComposing }: KeyboardEvent) => {
    if (key === "Enter" && !isComposing)
      field.current?.closest("li")?.nextElementSibling?.querySelector("input")?.focus();
  };
  return (
    <input
      ref={field}
      aria-label={`Name of group ${place + 1}`}
      placeholder="Name this group"
      autocomplete="off"
      maxLength={200}
      onChange={({ currentTarget }) => attempt(() => rename(currentTarget.value))}
      onKeyDown={goOn}
    />
  );
}

function GroupCard(props: GroupProps) {
  const { name, ids, strays } = props.groups[props.place] as NamedGroup;
  // From the most typical picture to the least, so that a mixed group looks mixed.
  const samples = new Set(
    Array.from({ length: PREVIEWED }, (_, step) => ids[Math.floor((step * ids.length) / PREVIEWED)] ?? []).flat(),
  );
  return (
    <li class={name ? "named" : ""}>
      <button
        type="button"
        class="pick"
        aria-label={`Group ${props.place + 1}`}
        onClick={() => go({ view: "overview", group: props.place })}
      >
        {[...samples].map((id) => (
          <Thumbnail key={id} id={id} />
        ))}
      </button>
      <NameField {...props} />
      <span class="row caption">
        {name && <Icon name="check" />}
        {plural(ids.length, "picture")}
        {strays.length > 0 && `, ${count(strays.length)} labelled otherwise`}
      </span>
    </li>
  );
}

function OpenGroup(props: GroupProps) {
  const { collection, groups, place } = props;
  const { name, ids } = groups[place] as NamedGroup;
  const selection = useSelection(ids);
  const others = [...new Set(groups.map((group) => group.name))].filter((other) => other && other !== name);
  const options: Options<string> = [["", "Choose a group"], ...others.map((other): [string, string] => [other, other])];
  const [target, setTarget] = useKept("move to", "");
  const move = () => giveLabel(collection, selection.ids, target).then(() => selection.set([]));
  const step = (by: number) => amend({ group: (place + by + groups.length) % groups.length });
  return (
    <>
      <div class="row">
        <button type="button" onClick={() => go({ view: "overview" })}>
          All groups
        </button>
        <IconButton icon="back" label="Previous group" onClick={() => step(-1)} />
        <IconButton icon="forward" label="Next group" onClick={() => step(1)} />
        <NameField {...props} />
        <span class="muted grows" role="status">
          Group {place + 1} of {groups.length}: {plural(ids.length, "picture")}, the least typical last.
        </span>
        <SelectAll selection={selection} />
      </div>
      <Grid
        collection={collection}
        ids={ids}
        selection={selection}
        scroll={{ name: "group", content: String(place) }}
      />
      <SelectionBar collection={collection} selection={selection}>
        {others.length > 0 && (
          <>
            <Select
              label="Move to"
              options={options}
              value={others.includes(target) ? target : ""}
              onChange={setTarget}
            />
            <button type="button" class="main" disabled={!others.includes(target)} onClick={() => attempt(move)}>
              Move
            </button>
          </>
        )}
      </SelectionBar>
    </>
  );
}

/** Changes when pictures come or go, and not with their labels. */
export function usePictureList(collection: Collection): string | undefined {
  return useTask(async () => String((await collection.browse()).sort()), [calmRevision.value]).value;
}

export function Groups({ collection }: { collection: Collection }) {
  const [k, setK] = useKept("k", 12);
  const pictures = usePictureList(collection);
  const { task, banner } = useProvisional(
    async (job) => (pictures ? collection.groups({ ...job, k }) : undefined),
    [k, pictures],
  );
  const findLabels = async () =>
    new Map<Id, string>(
      (await collection.images(await collection.ownLabels())).map(({ id, label = "" }) => [id, label]),
    );
  const labels = useTask(findLabels, [calmRevision.value]).value;
  const groups = useMemo(() => (task.value && labels ? namedGroups(task.value, labels) : []), [task.value, labels]);
  const { group: place } = route.value;
  if (place !== undefined && groups[place]) return <OpenGroup collection={collection} groups={groups} place={place} />;

  const named = groups.filter(({ name }) => name);
  const sorted = groups.flatMap(({ ids }) => ids).filter((id) => labels?.get(id));
  return (
    <>
      <div class="row">
        <NumberField label="Groups (k)" max={256} value={k} onChange={setK} />
        <span class="muted grows">
          <strong role="status">
            {count(named.length)} of {count(groups.length)} named.
          </strong>{" "}
          A name becomes the category of the group’s pictures. Open a group to move strays.
        </span>
        <button
          type="button"
          disabled={sorted.length === 0}
          onClick={() => attempt(() => saveFiles(collection, sorted, "category"))}
        >
          Save as folders
        </button>
      </div>
      <Working task={task} label="Grouping" />
      {banner}
      <ul class="cards groups">
        {groups.map((_, at) => (
          <GroupCard key={task.value?.[at]?.[0]} collection={collection} groups={groups} place={at} />
        ))}
      </ul>
    </>
  );
}

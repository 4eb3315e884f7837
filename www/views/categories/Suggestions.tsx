// Reviewing suggested categories, the least certain first. Nothing is stored until it is accepted.
import { useMemo, useState } from "preact/hooks";
import type { Collection, Id, Suggestion } from "../../api/types.ts";
import { Select } from "../../parts/fields.tsx";
import { fileName, fixed, plural } from "../../parts/format.ts";
import { IconButton } from "../../parts/Icon.tsx";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { openViewer } from "../../parts/Viewer.tsx";
import { attempt } from "../../shell/state.ts";
import { announceLabels } from "./labelling.ts";
import "./suggestions.css";

const CARDS_PER_PAGE = 60;

/** What the user chose in place of a suggestion. An empty label turns it down. */
type Corrections = ReadonlyMap<Id, string>;

/** They last while the user looks elsewhere. */
const correctionsOf = new WeakMap<Collection, Corrections>();

interface CardsProps {
  collection: Collection;
  shown: Suggestion[];
  labels: string[];
  corrections: Corrections;
  correct(id: Id, label: string): void;
}

function Cards({ collection, shown, labels, corrections, correct }: CardsProps) {
  const ids = shown.map(({ id }) => id);
  const names = useTask(
    async () => new Map((await collection.images(ids)).map(({ id, path }) => [id, fileName(path)])),
    [ids.join()],
  ).value;
  const options: [string, string][] = [
    ...labels.map((label): [string, string] => [label, label]),
    ["", "None of these"],
  ];
  return (
    <ul class="cards suggestions" aria-label="Suggestions">
      {shown.map(({ id, label, confidence }, place) => {
        const [name, chosen] = [names?.get(id) ?? "picture", corrections.get(id) ?? label];
        return (
          <li key={id} class={chosen === "" ? "declined" : undefined}>
            <button
              type="button"
              class="pick"
              aria-label={`Open ${name} at full size`}
              onClick={() => openViewer(collection, ids, place)}
            >
              <Thumbnail id={id} />
            </button>
            <Select
              label={`Category of ${name}`}
              options={options}
              value={chosen}
              onChange={(next) => correct(id, next)}
            />
            <span class="row">
              <span class="caption grows">
                {corrections.has(id) ? "Your choice" : `${fixed(100 * confidence, 0)}% sure`}
              </span>
              <IconButton
                icon="close"
                label={`No category for ${name}`}
                pressed={chosen === ""}
                onClick={() => correct(id, chosen === "" ? label : "")}
              />
            </span>
          </li>
        );
      })}
    </ul>
  );
}

export function Suggestions({ collection, onClose }: { collection: Collection; onClose(): void }) {
  const [ownLabelsOnly, setOwnLabelsOnly] = useState<boolean>();
  const [[category, page], setPlace] = useState<[string | undefined, number]>([undefined, 1]);
  const [corrections, setCorrections] = useState<Corrections>(correctionsOf.get(collection) ?? new Map());
  const task = useTask(
    async (job) => ({
      isProvisional: collection.status.paused || collection.status.indexing !== undefined,
      all: await collection.suggestLabels({ ...job, ownLabelsOnly, provisional: true }),
      labels: (await collection.categories()).map(({ label }) => label),
    }),
    [calmRevision.value, ownLabelsOnly],
  );
  const { all = [], labels = [], isProvisional } = task.value ?? {};
  const suggested = useMemo(() => labels.filter((label) => all.some((one) => one.label === label)), [task.value]);
  const listed = all.filter(({ label }) => !suggested.includes(category ?? "") || label === category);
  const shown = listed.slice(0, page * CARDS_PER_PAGE);
  const correct = (id: Id, label: string) => {
    correctionsOf.set(collection, new Map(corrections).set(id, label));
    setCorrections(correctionsOf.get(collection) as Corrections);
  };
  const accepted = (some: Suggestion[]) =>
    some.map((one) => ({ ...one, label: corrections.get(one.id) ?? one.label })).filter(({ label }) => label !== "");
  const acceptButton = (some: Suggestion[], which: string, className?: string) => {
    const chosen = accepted(some);
    const accept = async () => {
      const changes = await collection.acceptLabels(chosen);
      announceLabels(collection, `Labelled ${plural(changes.length, "picture")}.`, changes);
    };
    return (
      <button
        type="button"
        class={className}
        disabled={task.running || chosen.length === 0}
        onClick={() => attempt(accept)}
      >
        Accept {which} {plural(chosen.length, "suggestion")}
      </button>
    );
  };
  return (
    <div class="view">
      <div class="heading">
        <h1>Suggested categories</h1>
        <button type="button" onClick={onClose}>
          Back to the categories
        </button>
      </div>
      <Working task={task} label="Spreading labels" />
      {task.value && all.length === 0 && (
        <div class="empty">
          <p>
            There is nothing to suggest. Label about three pictures of each category under Pictures. A picture that has
            a category already, or fits none, gets no suggestion.
          </p>
          {!ownLabelsOnly && (
            <button type="button" onClick={() => setOwnLabelsOnly(true)}>
              Also suggest for pictures that only the rule has labelled
            </button>
          )}
        </div>
      )}
      {all.length > 0 && (
        <>
          <div class="row">
            <Select
              label="Suggested as"
              options={[[undefined, "Any category"], ...suggested.map((label): [string, string] => [label, label])]}
              value={suggested.includes(category ?? "") ? category : undefined}
              onChange={(next) => setPlace([next, 1])}
            />
            <span class="hint grows">
              The least certain come first. Mend those, and accept the rest.
              {isProvisional && " They will be better once indexing has ended."}
            </span>
            {shown.length < listed.length && acceptButton(shown, "these")}
            {acceptButton(listed, "all", "main")}
          </div>
          <Cards {...{ collection, shown, labels, corrections, correct }} />
          {shown.length < listed.length && (
            <button type="button" onClick={() => setPlace([category, page + 1])}>
              Show more
            </button>
          )}
        </>
      )}
    </div>
  );
}

// Telling what an import did, and asking what it could not tell.
import { useState } from "preact/hooks";
import type { AddResult, Changes, Collection, Id, Whereabouts } from "../api/types.ts";
import { Table } from "../exhibits/Table.tsx";
import { choose, closeDialogs, inform } from "../parts/dialogs.tsx";
import { type Options, Tabs } from "../parts/fields.tsx";
import { count, plural } from "../parts/format.ts";
import { leavingDialogs, SelectableGrid } from "../parts/Grid.tsx";
import { removePictures } from "../parts/removing.ts";
import { useTask } from "../parts/task.tsx";
import { type Notice, notify } from "./notices.ts";
import { searchWith } from "./route.ts";
import { attempt, collection } from "./state.ts";

const KINDS = ["new", "changed", "moved", "gone"] as const;
type Kind = (typeof KINDS)[number];

const MEANINGS: Record<Kind, string> = {
  new: "These pictures were added.",
  changed: "These files were edited. Each earlier version stays, marked, until you drop it.",
  moved: "These pictures followed their files, with their labels and verdicts.",
  gone: "These files are no longer in the folder. Their pictures stay, marked, until you drop them.",
};

/** Drops those of `ids` whose files have not come back since. */
async function drop(target: Collection, ids: Id[]): Promise<void> {
  const gone = (await target.images(ids)).filter(({ absence }) => absence === "missing" || absence === "changed");
  await removePictures(
    target,
    gone.map(({ id }) => id),
  );
}

function Moves({ target, moved }: { target: Collection; moved: Changes["moved"] }) {
  const { value: images = [] } = useTask(() => target.images(moved.map(({ id }) => id)), []);
  const before = new Map(moved.map(({ id, path }) => [id, path]));
  const rows = images.map(({ id, path }) => [before.get(id) ?? "", path]);
  return <Table title="Moved files" pageSize={12} columns={["From", "To"]} rows={rows} />;
}

function Report({ target, changes }: { target: Collection; changes: Changes }) {
  const [kind, setKind] = useState(KINDS.find((name) => changes[name].length > 0) ?? "new");
  const [pictures] = useState(() => ({
    ...changes,
    changed: changes.changed.flatMap(({ earlier, id }) => (id === undefined ? [earlier] : [earlier, id])),
  }));
  const leftovers = { new: [], moved: [], gone: changes.gone, changed: changes.changed.map(({ earlier }) => earlier) }[
    kind
  ];
  const tabs: Options<Kind> = KINDS.map((name) => [name, `${count(changes[name].length)} ${name}`]);
  return (
    <>
      <div class="row">
        <Tabs label="Kind of change" options={tabs} value={kind} onChange={setKind} />
        <span class="muted grows">{changes[kind].length > 0 ? MEANINGS[kind] : "There are none."}</span>
        {leftovers.length > 0 && (
          <button type="button" onClick={() => attempt(() => drop(target, leftovers).then(closeDialogs))}>
            {kind === "gone" ? "Drop these pictures" : "Drop the earlier versions"}
          </button>
        )}
      </div>
      {kind === "moved" ? (
        <Moves target={target} moved={changes.moved} />
      ) : (
        <SelectableGrid key={kind} collection={target} ids={pictures[kind]} onPick={leavingDialogs(searchWith)} />
      )}
    </>
  );
}

export function announce(target: Collection, result: AddResult, stopped = "", action?: Notice["action"]): void {
  const { added, repaired, skipped, restored, changes } = result;
  const place = target === collection.value ? "" : ` to “${target.status.name}”`;
  const mended = repaired > 0 ? ` Repaired ${plural(repaired, "picture")}.` : "";
  const unsure = new Set(changes.unsure.map(({ path }) => path));
  const known = new Set(changes.known.filter((path) => !unsure.has(path)));
  const rows = skipped.filter(({ path }) => !known.has(path)).map(({ path, reason }) => [path, reason]);
  const open = () =>
    inform("Skipped files", <Table title="Files and reasons" columns={["File", "Reason"]} rows={rows} />);
  const details = rows.length > 0 ? { label: `${count(rows.length)} skipped: see why`, open } : undefined;

  const isRevisit = known.size + result.changed + result.moved + result.gone > 0 && restored.length === 0 && !stopped;
  if (!isRevisit) {
    const done =
      restored.length > 0 ? `Restored “${restored.join("”, “")}”` : `Added ${plural(added, "picture")}${place}`;
    notify({ text: `${done}.${mended} ${stopped}`.trim(), details, action, isError: Boolean(stopped) }, target);
    return;
  }
  if (details) notify({ text: "Some files were not added.", details }, target);
  const counts = KINDS.map((name) => `${count(changes[name].length)} ${name}`).join(", ");
  const show = () => inform("What has changed", <Report target={target} changes={changes} />);
  const notice = {
    text: `${place && `In “${target.status.name}”: `}${counts}. ${count(known.size)} unchanged.${mended}`,
    // Pictures can be shown only for the collection on show.
    details: !place && KINDS.some((name) => changes[name].length > 0) ? { label: "See which", open: show } : undefined,
    action: result.gone > 0 ? { label: "Drop what is gone", run: () => drop(target, changes.gone) } : undefined,
  };
  notify(notice, target);
}

/** Gives nothing if the user does not know. */
export async function askWhereabouts(target: Collection, unsure: Changes["unsure"]): Promise<Whereabouts | undefined> {
  const [{ id, path }] = unsure as [Changes["unsure"][number]];
  const [earlier] = await target.images([id]);
  const body = (
    <>
      <p>
        The collection already has{" "}
        {unsure.length === 1 ? "one of these files" : `${count(unsure.length)} of these files`} under another path, with
        the same name and bytes. A browser does not tell where a folder lies.
      </p>
      <dl class="paths">
        <dt>Before</dt>
        <dd>{earlier?.path}</dd>
        <dt>Now</dt>
        <dd>{path}</dd>
      </dl>
      <p class="muted">
        If they are the same files, the pictures take the new paths. Copies are added, and can be listed for deletion,
        so say that only if both are on your disks.
      </p>
    </>
  );
  const choices = { copied: "They are copies", moved: "They are the same files" };
  return choose("Moved or copied?", body, choices).catch(() => undefined);
}

/** One result of two imports of the same files, the second with the user's answer. */
export function together(first: AddResult, second: AddResult): AddResult {
  const [a, b] = [first.changes, second.changes];
  const versions = new Set(b.changed.map(({ id }) => id));
  const wasKnown = new Set(a.known);
  const reported = new Set(first.skipped.map(({ path }) => path));
  return {
    ...second,
    added: first.added + second.added,
    repaired: first.repaired + second.repaired,
    changed: first.changed + second.changed,
    moved: first.moved + second.moved,
    gone: first.gone + second.gone,
    skipped: second.skipped.filter(({ path }) => reported.has(path)),
    changes: {
      new: [...a.new.filter((id) => !versions.has(id)), ...b.new],
      changed: [...a.changed, ...b.changed],
      moved: [...a.moved, ...b.moved],
      gone: [...a.gone, ...b.gone],
      known: b.known.filter((path) => wasKnown.has(path)),
      unsure: b.unsure,
    },
  };
}

// The review of duplicates, one group at a time.
import { useEffect, useState } from "preact/hooks";
import type { Collection, DuplicateGroup, DuplicateKind, Id, ImageInfo } from "../../api/types.ts";
import { Table } from "../../exhibits/Table.tsx";
import { inform } from "../../parts/dialogs.tsx";
import { download } from "../../parts/download.ts";
import { Tabs } from "../../parts/fields.tsx";
import { bytes, count, plural } from "../../parts/format.ts";
import { IconButton } from "../../parts/Icon.tsx";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { openViewer } from "../../parts/Viewer.tsx";
import { attempt, notice } from "../../shell/state.ts";

const KINDS: Record<DuplicateKind, [title: string, meaning: string]> = {
  identical: ["Identical", "These files have the same bytes."],
  copy: ["Copies", "One picture, saved again, resized, turned, brightened or a little cropped."],
  similar: ["Similar", "Other shots of the same thing. None is listed for deletion unless you mark it."],
};
const ABSENCES = { unfiled: "Pasted, or inside a ZIP", missing: "No longer in its folder" };
const CARDS_PER_PAGE = 36;

async function showList(collection: Collection): Promise<void> {
  const { paths, withheld } = await collection.deletionList();
  const doubtful = (await collection.images(withheld)).map(({ path }) => [path]);
  const save = () =>
    download(new Blob([paths.map((path) => `${path}\n`).join("")], { type: "text/plain" }), "files to delete", "txt");
  inform(
    `${plural(paths.length, "file")} can go`,
    <>
      <div class="row">
        <button type="button" class="main" disabled={paths.length === 0} onClick={save}>
          Save the list
        </button>
        <span class="muted">
          One path a line, as inside the folders that you added. Lookalike itself never touches your files.
        </span>
      </div>
      <Table title="Files to delete" pageSize={8} columns={["Path"]} rows={paths.map((path) => [path])} />
      {doubtful.length > 0 && (
        <Table
          title="Left off the list"
          note="Each of these may be a kept picture’s own file, or it or the picture kept in its place may not be on your disk: moved, edited in place, pasted, or inside a ZIP. Check them by hand."
          pageSize={8}
          columns={["Path"]}
          rows={doubtful}
        />
      )}
    </>,
  );
}

function Review({
  collection,
  group,
  move,
}: {
  collection: Collection;
  group: DuplicateGroup;
  move(step: number): void;
}) {
  const { ids, discard } = group;
  const [shown, setShown] = useState(CARDS_PER_PAGE);
  const { value: images = [] } = useTask(() => collection.images(ids.slice(0, shown)), [String(ids), shown]);
  const toggle = (id: Id | undefined) => {
    if (id === undefined) return;
    const isGoing = discard.includes(id);
    // Discarding the last kept picture hands its place to the next best.
    const heir = !isGoing && discard.length === ids.length - 1 ? ids.filter((other) => other !== id).slice(0, 1) : [];
    void attempt(() => collection.judge(heir, "keep").then(() => collection.judge([id], isGoing ? "keep" : "discard")));
  };
  const dismiss = async () => {
    await collection.notDuplicates(ids);
    notice.value = {
      text: "Remembered: these are not duplicates.",
      action: { label: "Undo", run: () => collection.reconsider(ids) },
    };
  };
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isElsewhere = (event.target as Element).closest?.("input, select, dialog");
      if (isElsewhere || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === "ArrowLeft" || event.key === "ArrowRight") move(event.key === "ArrowLeft" ? -1 : 1);
      else if (event.key.toLowerCase() === "n") void attempt(dismiss);
      else toggle(ids[Number(event.key) - 1]);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  const card = ({ id, path, width, height, size, damaged, absence }: ImageInfo, place: number) => (
    <li key={id} class={discard.includes(id) ? "going" : ""}>
      <button
        type="button"
        class="pick"
        aria-label={`Open ${path} at full size`}
        onClick={() => openViewer(collection, ids, place)}
      >
        <Thumbnail id={id} />
      </button>
      <span class="rank">{place + 1}</span>
      <strong class="path">{path}</strong>
      <span class="caption">
        {count(width)} × {count(height)} · {bytes(size)} {damaged && <span class="badge">damaged</span>}
      </span>
      {absence && <span class="caption">{ABSENCES[absence === "unfiled" ? absence : "missing"]}</span>}
      <button type="button" class="verdict" onClick={() => toggle(id)}>
        {discard.includes(id) ? "To delete" : place === 0 ? "Keep (suggested)" : "Keep"}
      </button>
    </li>
  );
  return (
    <>
      {discard.length === ids.length && (
        <p class="banner">A picture under Copies or Similar is kept in place of all these.</p>
      )}
      <ul class="cards large">{images.map(card)}</ul>
      <div class="row">
        {ids.length > shown && (
          <button type="button" onClick={() => setShown(shown + CARDS_PER_PAGE)}>
            Show more of these {count(ids.length)}
          </button>
        )}
        <button type="button" onClick={() => attempt(dismiss)}>
          Not duplicates
        </button>
        <span class="muted">
          <kbd>←</kbd> <kbd>→</kbd> group · <kbd>1</kbd> to <kbd>9</kbd> keep or delete · <kbd>N</kbd> not duplicates
        </span>
      </div>
    </>
  );
}

export function Duplicates({ collection }: { collection: Collection }) {
  const task = useTask((job) => collection.duplicates(job), [calmRevision.value]);
  const [chosen, setChosen] = useState<{ kind?: DuplicateKind; place: number }>({ place: 0 });
  const all = task.value ?? [];
  const kind = chosen.kind ?? all[0]?.kind ?? "identical";
  const ofKind = (wanted: string) => all.filter((group) => group.kind === wanted);
  const groups = ofKind(kind);
  const place = Math.min(chosen.place, groups.length - 1);
  const group = groups[place];
  const move = (step: number) => setChosen({ kind, place: Math.max(0, Math.min(groups.length - 1, place + step)) });
  const tabs = Object.entries(KINDS).map(([name, [title]]): [DuplicateKind, string] => [
    name as DuplicateKind,
    `${title} (${count(ofKind(name).length)})`,
  ]);
  return (
    <div class="view">
      <div class="heading">
        <h1>Duplicates</h1>
        {task.value && (
          <Tabs
            label="Kind of duplicate"
            options={tabs}
            value={kind}
            onChange={(next) => setChosen({ kind: next, place: 0 })}
          />
        )}
        <button type="button" disabled={all.length === 0} onClick={() => attempt(() => showList(collection))}>
          List the files to delete
        </button>
      </div>
      <Working task={task} label="Looking for duplicates" />
      {task.value && !group && (
        <p class="empty">{all.length === 0 ? "No duplicates were found." : "There are none of this kind."}</p>
      )}
      {group && (
        <>
          <div class="row">
            <IconButton icon="back" label="Previous group" onClick={() => move(-1)} />
            <IconButton icon="forward" label="Next group" onClick={() => move(1)} />
            <strong role="status">
              Group {count(place + 1)} of {count(groups.length)}
            </strong>
            <span class="muted">{KINDS[kind][1]}</span>
          </div>
          <Review collection={collection} group={group} move={move} />
        </>
      )}
    </div>
  );
}

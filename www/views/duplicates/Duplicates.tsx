// All groups of duplicates in one list, with the space that they take.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Collection, Dismissal, DuplicateGroup, DuplicateKind } from "../../api/types.ts";
import { Tabs } from "../../parts/fields.tsx";
import { bytes, count, plural } from "../../parts/format.ts";
import { fillScreen } from "../../parts/full-screen.ts";
import { showPictures } from "../../parts/Grid.tsx";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { openViewer } from "../../parts/Viewer.tsx";
import { useKept } from "../../shell/memory.ts";
import { attempt } from "../../shell/state.ts";
import { Comparison } from "./Comparison.tsx";
import { showList } from "./deletion-list.tsx";
import { GroupList, type GroupRow } from "./GroupList.tsx";
import { spaceOf } from "./space.ts";
import { KINDS } from "./wording.ts";
import "./duplicates.css";

type Tab = DuplicateKind | "all" | "dismissed";

const TABS: Record<Tab, [title: string, meaning: string]> = {
  all: ["All", "Open a group to compare its pictures."],
  ...KINDS,
  dismissed: ["Dismissed", "You said that these are not duplicates. None is listed for deletion unless you mark it."],
};

function winnings(groups: DuplicateGroup[]): string {
  const { marked, most } = spaceOf(groups);
  if (marked === 0) return `up to ${bytes(most)} to win`;
  return `${bytes(marked)} to win${most > marked ? `, or up to ${bytes(most)}` : ""}`;
}

export function Duplicates({ collection }: { collection: Collection }) {
  const [decisions, setDecisions] = useState(0);
  const task = useTask(
    async (job) => ({ groups: await collection.duplicates(job), dismissals: await collection.dismissals() }),
    [calmRevision.value, decisions],
  );
  // The groups do not follow the collection during an import.
  const refresh = () => setDecisions((earlier) => earlier + 1);
  const [tab, setTab] = useKept<Tab>("tab", "all");
  const { groups = [], dismissals = [] } = task.value ?? {};
  const ofKind = (wanted: Tab) => groups.filter(({ kind }) => wanted === "all" || kind === wanted);
  const sizeOf = (wanted: Tab) => (wanted === "dismissed" ? dismissals : ofKind(wanted)).length;
  const shown = useMemo(() => ofKind(tab), [task.value, tab]);
  const compared = useSignal(shown);
  useLayoutEffect(() => {
    compared.value = shown;
  }, [shown]);

  const groupRow = (place: number): GroupRow => {
    const group = shown[place] as DuplicateGroup;
    const { kind, ids, discard } = group;
    const isReviewed = group.members.some(({ verdict }) => verdict);
    return {
      ids,
      going: discard,
      text: (
        <>
          <strong>{KINDS[kind][0]}</strong> · {plural(ids.length, "picture")} · {winnings([group])}{" "}
          {isReviewed && <span class="badge">reviewed</span>}
        </>
      ),
      open: () =>
        fillScreen("Compare", <Comparison collection={collection} groups={compared} first={place} refresh={refresh} />),
      tools: (
        <button
          type="button"
          class="small"
          aria-label={`Select from group ${place + 1}`}
          onClick={() => showPictures(collection, `Group ${place + 1}`, ids)}
        >
          Select
        </button>
      ),
    };
  };
  const dismissalRow = (place: number): GroupRow => {
    const { number, ids } = dismissals[place] as Dismissal;
    const bringBack = () => attempt(() => collection.undoDismissal(number).then(refresh));
    return {
      ids,
      going: [],
      text: plural(ids.length, "picture"),
      open: () => openViewer(collection, ids),
      tools: (
        <button type="button" class="small" onClick={(event) => event.detail < 2 && bringBack()}>
          Bring this group back
        </button>
      ),
    };
  };
  const tabs = (Object.keys(TABS) as Tab[]).map((name): [Tab, string] => [
    name,
    `${TABS[name][0]} (${count(sizeOf(name))})`,
  ]);
  const size = sizeOf(tab);
  return (
    <div class="view filling">
      <div class="heading">
        <h1>Duplicates</h1>
        {task.value && <Tabs label="Kind of duplicate" options={tabs} value={tab} onChange={setTab} />}
        <button type="button" disabled={groups.length === 0} onClick={() => attempt(() => showList(collection))}>
          List the files to delete
        </button>
      </div>
      <Working task={task} label="Looking for duplicates" />
      {task.value && size === 0 && (
        <p class="empty">{groups.length === 0 ? "No duplicates were found." : "There are none of this kind."}</p>
      )}
      {size > 0 && (
        <>
          <p class="muted" role="status">
            {shown.length > 0 && (
              <strong>
                {plural(size, "group")}: {winnings(shown)}.
              </strong>
            )}{" "}
            {TABS[tab][1]}
          </p>
          <GroupList name={tab} size={size} row={tab === "dismissed" ? dismissalRow : groupRow} />
        </>
      )}
    </div>
  );
}

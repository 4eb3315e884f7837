// The review of duplicates, one group at a time.
import { useState } from "preact/hooks";
import type { Collection, DuplicateKind } from "../../api/types.ts";
import { Tabs } from "../../parts/fields.tsx";
import { count } from "../../parts/format.ts";
import { IconButton } from "../../parts/Icon.tsx";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { attempt } from "../../shell/state.ts";
import { Dismissed } from "./Dismissed.tsx";
import { showList } from "./deletion-list.tsx";
import { Review } from "./Review.tsx";
import { KINDS } from "./wording.ts";
import "./duplicates.css";

type Tab = DuplicateKind | "dismissed";

const TABS: Record<Tab, [title: string, meaning: string]> = {
  ...KINDS,
  dismissed: ["Dismissed", "You said that these are not duplicates. None is listed for deletion unless you mark it."],
};

export function Duplicates({ collection }: { collection: Collection }) {
  const [decisions, setDecisions] = useState(0);
  const task = useTask(
    async (job) => ({ groups: await collection.duplicates(job), dismissals: await collection.dismissals() }),
    [calmRevision.value, decisions],
  );
  const [chosen, setChosen] = useState<{ tab?: Tab; place: number }>({ place: 0 });
  const { groups = [], dismissals = [] } = task.value ?? {};
  const tab = chosen.tab ?? groups[0]?.kind ?? "identical";
  const ofKind = (wanted: Tab) => groups.filter(({ kind }) => kind === wanted);
  const sizeOf = (wanted: Tab) => (wanted === "dismissed" ? dismissals : ofKind(wanted)).length;
  const place = Math.min(chosen.place, sizeOf(tab) - 1);
  const [group, dismissal] = [ofKind(tab)[place], tab === "dismissed" ? dismissals[place] : undefined];
  const move = (step: number) => setChosen({ tab, place: Math.max(0, Math.min(sizeOf(tab) - 1, place + step)) });
  const refresh = () => setDecisions((earlier) => earlier + 1);
  const tabs = (Object.keys(TABS) as Tab[]).map((name): [Tab, string] => [
    name,
    `${TABS[name][0]} (${count(sizeOf(name))})`,
  ]);
  return (
    <div class="view">
      <div class="heading">
        <h1>Duplicates</h1>
        {task.value && (
          <Tabs
            label="Kind of duplicate"
            options={tabs}
            value={tab}
            onChange={(next) => setChosen({ tab: next, place: 0 })}
          />
        )}
        <button type="button" disabled={groups.length === 0} onClick={() => attempt(() => showList(collection))}>
          List the files to delete
        </button>
      </div>
      <Working task={task} label="Looking for duplicates" />
      {task.value && place < 0 && (
        <p class="empty">{groups.length === 0 ? "No duplicates were found." : "There are none of this kind."}</p>
      )}
      {place >= 0 && (
        <div class="row">
          <IconButton icon="back" label="Previous group" onClick={() => move(-1)} />
          <IconButton icon="forward" label="Next group" onClick={() => move(1)} />
          <strong role="status">
            Group {count(place + 1)} of {count(sizeOf(tab))}
          </strong>
          <span class="muted">{TABS[tab][1]}</span>
        </div>
      )}
      {group && <Review key={String(group.ids)} collection={collection} group={group} move={move} refresh={refresh} />}
      {dismissal && (
        <Dismissed key={dismissal.number} collection={collection} dismissal={dismissal} refresh={refresh} />
      )}
    </div>
  );
}

// One group under review, by mouse or keyboard.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Collection, DuplicateGroup, Id } from "../../api/types.ts";
import { count } from "../../parts/format.ts";
import { useTask } from "../../parts/task.tsx";
import { openViewer } from "../../parts/Viewer.tsx";
import { notify } from "../../shell/notices.ts";
import { attempt } from "../../shell/state.ts";
import { Card } from "./Card.tsx";

const CARDS_PER_PAGE = 36;

interface Props {
  collection: Collection;
  group: DuplicateGroup;
  move(step: number): void;
  /** Asks for the groups again, as they do not follow the collection during an import. */
  refresh(): void;
}

export function Review({ collection, group, move, refresh }: Props) {
  const { ids, discard } = group;
  const [shown, setShown] = useState(CARDS_PER_PAGE);
  const { value: images = [] } = useTask(() => collection.images(ids.slice(0, shown)), [group, shown]);
  // A dismissed group stays on the screen until the new groups come, and must take no second decision meanwhile.
  const dismissed = useRef<DuplicateGroup>(undefined);
  const decide = (work: () => Promise<void>) => {
    if (dismissed.current !== group) void attempt(() => work().finally(refresh));
  };
  const toggle = (id: Id | undefined) =>
    decide(async () => {
      if (id === undefined) return;
      const isGoing = discard.includes(id);
      // Discarding the last kept picture hands its place to the next best.
      const isLast = !isGoing && discard.length === ids.length - 1;
      if (isLast) await collection.judge(ids.filter((other) => other !== id).slice(0, 1), "keep");
      await collection.judge([id], isGoing ? "keep" : "discard");
    });
  const dismiss = () =>
    decide(async () => {
      dismissed.current = group;
      const number = await collection.notDuplicates(ids);
      const run = () => collection.undoDismissal(number).then(refresh);
      notify({ text: "Remembered: these are not duplicates.", action: { label: "Undo", run } });
    });
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isElsewhere = (event.target as Element).closest?.("input, select, dialog");
      if (isElsewhere || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === "ArrowLeft" || event.key === "ArrowRight") move(event.key === "ArrowLeft" ? -1 : 1);
      else if (event.repeat) return;
      else if (event.key.toLowerCase() === "n") dismiss();
      else if (/^[1-9]$/.test(event.key)) toggle(ids[Number(event.key) - 1]);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  return (
    <>
      {discard.length === ids.length && (
        <p class="banner">A picture under Copies or Similar is kept in place of all these.</p>
      )}
      <ul class="cards review">
        {images.map((image) => (
          <Card
            key={image.id}
            image={image}
            group={group}
            onOpen={() => openViewer(collection, ids, ids.indexOf(image.id))}
            onToggle={() => toggle(image.id)}
          />
        ))}
      </ul>
      <div class="row">
        {ids.length > shown && (
          <button type="button" onClick={() => setShown(shown + CARDS_PER_PAGE)}>
            Show more of these {count(ids.length)}
          </button>
        )}
        <button type="button" onClick={(event) => event.detail < 2 && dismiss()}>
          Not duplicates
        </button>
        <span class="muted">
          <kbd>←</kbd> <kbd>→</kbd> group · <kbd>1</kbd> to <kbd>9</kbd> keep or delete · <kbd>N</kbd> not duplicates
        </span>
      </div>
    </>
  );
}

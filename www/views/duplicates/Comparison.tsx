// One group at the size of the screen, to be decided by mouse, touch or keyboard.
import type { ReadonlySignal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Collection, DuplicateGroup, Id } from "../../api/types.ts";
import { count } from "../../parts/format.ts";
import { IconButton } from "../../parts/Icon.tsx";
import { LargePicture } from "../../parts/LargePicture.tsx";
import { useTask } from "../../parts/task.tsx";
import { useWidth } from "../../parts/width.ts";
import { useZoom } from "../../parts/zoom.ts";
import { messageOf } from "../../workers/protocol.ts";
import { Card } from "./Card.tsx";
import { dismiss, keepOnly, toggle, type Undo } from "./decisions.ts";
import { KINDS } from "./wording.ts";

/** The least room, in pixels, of a picture with its facts. */
const [PANE_WIDTH, PANE_HEIGHT] = [340, 330];
const MOST_PANES = 6;

interface Props {
  collection: Collection;
  groups: ReadonlySignal<DuplicateGroup[]>;
  first: number;
  /** Asks for the groups again. */
  refresh(): void;
}

/** As many panes as fit, and two at least. */
function arrangement(pictures: number, width: number): { columns: number; panes: number } {
  const [across, down] = [width / PANE_WIDTH, innerHeight / PANE_HEIGHT].map((fit) => Math.max(1, Math.floor(fit))) as [
    number,
    number,
  ];
  const panes = Math.min(pictures, MOST_PANES, Math.max(2, across * down));
  const rows = across * down === 1 ? 1 : Math.ceil(panes / across);
  return { columns: Math.ceil(panes / rows), panes };
}

export function Comparison({ collection, groups: { value: groups }, first, refresh }: Props) {
  const [at, setAt] = useState({ place: first, cursor: 0 });
  const place = Math.min(at.place, groups.length - 1);
  const group = groups[place];
  const ids = group?.ids ?? [];
  const cursor = Math.min(at.cursor, ids.length - 1);
  const move = (step: number) => setAt({ place: Math.max(0, Math.min(groups.length - 1, place + step)), cursor: 0 });
  const point = (next: number) => setAt({ place, cursor: (next + ids.length) % ids.length });

  const frame = useRef<HTMLUListElement>(null);
  const { columns, panes } = arrangement(ids.length, useWidth(frame));
  const start = Math.max(0, Math.min(cursor - (cursor % panes), ids.length - panes)) || 0;
  const wanted = ids.slice(start, start + panes);
  const found = useTask(() => collection.images(wanted), [String(wanted)]).value ?? [];
  const images = found.filter(({ id }) => wanted.includes(id));
  const { scale, style, toggleActualSize, takeKey } = useZoom(frame, String(images.map(({ id }) => id)));

  const [undos, setUndos] = useState<{ undo: Undo; place: number }[]>([]);
  const [error, setError] = useState<string>();
  const run = (work: Promise<unknown>) =>
    work
      .then(
        () => setError(undefined),
        (cause) => setError(messageOf(cause)),
      )
      .finally(refresh);
  // A dismissed group stays on the screen until the new groups come, and must take no second decision meanwhile.
  const dismissed = useRef<DuplicateGroup>(undefined);
  const decide = (decision: (group: DuplicateGroup) => Promise<Undo>) => {
    if (!group || dismissed.current === group) return;
    void run(decision(group).then((undo) => setUndos((earlier) => [...earlier, { undo, place }])));
  };
  const keep = (id: Id) =>
    decide((own) => {
      move(1);
      return keepOnly(collection, own, id);
    });
  const flip = (id: Id | undefined) => id !== undefined && decide((own) => toggle(collection, own, id));
  const tellApart = () =>
    decide((own) => {
      dismissed.current = own;
      point(0);
      return dismiss(collection, own);
    });
  const undo = () => {
    const last = undos.at(-1);
    if (!last) return;
    setUndos(undos.slice(0, -1));
    setAt({ place: last.place, cursor: 0 });
    void run(last.undo());
  };

  useLayoutEffect(() => {
    const steps: Record<string, () => void> = {
      ArrowLeft: () => move(-1),
      ArrowRight: () => move(1),
      ArrowUp: () => point(cursor - 1),
      ArrowDown: () => point(cursor + 1),
    };
    const actions: Record<string, () => void> = {
      k: () => keep(ids[cursor] as Id),
      n: tellApart,
      u: undo,
      z: () => toggleActualSize(images),
    };
    const onKey = (event: KeyboardEvent) => {
      if (event.altKey || event.ctrlKey || event.metaKey || takeKey(event)) return;
      steps[event.key]?.();
      if (event.repeat) return;
      actions[event.key.toLowerCase()]?.();
      if (/^[1-9]$/.test(event.key)) flip(ids[Number(event.key) - 1]);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return (
    <>
      {error && <p role="alert">{error}</p>}
      {group && group.discard.length === ids.length && (
        <p class="banner">A picture under Copies or Similar is kept in place of all these.</p>
      )}
      <ul ref={frame} class="panes compared" style={{ ...style, "--columns": columns || 1 }}>
        {group &&
          images.map((image) => (
            <Card
              key={image.id}
              image={image}
              group={group}
              isCurrent={image.id === ids[cursor]}
              onPoint={() => point(ids.indexOf(image.id))}
              onToggle={() => flip(image.id)}
              onKeepOnly={() => keep(image.id)}
            >
              <LargePicture collection={collection} image={image} isZoomed={scale > 1} />
            </Card>
          ))}
      </ul>
      <div class="row">
        <IconButton icon="back" label="Previous group" onClick={() => move(-1)} />
        <IconButton icon="forward" label="Next group" onClick={() => move(1)} />
        <strong role="status">
          {group
            ? `${KINDS[group.kind][0]}: group ${count(place + 1)} of ${count(groups.length)}`
            : "No group is left."}
        </strong>
        {ids.length > panes && (
          <button type="button" onClick={() => point(start + panes < ids.length ? start + panes : 0)}>
            More of these {count(ids.length)}
          </button>
        )}
        <button type="button" onClick={() => toggleActualSize(images)}>
          {scale === 1 ? "100%" : "Fit"}
        </button>
        <button type="button" onClick={(event) => event.detail < 2 && tellApart()}>
          Not duplicates
        </button>
        <button type="button" aria-disabled={undos.length === 0} onClick={undo}>
          Undo
        </button>
        <span class="note keys">
          <kbd>←</kbd> <kbd>→</kbd> group · <kbd>↑</kbd> <kbd>↓</kbd> picture · <kbd>K</kbd> keep only this ·{" "}
          <kbd>1</kbd> to <kbd>9</kbd> keep or delete · <kbd>Z</kbd> 100% · <kbd>N</kbd> not duplicates · <kbd>U</kbd>{" "}
          undo
        </span>
      </div>
    </>
  );
}

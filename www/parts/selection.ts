import { useMemo, useRef, useState } from "preact/hooks";
import type { Id } from "../api/types.ts";

export type Ids = Uint32Array | Id[];

export interface Selection {
  /** In the order on show. */
  ids: Id[];
  has(id: Id): boolean;
  /** With Shift, also all from the picture that was toggled before. */
  toggle(id: Id, event: Pick<MouseEvent, "shiftKey">): void;
  /** Whether a click on a picture selects it, in place of what it does otherwise. */
  takes(click: MouseEvent): boolean;
  set(ids: Iterable<Id>): void;
  selectAll(): void;
}

/** A choice among `shown`. What is no longer on show does not count, so that it is not removed or labelled unseen. */
export function useSelection(shown: Ids | undefined): Selection {
  const [marked, setMarked] = useState<ReadonlySet<Id>>(new Set());
  const ids = useMemo(
    () => (marked.size > 0 ? [...(shown ?? [])].filter((id) => marked.has(id)) : []),
    [shown, marked],
  );
  const anchor = useRef<Id>(undefined);
  const set = (next: Iterable<Id>) => {
    anchor.current = undefined;
    setMarked(new Set(next));
  };
  return {
    ids,
    has: (id) => marked.has(id),
    toggle(id, { shiftKey }) {
      const all = [...(shown ?? [])];
      const [place, anchored] = [all.indexOf(id), shiftKey && ids.length > 0 ? all.indexOf(anchor.current ?? id) : -1];
      const from = anchored < 0 ? place : anchored;
      const range = new Set(all.slice(Math.min(from, place), Math.max(from, place) + 1));
      set(marked.has(id) ? ids.filter((other) => !range.has(other)) : [...ids, ...range]);
      anchor.current = id;
    },
    takes: (click) => ids.length > 0 || click.ctrlKey || click.metaKey || click.shiftKey,
    set,
    selectAll: () => set(shown ?? []),
  };
}

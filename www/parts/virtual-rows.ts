import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

/** In pixels a millisecond. Past this, rows fly by too fast to be seen. */
const FLYING_SPEED = 5;
const PAUSE_MILLISECONDS = 80;

type Rows = Virtualizer<HTMLElement, Element>;

/** The rows that are in or near view in `scroller`, and whether they are flying by. */
export function useVirtualRows(scroller: RefObject<HTMLElement | null>, heights: number[]): [Rows, boolean] {
  const [{ isFlying }, setMotion] = useState({ offset: 0, time: 0, isScrolling: false, isFlying: false });
  const onChange = ({ scrollOffset, isScrolling }: Rows) =>
    setMotion((last) => {
      const [offset, time] = [scrollOffset ?? 0, performance.now()];
      const isFast = Math.abs(offset - last.offset) > FLYING_SPEED * (time - last.time);
      // One jump, as by a key, is no flight.
      return { offset, time, isScrolling, isFlying: isScrolling && last.isScrolling && isFast };
    });
  const options = {
    count: heights.length,
    getScrollElement: () => scroller.current,
    estimateSize: (row: number) => heights[row] ?? 0,
    overscan: 2,
    isScrollingResetDelay: PAUSE_MILLISECONDS,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange,
  };
  const [rows] = useState(() => new Virtualizer(options));
  rows.setOptions(options);
  // Rows that changed must not be drawn once more at their old places, which would clamp the scroll position.
  useMemo(() => rows.measure(), [heights]);
  useLayoutEffect(() => rows._didMount(), []);
  useLayoutEffect(() => rows._willUpdate());
  return [rows, isFlying];
}

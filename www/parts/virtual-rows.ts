import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** In pixels a millisecond. Past this, rows fly by too fast to be seen. */
const FLYING_SPEED = 5;
const PAUSE_MILLISECONDS = 80;

type Rows = Virtualizer<HTMLElement, Element>;

/** The rows of equal height that are in or near view in `scroller`, and whether they are flying by. */
export function useVirtualRows(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  height: number,
): [Rows, boolean] {
  const [{ isFlying }, setMotion] = useState({ offset: 0, time: 0, isScrolling: false, isFlying: false });
  const onChange = ({ scrollOffset, isScrolling }: Rows) =>
    setMotion((last) => {
      const [offset, time] = [scrollOffset ?? 0, performance.now()];
      const isFast = Math.abs(offset - last.offset) > FLYING_SPEED * (time - last.time);
      // One jump, as by a key, is no flight.
      return { offset, time, isScrolling, isFlying: isScrolling && last.isScrolling && isFast };
    });
  const options = {
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 2,
    isScrollingResetDelay: PAUSE_MILLISECONDS,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange,
  };
  const [rows] = useState(() => new Virtualizer(options));
  rows.setOptions(options);
  useLayoutEffect(() => rows._didMount(), []);
  useLayoutEffect(() => rows._willUpdate());
  useLayoutEffect(() => rows.measure(), [height]);
  return [rows, isFlying];
}

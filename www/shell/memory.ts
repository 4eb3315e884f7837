// What a view keeps of its state for Back and a reload, besides its route.
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { visit } from "./route.ts";
import { save, type Visit, visitsTo } from "./visits.ts";

export function keep(name: string, value: unknown, own = visit.peek()): void {
  if (own.memory[name] === value) return;
  own.memory[name] = value;
  save(own);
}

/** What was kept under `name` on this visit or, failing that, on the latest visit to the same view. */
export function kept<T>(name: string, own: Visit = visit.value): T | undefined {
  const has = (other: Visit) => other.route.view === own.route.view && name in other.memory;
  own.memory[name] ??= [...visitsTo(own.of).values()].filter((other) => other !== own).findLast(has)?.memory[name];
  return own.memory[name] as T | undefined;
}

/** Like `useState`, for a value that is kept. */
export function useKept<T>(name: string, initial: T): [T, (value: T) => void] {
  const [, redraw] = useState({});
  const set = (value: T) => {
    keep(name, value);
    redraw({});
  };
  return [kept<T>(name) ?? initial, set];
}

export interface KeptScroll {
  name: string;
  /** The position counts only for the same content. */
  content?: string;
  /** Whether a new visit to the view takes it up too. */
  lasts?: boolean;
}

/** Keeps how far `scroller` is scrolled, and returns there as soon as its content is long enough. */
export function useKeptScroll(scroller: RefObject<HTMLElement | null>, how: KeptScroll | undefined): void {
  const { name, content = "", lasts } = how ?? {};
  const own = visit.value;
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !name) return;
    const [of, top] = ((lasts ? kept(name, own) : own.memory[name]) ?? []) as [string?, number?];
    let wanted = of === content ? top : 0;
    const restore = () => {
      if (wanted === undefined) return;
      element.scrollTo(0, wanted);
      if (Math.abs(element.scrollTop - wanted) < 1) giveUp();
    };
    const [growth, listening] = [new MutationObserver(restore), new AbortController()];
    const giveUp = () => {
      wanted = undefined;
      growth.disconnect();
    };
    const options = { signal: listening.signal, passive: true };
    growth.observe(element, { subtree: true, childList: true, attributeFilter: ["style"] });
    for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, giveUp, options);
    const onScroll = () =>
      wanted === undefined && own === visit.peek() && keep(name, [content, element.scrollTop], own);
    element.addEventListener("scroll", onScroll, options);
    restore();
    return () => {
      giveUp();
      listening.abort();
    };
  }, [own, name, content]);
}

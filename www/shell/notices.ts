// The messages at the foot of the page.
import { signal } from "@preact/signals";
import type { Collection } from "../api/types.ts";
import { collection } from "./shown.ts";

export interface Notice {
  text: string;
  isError?: boolean;
  /** Running it ends the notice. */
  action?: { label: string; run(): unknown };
  /** Opens more about it. Such a notice stays until it is dismissed. */
  details?: { label: string; open(): void };
}

const READING_MILLISECONDS = 20_000;
/** As long as the engine keeps a removed picture. */
const ACTION_MILLISECONDS = 60_000;

const posted = signal<{ notice: Notice; of: Collection[] }[]>([]);

/** The notices for the collection on show, newest first. */
export const shownNotices = () =>
  posted.value
    .filter(({ of }) => of.length === 0 || of.some((one) => one === collection.value))
    .map(({ notice }) => notice);

export function dismiss(notice: Notice): void {
  posted.value = posted.value.filter((other) => other.notice !== notice);
}

/**
 * Shows `notice` in the collection on show, and in the one that it is `about`. A notice that offers something keeps its
 * line. One that only tells gives way to the next of its kind.
 */
export function notify(notice: Notice, about?: Collection): void {
  const of = [collection.value, about].filter((one) => one !== undefined);
  const { action, details, isError = false } = notice;
  const stays = (other: Notice) => other.action || other.details || (other.isError ?? false) !== isError;
  posted.value = [{ notice, of }, ...posted.value.filter((other) => stays(other.notice))];
  if (!isError && !details) setTimeout(() => dismiss(notice), action ? ACTION_MILLISECONDS : READING_MILLISECONDS);
}

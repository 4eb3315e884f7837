// A slider beside a gallery by date, which leads to any month.
import { useState } from "preact/hooks";
import type { Month } from "../api/types.ts";
import { monthName } from "./format.ts";

/** The share of the slider's length that a year's label needs. */
const LABEL_ROOM = 0.07;

interface Props {
  months: Month[];
  /** The place of the month at the top of the gallery. */
  current: number;
  onChange(place: number): void;
}

export function Scrubber({ months, current, onChange }: Props) {
  // The last months cannot come to the top, so the slider has a place of its own while it is in use.
  const [held, setHeld] = useState<number>();
  const place = Math.min(held ?? current, months.length - 1);
  const name = monthName(months[place]?.month ?? "");
  const share = (at: number) => at / (months.length - 1);
  const years: [year: string, share: number][] = [];
  for (const [at, { month }] of months.entries()) {
    const [year, [last, lastShare] = ["", -1]] = [month.slice(0, 4), years.at(-1)];
    const begins = year !== months[at - 1]?.month.slice(0, 4);
    if (year && year !== last && begins && share(at) - lastShare >= LABEL_ROOM) years.push([year, share(at)]);
  }
  const move = (next: number) => {
    setHeld(next);
    onChange(next);
  };
  return (
    <div class="scrubber">
      {years.map(([year, at]) => (
        <span key={year} style={{ "--at": at }} aria-hidden="true">
          {year}
        </span>
      ))}
      <input
        type="range"
        aria-label="Month"
        aria-valuetext={name}
        autocomplete="off"
        max={months.length - 1}
        value={place}
        onInput={({ currentTarget }) => move(currentTarget.valueAsNumber)}
        onPointerUp={() => setHeld(undefined)}
        onPointerLeave={() => setHeld(undefined)}
        onBlur={() => setHeld(undefined)}
      />
      <strong style={{ "--at": share(place) }} aria-hidden="true">
        {name}
      </strong>
    </div>
  );
}

// The two ends of a range of days, which filters the view on show.
import { useLayoutEffect, useRef } from "preact/hooks";
import { amend, route } from "../shell/route.ts";
import { IconButton } from "./Icon.tsx";

/** A year that is being typed passes through 0002, 0020 and 0201. */
const EARLIEST = "1800-01-01";
const LATEST = "9999-12-31";

function DayField({ label, end }: { label: string; end: "from" | "to" }) {
  // The field holds its own text: a `value` attribute would replace what is being typed at every redraw.
  const field = useRef<HTMLInputElement>(null);
  const day = route.value[end] ?? "";
  useLayoutEffect(() => {
    if (field.current && field.current.value !== day) field.current.value = day;
  }, [day]);
  const accept = ({ value, validity }: HTMLInputElement) => validity.valid && amend({ [end]: value || undefined });
  return (
    <label class="field">
      <span>{label}</span>
      <input
        ref={field}
        type="date"
        autocomplete="off"
        min={EARLIEST}
        max={LATEST}
        onChange={({ currentTarget }) => accept(currentTarget)}
      />
    </label>
  );
}

export function DateRange() {
  const { from, to } = route.value;
  return (
    <fieldset class="row dates" aria-label="Dates">
      <DayField label="From" end="from" />
      <DayField label="To" end="to" />
      {(from || to) && (
        <IconButton icon="close" label="Any date" onClick={() => amend({ from: undefined, to: undefined })} />
      )}
    </fieldset>
  );
}

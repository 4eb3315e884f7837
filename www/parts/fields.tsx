import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { notify } from "../shell/notices.ts";
import { count } from "./format.ts";

export type Options<T> = [value: T, label: string][];

export const optionsOf = <T extends string>(labels: Record<T, string>) => Object.entries(labels) as Options<T>;
export const numberOptions = (numbers: number[]): Options<number> => numbers.map((number) => [number, String(number)]);

interface ChoiceProps<T, Value = T> {
  label: string;
  options: Options<T>;
  value: Value;
  onChange(value: Value): unknown;
}

export function Select<T>({ label, options, value, onChange }: ChoiceProps<T>) {
  const pick = (place: number) => onChange((options[place] as [T, string])[0]);
  return (
    <label class="field">
      <span>{label}</span>
      <select
        aria-label={label}
        value={options.findIndex(([other]) => other === value)}
        onChange={({ currentTarget }) => pick(currentTarget.selectedIndex)}
      >
        {options.map(([, text], place) => (
          <option key={text} value={place}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A few choices side by side, of which one holds. */
export function Tabs<T>({ label, options, value, onChange }: ChoiceProps<T>) {
  return (
    <fieldset class="tabs" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={String(option)} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** Choices of which at least one holds. */
export function Several<T>({ label, options, value, onChange }: ChoiceProps<T, T[]>) {
  const toggled = (option: T) => options.map(([one]) => one).filter((one) => value.includes(one) !== (one === option));
  return (
    <fieldset class="several">
      <legend>{label}</legend>
      {options.map(([option, text]) => (
        <Switch
          key={text}
          label={text}
          value={value.includes(option)}
          onChange={() => onChange(toggled(option).length > 0 ? toggled(option) : [...value])}
        />
      ))}
    </fieldset>
  );
}

export function Switch({ label, value, onChange }: Omit<ChoiceProps<boolean>, "options">) {
  return (
    <label class="switch">
      <input type="checkbox" checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {label}
    </label>
  );
}

export function NumberField({
  label,
  value,
  onChange,
  min = 1,
  max,
}: Omit<ChoiceProps<number>, "options"> & { min?: number; max: number }) {
  // The field holds its own text: a `value` attribute would replace what is being typed at every redraw.
  const field = useRef<HTMLInputElement>(null);
  const isTyping = useRef(false);
  useLayoutEffect(() => {
    if (field.current && !isTyping.current) field.current.valueAsNumber = value;
  }, [value]);
  const accept = (input: HTMLInputElement) => {
    isTyping.current = false;
    if (input.checkValidity()) return onChange(input.valueAsNumber);
    input.valueAsNumber = value;
    notify({
      text: `“${label}” takes a whole number from ${min} to ${count(max)}, so it stays ${value}.`,
      isError: true,
    });
  };
  return (
    <label class="field">
      <span>{label}</span>
      <input
        ref={field}
        type="number"
        required
        autocomplete="off"
        min={min}
        max={max}
        onInput={() => (isTyping.current = true)}
        onBlur={() => (isTyping.current = false)}
        onChange={({ currentTarget }) => accept(currentTarget)}
      />
    </label>
  );
}

interface FileButtonProps {
  children: ComponentChildren;
  onFiles(files: File[]): unknown;
  name: string;
  class?: string;
  accept?: string;
  multiple?: boolean;
  folder?: boolean;
}

export function FileButton({ children, onFiles, class: className, folder, ...attributes }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const take = (element: HTMLInputElement) => {
    const files = [...(element.files ?? [])];
    element.value = "";
    if (files.length > 0) onFiles(files);
  };
  return (
    <>
      <button type="button" class={className} onClick={() => input.current?.click()}>
        {children}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        autocomplete="off"
        {...attributes}
        {...(folder && { webkitdirectory: true })}
        onChange={({ currentTarget }) => take(currentTarget)}
      />
    </>
  );
}

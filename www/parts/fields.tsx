import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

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
  const accept = (input: HTMLInputElement) => input.reportValidity() && onChange(input.valueAsNumber);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        required
        min={min}
        max={max}
        value={value}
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
        {...attributes}
        {...(folder && { webkitdirectory: true })}
        onChange={({ currentTarget }) => take(currentTarget)}
      />
    </>
  );
}

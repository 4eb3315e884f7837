// Modal dialogs as promises. One that is cancelled rejects with an `AbortError`.
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Icon.tsx";

interface Request {
  title: string;
  body: ComponentChildren;
  /** The last is the main one, and the only one that needs the fields filled in. */
  choices: Record<string, string>;
  finish(choice: string, fields: FormData): void;
}

const open = signal<Request[]>([]);

export function ask(
  title: string,
  body: ComponentChildren,
  choices: Record<string, string>,
): Promise<[string, FormData]> {
  return new Promise((resolve, reject) => {
    const finish = (choice: string, fields: FormData) => {
      open.value = open.value.filter((other) => other !== request);
      if (choice) resolve([choice, fields]);
      else reject(new DOMException("Cancelled", "AbortError"));
    };
    const request = { title, body, choices, finish };
    open.value = [...open.value, request];
  });
}

export async function choose<Choice extends string>(
  title: string,
  body: ComponentChildren,
  choices: Record<Choice, string>,
) {
  return (await ask(title, body, choices))[0] as Choice;
}

interface NameFieldProps {
  label: string;
  initial: string;
  required?: boolean;
  suggestions?: string[];
}

/** A name of only spaces counts as none, so the dialog stays open and asks again. */
export function NameField({ label, initial, required = true, suggestions = [] }: NameFieldProps) {
  const list = useId();
  const check = (input: HTMLInputElement) =>
    input.setCustomValidity(required && !input.value.trim() ? "Type a name, and not only spaces." : "");
  return (
    <label class="field">
      {label}
      <input
        name="name"
        defaultValue={initial}
        required={required}
        maxLength={200}
        autocomplete="off"
        list={suggestions.length > 0 ? list : undefined}
        onInput={({ currentTarget }) => check(currentTarget)}
      />
      <datalist id={list}>
        {suggestions.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </label>
  );
}

export async function askText(
  title: string,
  label: string,
  action: string,
  initial = "",
  required = true,
  suggestions: string[] = [],
): Promise<string> {
  const field = <NameField label={label} initial={initial} required={required} suggestions={suggestions} />;
  return String((await ask(title, field, { ok: action }))[1].get("name")).trim();
}

export function inform(title: string, body: ComponentChildren): void {
  ask(title, body, {}).catch(() => {});
}

/** Closes the latest dialog with this title. */
export function closeDialog(title: string): void {
  [...document.querySelectorAll("dialog")].findLast((dialog) => dialog.dataset.title === title)?.close();
}

export function closeDialogs(): void {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function Dialog({ title, body, choices, finish }: Request) {
  const [dialog, form, heading] = [useRef<HTMLDialogElement>(null), useRef<HTMLFormElement>(null), useId()];
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLInputElement>("input[name]")?.select();
    dialog.current?.querySelector<HTMLElement>("input[name]")?.focus();
  }, []);
  const buttons = Object.entries(choices);
  const onClose = () => finish(dialog.current?.returnValue ?? "", new FormData(form.current ?? undefined));
  return (
    <dialog
      ref={dialog}
      class={buttons.length > 0 ? "" : "wide"}
      data-title={title}
      aria-labelledby={heading}
      onClose={onClose}
    >
      <form ref={form} method="dialog" autocomplete="off">
        <div class="heading">
          <h2 id={heading}>{title}</h2>
          <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
        </div>
        {body}
        {buttons.length > 0 && (
          <div class="row reversed">
            {/* Enter presses a form's first button. */}
            {buttons.toReversed().map(([value, label], place) => (
              <button
                key={value}
                type="submit"
                value={value}
                class={place === 0 ? "main" : ""}
                formNoValidate={place > 0}
              >
                {label}
              </button>
            ))}
          </div>
        )}
      </form>
    </dialog>
  );
}

export function Dialogs() {
  return (
    <>
      {open.value.map((request) => (
        <Dialog key={request} {...request} />
      ))}
    </>
  );
}

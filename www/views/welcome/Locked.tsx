import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../../parts/Icon.tsx";
import { useTask } from "../../parts/task.tsx";
import { PassphraseField } from "../../shell/keeping.tsx";
import { locked, reopen, show } from "../../shell/state.ts";

/** In place of every view, until a sealed collection has its passphrase. */
export function Locked({ name }: { name: string }) {
  const form = useRef<HTMLFormElement>(null);
  const task = useTask(async () => {
    const field = form.current?.querySelector("input");
    field?.select();
    const opened = await reopen(name, field?.value);
    if (locked.value === name) show(opened, name);
  });
  useLayoutEffect(() => form.current?.querySelector("input")?.focus(), []);
  const submit = (event: Event) => {
    event.preventDefault();
    task.run();
  };
  return (
    <div class="welcome">
      <form ref={form} class="locked" onSubmit={submit}>
        <Icon name="lock" />
        <h1>“{name}” is sealed</h1>
        <PassphraseField />
        <button type="submit" class="main" disabled={task.running}>
          Unlock
        </button>
        {task.error && (
          <p class="danger" role="alert">
            {task.error}
          </p>
        )}
      </form>
      <p class="muted">
        A forgotten passphrase cannot be recovered. Under Storage you can delete this collection, or restore a backup.
      </p>
    </div>
  );
}

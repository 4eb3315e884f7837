// What is going on: an import, background work, the last import's outcome, and notices.
import { useEffect } from "preact/hooks";
import { Table } from "../exhibits/Table.tsx";
import { inform } from "../parts/dialogs.tsx";
import { count, duration, plural } from "../parts/format.ts";
import { IconButton } from "../parts/Icon.tsx";
import { type Activity, activity, lastImport } from "./importing.tsx";
import { attempt, notice, status } from "./state.ts";

const NOTICE_MILLISECONDS = 20_000;

function Running({ progress: { stage, done, total }, since, cancel }: Activity) {
  const seconds = (performance.now() - since) / 1000;
  const rate = seconds > 0.2 && done > 0 ? done / seconds : undefined;
  return (
    <div class="status-line">
      <strong>{stage}</strong>
      <progress aria-label={stage} max={total || undefined} value={total ? done : undefined} />
      <span class="numbers">
        {total > 0 ? `${count(done)} of ${count(total)}` : done > 0 && `${count(done)} found`}
        {rate &&
          total > 0 &&
          ` · ${rate.toFixed(rate < 10 ? 1 : 0)} a second · ${duration((total - done) / rate)} left`}
      </span>
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

function Outcome() {
  if (!lastImport.value) return null;
  const { added, skipped, restored, stopped } = lastImport.value;
  const rows = skipped.map(({ path, reason }) => [path, reason]);
  const listSkipped = () =>
    inform("Skipped files", <Table title="Files and reasons" columns={["File", "Reason"]} rows={rows} />);
  return (
    <div class="status-line" role="status">
      <span>
        {restored.length > 0 ? `Restored “${restored.join("”, “")}”.` : `Added ${plural(added, "picture")}.`} {stopped}
      </span>
      {skipped.length > 0 && (
        <button type="button" onClick={listSkipped}>
          {count(skipped.length)} skipped: see why
        </button>
      )}
      <IconButton icon="close" label="Dismiss" onClick={() => (lastImport.value = undefined)} />
    </div>
  );
}

function Notice() {
  const shown = notice.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  useEffect(() => {
    const timer = shown && !shown.isError ? setTimeout(dismiss, NOTICE_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
  if (!shown) return null;
  const { text, isError, action } = shown;
  const act = () => {
    dismiss();
    void attempt(() => action?.run());
  };
  return (
    <div class={isError ? "status-line failed" : "status-line"} role={isError ? "alert" : "status"}>
      <span>{text}</span>
      {action && (
        <button type="button" onClick={act}>
          {action.label}
        </button>
      )}
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

function Indexing() {
  const { indexing, failure } = status.value ?? {};
  if (failure) return <div class="status-line failed">Indexing stopped: {failure}</div>;
  if (!indexing || activity.value) return null;
  return (
    <div class="status-line quiet">
      <span>Preparing the best match: {indexing.stage.toLowerCase()}</span>
      <progress aria-label="Background indexing" max={indexing.total} value={indexing.done} />
      <span class="numbers">
        {count(indexing.done)} of {count(indexing.total)}
      </span>
    </div>
  );
}

export function StatusBar() {
  return (
    <footer class="status-bar">
      <Notice />
      <Outcome />
      {activity.value && <Running {...activity.value} />}
      <Indexing />
    </footer>
  );
}

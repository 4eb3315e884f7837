// What is going on: notices, an import, and background work.
import { useMemo, useState } from "preact/hooks";
import type { Progress } from "../api/types.ts";
import { count, duration, plural } from "../parts/format.ts";
import { IconButton } from "../parts/Icon.tsx";
import { type Activity, activity } from "./activity.ts";
import { dismiss, type Notice, shownNotices } from "./notices.ts";
import { attempt, collection, status } from "./state.ts";

const NOTICES_AT_ONCE = 3;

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

function NoticeLine({ notice }: { notice: Notice }) {
  const { text, isError, action, details } = notice;
  const act = () => {
    dismiss(notice);
    void attempt(() => action?.run());
  };
  return (
    <div class={isError ? "status-line failed" : "status-line"} role={isError ? "alert" : "status"}>
      <span>{text}</span>
      {details && (
        <button type="button" onClick={details.open}>
          {details.label}
        </button>
      )}
      {action && (
        <button type="button" onClick={act}>
          {action.label}
        </button>
      )}
      <IconButton icon="close" label="Dismiss" onClick={() => dismiss(notice)} />
    </div>
  );
}

function Notices() {
  const notices = shownNotices();
  const [unfoldedAt, setUnfoldedAt] = useState<Notice>();
  const shown = unfoldedAt === notices[0] ? notices : notices.slice(0, NOTICES_AT_ONCE);
  return (
    <div class="notices">
      {shown.map((notice) => (
        <NoticeLine key={notice} notice={notice} />
      ))}
      {shown.length < notices.length && (
        <div class="status-line quiet">
          <button type="button" class="link" onClick={() => setUnfoldedAt(notices[0])}>
            Show {plural(notices.length - shown.length, "earlier message")}
          </button>
        </div>
      )}
    </div>
  );
}

/** The seconds left of `progress`, at its pace since this first saw its stage. */
function useSecondsLeft({ stage, done, total }: Progress): number | undefined {
  const start = useMemo(() => ({ time: performance.now(), done }), [stage, total]);
  const seconds = (performance.now() - start.time) / 1000;
  return seconds > 2 && done > start.done ? ((total - done) * seconds) / (done - start.done) : undefined;
}

function Indexing({ progress, isDeep }: { progress: Progress; isDeep: boolean }) {
  const left = useSecondsLeft(progress);
  return (
    <div class="status-line quiet">
      <span>
        {isDeep ? "Preparing the best match" : "Indexing"}: {progress.stage.toLowerCase()}
      </span>
      <progress aria-label="Background indexing" max={progress.total} value={progress.done} />
      <span class="numbers">
        {count(progress.done)} of {count(progress.total)}
        {left ? ` · ${duration(left)} left` : ""}
      </span>
      {isDeep && (
        <button type="button" class="small" onClick={() => attempt(() => collection.value?.pause())}>
          Pause
        </button>
      )}
    </div>
  );
}

function BackgroundWork() {
  const { indexing, failure, paused, quicklyIndexed = false } = status.value ?? {};
  if (failure) return <div class="status-line failed">Indexing stopped: {failure}</div>;
  if (activity.value) return null;
  if (!paused || !quicklyIndexed) return indexing ? <Indexing progress={indexing} isDeep={quicklyIndexed} /> : null;
  return (
    <div class="status-line quiet">
      <span>Preparing the best match is paused. The quick match answers for it.</span>
      <button type="button" class="small" onClick={() => attempt(() => collection.value?.resume())}>
        Resume
      </button>
    </div>
  );
}

export function StatusBar() {
  return (
    <footer class="status-bar">
      <Notices />
      {activity.value && <Running {...activity.value} />}
      <BackgroundWork />
    </footer>
  );
}

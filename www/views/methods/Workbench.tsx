// Writing a method's code, and running it.
import { useMemo } from "preact/hooks";
import type { Collection, JobOptions, Metric } from "../../api/types.ts";
import { notebookOf, parsed } from "../../exhibits/notes.ts";
import { choose } from "../../parts/dialogs.tsx";
import { optionsOf, Select } from "../../parts/fields.tsx";
import { METRICS, summaryOf } from "../../parts/own-methods.ts";
import { Runner, Working } from "../../parts/task.tsx";
import { attempt } from "../../shell/state.ts";
import { messageOf } from "../../workers/protocol.ts";
import { Editor } from "./Editor.tsx";
import { EXAMPLES } from "./examples.ts";
import { confirmReplacing } from "./vectors.tsx";

/** What is in the editor. It is kept with every key, and runs only when the user says so. */
export interface Draft {
  name: string;
  source: string;
  /** Used unless the code has a distance of its own. */
  distance: Metric;
  /** The method that it was last run as, or opened from. Running it again replaces that without asking. */
  of?: string;
}

interface Outcome {
  printed: string[];
  summary?: string;
  failure?: string;
}

export const DRAFT_NOTE = "draft";
const FIRST_DRAFT: Draft = { name: "Mean colour", source: EXAMPLES["Mean colour"], distance: "euclidean" };

/** A run goes on while the user looks elsewhere. */
const runners = new WeakMap<Collection, Runner<Outcome>>();

function draftOf(collection: Collection): Draft {
  const stored = parsed<Draft>(notebookOf(collection).texts.value?.[DRAFT_NOTE]);
  return typeof stored?.source === "string" && typeof stored.name === "string" ? stored : FIRST_DRAFT;
}

const changeDraft = (collection: Collection, change: Partial<Draft>) =>
  void notebookOf(collection).write(DRAFT_NOTE, JSON.stringify({ ...draftOf(collection), ...change }));

/** Puts other code in the editor. If that would lose code that no method has, the user is asked. */
export async function openDraft(collection: Collection, draft: Draft): Promise<void> {
  const kept = [...Object.values(EXAMPLES), ...collection.status.methods.map(({ source }) => source), ""];
  if (!kept.includes(draftOf(collection).source)) {
    await choose("Replace the code in the editor?", <p>It has changes that were never run to the end.</p>, {
      replace: "Replace it",
    });
  }
  changeDraft(collection, { of: undefined, ...draft });
}

async function run(
  collection: Collection,
  name: string,
  { source, distance }: Draft,
  job: JobOptions,
): Promise<Outcome> {
  const printed: string[] = [];
  try {
    const method = await collection.addMethod({
      name,
      source,
      distance,
      onPrint: (line) => printed.push(line),
      ...job,
    });
    changeDraft(collection, { of: name });
    return { printed, summary: `“${name}” is ready. ${summaryOf(method)}` };
  } catch (error) {
    return { printed, failure: messageOf(error) };
  }
}

export function Workbench({ collection }: { collection: Collection }) {
  const draft = draftOf(collection);
  const runner = runners.get(collection) ?? new Runner<Outcome>();
  runners.set(collection, runner);
  const { value, running, progress } = runner.state.value;
  const outcome = running ? undefined : value;
  const start = () =>
    attempt(async () => {
      const latest = draftOf(collection);
      const name = latest.name.trim();
      if (name !== latest.of) await confirmReplacing(collection, name);
      await runner.run((job) => run(collection, name, latest, job));
    });
  const faultyLine = useMemo(() => {
    const line = outcome?.failure?.match(/^Line (\d+)/)?.[1];
    return line ? { number: Number(line) } : undefined;
  }, [outcome]);
  const openExample = (name: keyof typeof EXAMPLES | "") =>
    name && attempt(() => openDraft(collection, { name, source: EXAMPLES[name], distance: "euclidean" }));
  return (
    <section class="stack" aria-label="Write a method">
      <div class="row">
        <Select
          label="Start from"
          options={
            [["", "An example…"], ...Object.keys(EXAMPLES).map((name) => [name, name])] as [
              keyof typeof EXAMPLES | "",
              string,
            ][]
          }
          value=""
          onChange={openExample}
        />
        <label class="field">
          <span>Name</span>
          <input
            value={draft.name}
            maxLength={60}
            autocomplete="off"
            onInput={({ currentTarget }) => changeDraft(collection, { name: currentTarget.value })}
          />
        </label>
        <Select
          label="Distance, if the code has none"
          options={optionsOf<string>(METRICS)}
          value={draft.distance}
          onChange={(distance) => changeDraft(collection, { distance: distance as Metric })}
        />
      </div>
      <Editor
        source={draft.source}
        faultyLine={faultyLine}
        onChange={(source) => changeDraft(collection, { source })}
        onRun={start}
      />
      <div class="row">
        <button type="button" class="main" disabled={running} onClick={start}>
          Run on every picture
        </button>
        <span class="note">
          Or <kbd>Ctrl</kbd> <kbd>Enter</kbd>. To leave the editor by keyboard: <kbd>Esc</kbd>, then <kbd>Tab</kbd>.
        </span>
      </div>
      <Working task={{ running, progress, run: start, cancel: () => runner.cancel() }} label="Running the code" />
      {outcome?.failure && (
        <p class="banner failed" role="alert">
          {outcome.failure}
        </p>
      )}
      {outcome?.summary && (
        <p class="banner" role="status">
          {outcome.summary}
        </p>
      )}
      {outcome && outcome.printed.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the text must scroll by keyboard
        <pre class="printed" tabIndex={0}>
          {outcome.printed.join("\n")}
        </pre>
      )}
    </section>
  );
}

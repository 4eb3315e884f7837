import { useState } from "preact/hooks";
import { lookalike } from "../../api/lookalike.ts";
import type { Collection } from "../../api/types.ts";
import { FileButton, type Options, Select, Switch } from "../../parts/fields.tsx";
import { plural } from "../../parts/format.ts";
import { calmRevision, useTask } from "../../parts/task.tsx";
import { attempt } from "../../shell/state.ts";
import { type ChosenBenchmark, describeBenchmark, optionsFor } from "./benchmark.ts";

interface BenchmarkProps {
  collection: Collection;
  chosen: ChosenBenchmark;
  onChange(chosen: ChosenBenchmark): void;
}

/** Every folder that holds pictures, at any depth, and every category. */
async function querySets(collection: Collection): Promise<Options<string>> {
  const folders = new Set<string>();
  for (const { path } of await collection.images()) {
    for (const { index } of path.matchAll(/\//g)) folders.add(path.slice(0, index));
  }
  const option = (set: object, label: string): [string, string] => [JSON.stringify(set), label];
  return [
    ...[...folders].map((folder) => option({ folder }, `Folder: ${folder}`)),
    ...(await collection.categories()).map(({ label }) => option({ category: label }, `Category: ${label}`)),
  ];
}

function Fields({ collection, chosen, onChange }: BenchmarkProps) {
  const { queries, truth, apart = false } = chosen;
  const sets = useTask(() => querySets(collection), [calmRevision.value]).value ?? [];
  const list = queries && "text" in queries ? queries : undefined;
  const take = (part: "queries" | "truth", [file]: File[]) =>
    attempt(async () => file && onChange({ ...chosen, [part]: { name: file.name, text: await lookalike.text(file) } }));
  const first: [string, string] = ["", truth ? "Those of the ground truth" : "Every labelled picture"];
  return (
    <div class="stack">
      <div class="row">
        <Select
          label="Queries"
          options={[first, ...(list ? [["list", `List: ${list.name}`] as [string, string]] : []), ...sets]}
          value={list ? "list" : (JSON.stringify(queries) ?? "")}
          onChange={(set) => set === "list" || onChange({ ...chosen, queries: set ? JSON.parse(set) : undefined })}
        />
        <FileButton name="queries" onFiles={(files) => take("queries", files)}>
          Load a list of paths
        </FileButton>
        {(queries || truth) && (
          <Switch
            label="Keep the queries out of each other’s results"
            value={apart}
            onChange={(isOn) => onChange({ ...chosen, apart: isOn })}
          />
        )}
      </div>
      <div class="row">
        <span>
          <span class="muted">Ground truth</span> {truth?.name ?? "The categories"}
        </span>
        <FileButton name="qrels" onFiles={(files) => take("truth", files)}>
          Load TREC qrels
        </FileButton>
        {truth && (
          <button type="button" onClick={() => onChange({ ...chosen, truth: undefined })}>
            Back to the categories
          </button>
        )}
      </div>
      <p class="note">
        A line of qrels is <code>query.jpg 0 picture.jpg 1</code>. A grade above 0 is relevant. A grade of −1 is junk,
        which counts neither way.
      </p>
    </div>
  );
}

function Check({ collection, chosen }: Omit<BenchmarkProps, "onChange">) {
  const { value, error } = useTask(() => collection.checkBenchmark(optionsFor(chosen)), [chosen, calmRevision.value]);
  if (error) {
    return (
      <p class="banner failed" role="alert">
        {error}
      </p>
    );
  }
  const unscored = value?.unscored.length
    ? ` Left out, with nothing relevant to find: ${value.unscored.length}, such as ${value.unscored[0]}.`
    : "";
  return value ? <p class="muted">{`${plural(value.queries, "query", "queries")} to score.${unscored}`}</p> : null;
}

export function BenchmarkChoice(props: BenchmarkProps) {
  const description = describeBenchmark(props.chosen).join("; ");
  const [isOpen, setOpen] = useState(Boolean(description));
  return (
    <>
      <details class="benchmark" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>Use a benchmark’s queries and ground truth{description && ` (${description})`}</summary>
        {isOpen && <Fields {...props} />}
      </details>
      {description && <Check {...props} />}
    </>
  );
}

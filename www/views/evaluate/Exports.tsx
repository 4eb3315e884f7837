// One run's descriptors, rankings and judgements, for Python.
import { useState } from "preact/hooks";
import type { Collection, JobOptions, Setup } from "../../api/types.ts";
import { download } from "../../parts/download.ts";
import { numberOptions, Select } from "../../parts/fields.tsx";
import { watched } from "../../shell/activity.ts";
import { attempt } from "../../shell/state.ts";
import { type ChosenBenchmark, optionsFor } from "./benchmark.ts";
import { nameOf } from "./exhibits.ts";

interface ExportsProps {
  collection: Collection;
  setup: Setup;
  benchmark: ChosenBenchmark;
}

export function Exports({ collection, setup, benchmark }: ExportsProps) {
  const [depth, setDepth] = useState<number>();
  const button = (label: string, title: string, extension: string, make: (job: JobOptions) => Promise<Blob>) => (
    <button
      type="button"
      onClick={() => attempt(async () => download(await watched("Exporting", make), title, extension))}
    >
      {label}
    </button>
  );
  const [name, options] = [nameOf(setup), optionsFor(benchmark)];
  return (
    <div class="row">
      <span class="muted">For Python</span>
      {button("Descriptors (NPZ)", name, "npz", (job) => collection.descriptors({ ...setup, ...job }))}
      {button("Judgements (qrels)", collection.status.name, "qrels", () =>
        collection.qrels({ ...options, categories: setup.categories }),
      )}
      {button("Rankings (TREC run)", name, "run", (job) =>
        collection.rankings({ ...setup, ...options, depth, ...job }),
      )}
      <Select
        label="Results a query"
        options={[[undefined, "All"], ...numberOptions([1000, 100])]}
        value={depth}
        onChange={setDepth}
      />
    </div>
  );
}

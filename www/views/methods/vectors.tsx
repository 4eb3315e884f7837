// Making a method of a file of vectors.
import type { Collection, Metric } from "../../api/types.ts";
import { ask, choose, NameField } from "../../parts/dialogs.tsx";
import { METRICS, summaryOf } from "../../parts/own-methods.ts";
import { watched } from "../../shell/activity.ts";
import { notify } from "../../shell/notices.ts";
import { go, route } from "../../shell/route.ts";

/** Elsewhere, a CSV file is more likely a sheet of labels. */
export const isVectorFile = ({ name }: File) =>
  /\.np[yz]$/i.test(name) || (route.value.view === "methods" && /\.(csv|tsv|txt)$/i.test(name));

/** Throws an `AbortError` unless the name is free, or the user lets its method go. */
export async function confirmReplacing(collection: Collection, name: string): Promise<void> {
  if (!collection.status.methods.some((method) => method.name === name)) return;
  await choose(`Replace “${name}”?`, <p>There is a method of this name already.</p>, { replace: "Replace it" });
}

export async function addVectors(collection: Collection, vectors: File): Promise<void> {
  const body = (
    <>
      <NameField label="Name" initial={vectors.name.replace(/\.\w+$/, "")} />
      <label class="field">
        Distance
        <select name="distance">
          {Object.entries(METRICS).map(([metric, label]) => (
            <option key={metric} value={metric}>
              {label}
            </option>
          ))}
        </select>
      </label>
    </>
  );
  const [, fields] = await ask("Add these vectors as a method", body, { add: "Add the method" });
  const [name, distance] = [String(fields.get("name")).trim(), fields.get("distance") as Metric];
  await confirmReplacing(collection, name);
  const method = await watched("Reading the vectors", (job) =>
    collection.addMethod({ name, vectors, distance, ...job }),
  );
  if (route.value.view !== "methods") go({ view: "methods" });
  notify({ text: `Added “${name}”. ${summaryOf(method)}` });
}

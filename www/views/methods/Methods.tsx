// The user's own methods: written in the page, or brought as vectors.
import { useState } from "preact/hooks";
import type { Collection, Method, OwnMethod } from "../../api/types.ts";
import { useNotes } from "../../exhibits/notes.ts";
import { ReportButton } from "../../exhibits/report.tsx";
import { choose as confirm } from "../../parts/dialogs.tsx";
import { download } from "../../parts/download.ts";
import { FileButton, Select } from "../../parts/fields.tsx";
import { plural } from "../../parts/format.ts";
import { summaryOf } from "../../parts/own-methods.ts";
import { calmRevision, useTask } from "../../parts/task.tsx";
import { watched } from "../../shell/activity.ts";
import { go, searchWith } from "../../shell/route.ts";
import { attempt, methodInfo, methods, ownMethods } from "../../shell/state.ts";
import { evaluationChoices } from "../evaluate/choices.ts";
import { choose } from "../search/choices.ts";
import { addVectors } from "./vectors.tsx";
import { openDraft, Workbench } from "./Workbench.tsx";
import "./methods.css";

const TOOLBOX = {
  "picture.width, .height": "Under 768 pixels.",
  "picture.pixel(x, y)": "[red, green, blue], from 0 to 255.",
  "picture.grey(x, y)": "Its brightness.",
  "picture.pixels()": "All pixels, in reading order.",
  "picture.data": "The same as RGBA bytes, and fastest.",
  "resize(picture, w, h)": "Another picture.",
  "kmeans(points, k)": "{ centroids, counts, clusters }",
  "lbg(picture, size)": "Its codevectors.",
  "console.log(…)": "Shown below the editor.",
};

function MethodRow({ collection, method }: { collection: Collection; method: OwnMethod }) {
  const { name, source, distance } = method;
  const lacking = useTask(() => collection.lackingInMethod(name), [method, calmRevision.value]).value ?? [];
  const actions = {
    async Search() {
      choose({ method: name, rerank: false });
      searchWith(...(await collection.browse()).filter((id) => !lacking.includes(id)).slice(0, 1));
    },
    Evaluate() {
      const { methods: ticked } = evaluationChoices.value;
      if (ticked && !ticked.includes(name))
        evaluationChoices.value = { ...evaluationChoices.value, methods: [...ticked, name] };
      go({ view: "evaluate" });
    },
    ...(source !== undefined && {
      Edit: () =>
        openDraft(collection, { name, source, distance: distance === "own" ? "euclidean" : distance, of: name }),
    }),
    async Delete() {
      await confirm(`Delete “${name}”?`, <p>Its vectors and its code are erased, with no undo.</p>, { ok: "Delete" });
      await collection.removeMethod(name);
    },
  };
  return (
    <li class="stack">
      <div>
        <strong>{name}</strong>
        <p class="note">{summaryOf(method)}</p>
      </div>
      {lacking.length > 0 && (
        <p class="banner warning">
          It lacks {plural(lacking.length, "picture")} that came later.{" "}
          {source === undefined ? "Add its vectors again." : "Edit it, and run it again."}
        </p>
      )}
      <div class="row">
        {Object.entries(actions).map(([label, action]) => (
          <button
            key={label}
            type="button"
            class="small"
            aria-label={`${label} ${name}`}
            onClick={() => attempt(action)}
          >
            {label}
          </button>
        ))}
      </div>
    </li>
  );
}

function Python({ collection }: { collection: Collection }) {
  const [chosen, setChosen] = useState<Method>("best");
  const method = methods.value.some((info) => info.method === chosen) ? chosen : "best";
  const save = async () =>
    download(
      await watched("Exporting", (job) => collection.descriptors({ method, ...job })),
      methodInfo(method).title,
      "npz",
    );
  return (
    <section class="exhibit">
      <h2>From and to Python</h2>
      <p class="note">
        Drop a CSV file with a path and numbers on each line, or an NPZ file with <code>paths</code> and{" "}
        <code>vectors</code>.
      </p>
      <FileButton name="vectors" onFiles={([file]) => file && attempt(() => addVectors(collection, file))}>
        Add vectors from a file
      </FileButton>
      <Select
        label="Descriptors of"
        options={methods.value.map((info) => [info.method, info.title])}
        value={method}
        onChange={setChosen}
      />
      <button type="button" onClick={() => attempt(save)}>
        Save them as NPZ
      </button>
    </section>
  );
}

export function Methods({ collection }: { collection: Collection }) {
  const notes = useNotes(collection);
  return (
    <div class="view">
      <div class="heading">
        <h1>Own methods</h1>
        <ReportButton collection={collection} />
      </div>
      <p class="explanation">
        <span>
          Write <code>describe(picture)</code> in JavaScript, to turn a picture into a list of numbers, and if you like{" "}
          <code>distance(a, b)</code> between two such lists. The code runs apart, with no way to your storage or the
          network.
        </span>
      </p>
      <div class="workshop">
        {notes ? <Workbench collection={collection} /> : <div />}
        <div class="stack">
          {ownMethods.value.length > 0 && (
            <section class="exhibit">
              <h2>In this collection</h2>
              <ul class="stack" aria-label="Own methods">
                {ownMethods.value.map((method) => (
                  <MethodRow key={method.name} collection={collection} method={method} />
                ))}
              </ul>
            </section>
          )}
          <section class="exhibit">
            <h2>What the code can call</h2>
            <dl class="toolbox">
              {Object.entries(TOOLBOX).map(([call, meaning]) => (
                <div key={call}>
                  <dt>
                    <code>{call}</code>
                  </dt>
                  <dd>{meaning}</dd>
                </div>
              ))}
            </dl>
          </section>
          <Python collection={collection} />
        </div>
      </div>
    </div>
  );
}

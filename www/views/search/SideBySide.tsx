// One query under several methods, a row for each, with right and wrong hits marked.
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Collection, Example, Hit, Method } from "../../api/types.ts";
import { Frame } from "../../exhibits/Frame.tsx";
import { numberOptions, Select, Several } from "../../parts/fields.tsx";
import { fileName } from "../../parts/format.ts";
import { Icon } from "../../parts/Icon.tsx";
import { AnyPicture, Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { go, route } from "../../shell/route.ts";
import { isBuiltInMethod, methodInfo, methods } from "../../shell/state.ts";
import { currentSearch } from "./answer.ts";
import { partsOf } from "./choices.ts";
import { nameOfExample } from "./results-sheet.ts";
import "./side-by-side.css";

interface SideBySideProps {
  collection: Collection;
  like: Example[];
  unlike: Example[];
}

/** Until the user chooses: `best`, the papers' two, and their own. */
const ticked = signal<Method[] | undefined>(undefined);
const FIRST_METHODS = ["best", "codebook", "psnr"];
const length = signal(8);

function MethodRow({
  collection,
  like,
  unlike,
  method,
  wanted,
}: SideBySideProps & { method: Method; wanted?: string }) {
  const { inputs } = currentSearch(like, unlike);
  const limit = length.value;
  const task = useTask(
    (job) => collection.searchInDetail(like, { method, unlike, limit: limit + like.length, provisional: true, ...job }),
    [...inputs, limit],
  );
  const hits = task.value?.hits.filter(({ id }) => !like.includes(id)).slice(0, limit) ?? [];
  const isRight = ({ label }: Hit) => label === wanted;
  const { title } = methodInfo(method);
  return (
    <section class="method-row" aria-label={title} aria-busy={task.running}>
      <div>
        <strong>{title}</strong>
        {task.value && wanted !== undefined && <p>{`${hits.filter(isRight).length} of ${hits.length} right`}</p>}
        {task.value?.provisional && <p class="muted">provisional</p>}
      </div>
      <Working task={task} label="Searching" />
      {task.value && (
        <ol style={{ "--hits": limit }}>
          {hits.map((hit) => {
            const verdict = wanted === undefined ? undefined : isRight(hit) ? "right" : "wrong";
            return (
              <li key={hit.id} class={verdict}>
                <button
                  type="button"
                  class="pick"
                  title={hit.path}
                  aria-label={`Search with ${fileName(hit.path)}${verdict ? `, ${verdict}` : ""}`}
                  onClick={() => go({ view: "search", like: [hit.id] })}
                >
                  <Thumbnail id={hit.id} />
                </button>
                {verdict && <Icon name={verdict === "right" ? "check" : "close"} />}
              </li>
            );
          })}
        </ol>
      )}
    </section>
  );
}

export function SideBySide(props: SideBySideProps) {
  const { collection, like } = props;
  const first = like[0] as Example;
  const { picture } = partsOf(first);
  const about = async () => ({
    name: await nameOfExample(collection, first),
    label: picture instanceof Blob ? undefined : (await collection.images([picture]))[0]?.label,
    labels: (await collection.categories()).map(({ label }) => label),
  });
  const { name = "", label, labels = [] } = useTask(about, [route.value, calmRevision.value]).value ?? {};
  const [told, setTold] = useState<string>();
  const wanted = label ?? told;
  const all = methods.value.map(({ method }) => method);
  const shown = all.filter(
    (method) => ticked.value?.includes(method) ?? (FIRST_METHODS.includes(method) || !isBuiltInMethod(method)),
  );
  return (
    <>
      <Several
        label="Methods"
        options={methods.value.map(({ method, title }) => [method, title])}
        value={shown}
        onChange={(next) => (ticked.value = next)}
      />
      <div class="row">
        <Select
          label="Hits of each"
          options={numberOptions([5, 8, 12, 20])}
          value={length.value}
          onChange={(next) => (length.value = next)}
        />
        {label === undefined && labels.length > 0 && (
          <Select
            label="The right category"
            options={[[undefined, "Not known"], ...labels.map((one): [string, string] => [one, one])]}
            value={told}
            onChange={setTold}
          />
        )}
      </div>
      <Frame title={`Side by side: ${fileName(name)}`}>
        <div class="side-by-side" style={{ "--rows": shown.length }}>
          <div class="asked">
            <AnyPicture picture={picture} alt="The query" />
            {wanted !== undefined && <p>Right is “{wanted}”.</p>}
          </div>
          <div class="method-rows">
            {shown.map((method) => (
              <MethodRow key={method} {...props} method={method} wanted={wanted} />
            ))}
          </div>
        </div>
        <p class="note">
          Each method has its default settings, and the query itself is left out. A tick is right, and a cross in a
          dashed frame is wrong.
        </p>
      </Frame>
    </>
  );
}

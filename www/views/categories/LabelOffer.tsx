import { useState } from "preact/hooks";
import type { Collection, Labelling } from "../../api/types.ts";
import { count, plural } from "../../parts/format.ts";
import { IconButton } from "../../parts/Icon.tsx";
import { calmRevision, useTask } from "../../parts/task.tsx";
import { attempt } from "../../shell/state.ts";

const PREVIEWED = 4;
const declined = new WeakSet<Collection>();

function describe(rule: Labelling): string {
  if (rule.from === "prefix") return `The text before “${rule.separator}” in the file names`;
  return rule.from === "number" ? `The number in the file names, divided by ${rule.group},` : "The folders";
}

/** For a flat set: offers labels from file names, with a preview. Otherwise a hint on what to do. */
export function LabelOffer({ collection, categories }: { collection: Collection; categories: number }) {
  const [isDeclined, setDeclined] = useState(declined.has(collection));
  const offer = useTask(async () => {
    const rule = categories <= 1 && !isDeclined ? await collection.suggestLabelling() : undefined;
    return rule && { rule, preview: await collection.categories(rule) };
  }, [categories <= 1, isDeclined, calmRevision.value]).value;
  if (!offer || categories > 1)
    return <p class="hint">Click a picture to see the ones like it, or drop or paste one from outside.</p>;
  const { rule, preview } = offer;
  const examples = preview.slice(0, PREVIEWED).map(({ label, count: size }) => `${label} (${count(size)})`);
  return (
    <div class="banner">
      <span>
        {describe(rule)} gives {plural(preview.length, "category", "categories")}: {examples.join(", ")}
        {preview.length > PREVIEWED && ", …"}
      </span>
      <button type="button" class="push" onClick={() => attempt(() => collection.configure({ labelling: rule }))}>
        Use these labels
      </button>
      <IconButton
        icon="close"
        label="No labels from names"
        onClick={() => setDeclined(Boolean(declined.add(collection)))}
      />
    </div>
  );
}

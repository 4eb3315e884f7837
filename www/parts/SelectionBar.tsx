// What can be done with selected pictures, wherever they were selected.
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Collection } from "../api/types.ts";
import { MOST_EXAMPLES, searchWith } from "../shell/route.ts";
import { attempt } from "../shell/state.ts";
import { giveLabel } from "../views/categories/labelling.ts";
import { askText, closeDialogs } from "./dialogs.tsx";
import { copyPaths, saveFiles } from "./exporting.tsx";
import { count, plural } from "./format.ts";
import { IconButton } from "./Icon.tsx";
import { removePictures } from "./removing.ts";
import type { Selection } from "./selection.ts";

const MOST_SUGGESTIONS = 200;

interface Props {
  collection: Collection;
  selection: Selection;
  /** The view's own actions. */
  children?: ComponentChildren;
}

export function SelectionBar({ collection, selection, children }: Props) {
  const { ids } = selection;
  const bar = useRef<HTMLElement>(null);
  if (ids.length === 0) return null;
  const clear = () => {
    // The bar is about to go, and would take the keyboard's place with it.
    bar.current?.parentElement
      ?.querySelector<HTMLElement>(".pick:not([tabindex='-1']), .tiles")
      ?.focus({ preventScroll: true });
    selection.set([]);
  };
  const label = async () => {
    const known = (await collection.categories()).slice(0, MOST_SUGGESTIONS).map(({ label }) => label);
    const title = `Label ${plural(ids.length, "picture")}`;
    await giveLabel(collection, ids, await askText(title, "Category (empty for none)", "Label", "", false, known));
  };
  const search = () => {
    closeDialogs();
    searchWith(...ids);
  };
  const actions = {
    "Save as ZIP": () => saveFiles(collection, ids),
    "Copy paths": () => copyPaths(collection, ids),
    Label: () => label().then(clear),
    "Back to the rule": () => giveLabel(collection, ids).then(clear),
    Remove: () => removePictures(collection, ids).then(clear),
  };
  return (
    <section ref={bar} class="banner selection" aria-label="Selection">
      <IconButton icon="close" label="Clear selection" onClick={clear} />
      <strong role="status">{count(ids.length)} selected</strong>
      <span class="row push">
        {children}
        {Object.entries(actions).map(([text, action]) => (
          <button key={text} type="button" onClick={() => attempt(action)}>
            {text}
          </button>
        ))}
        <button type="button" disabled={ids.length > MOST_EXAMPLES} onClick={search}>
          Search with these
        </button>
        {ids.length > MOST_EXAMPLES && <span class="muted">A search takes at most {MOST_EXAMPLES}.</span>}
      </span>
    </section>
  );
}

export function SelectAll({ selection, class: className }: { selection: Selection; class?: string }) {
  return (
    <button type="button" class={className} onClick={selection.selectAll}>
      Select all
    </button>
  );
}

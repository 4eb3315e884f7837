// Every change of labels that the page makes can be undone.
import type { Collection, Id, LabelChange } from "../../api/types.ts";
import { plural } from "../../parts/format.ts";
import { notify } from "../../shell/notices.ts";

/** Says what was labelled, and offers to undo it. */
export function announceLabels(collection: Collection, text: string, changes: LabelChange[]): void {
  const undo = { label: "Undo", run: () => collection.undoLabels(changes) };
  notify({ text, action: changes.length > 0 ? undo : undefined }, collection);
}

/** Gives pictures a label or, without one, takes them back to the rule. */
export async function giveLabel(collection: Collection, ids: Id[], label?: string): Promise<void> {
  const pictures = plural(ids.length, "picture");
  const labelled = label ? `Labelled ${pictures}.` : `Took the category from ${pictures}.`;
  const text = label === undefined ? `Took ${pictures} back to the rule.` : labelled;
  announceLabels(collection, text, await collection.label(ids, label));
}

// The overview's groups as the user has named them. A name is simply the label of most of a group's pictures.
import type { Id } from "../../api/types.ts";

export interface NamedGroup {
  /** Empty until it is named. */
  name: string;
  ids: Id[];
  /** Those of `ids` that the user labelled otherwise. */
  strays: Id[];
}

function commonest(labels: string[]): [label: string, count: number] {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts].reduce((best, next) => (next[1] > best[1] ? next : best), ["", 0]);
}

/** A picture that was given another group's name is shown in that group. `labels` are those that the user gave. */
export function namedGroups(groups: Id[][], labels: Map<Id, string>): NamedGroup[] {
  const named = groups.map((ids): NamedGroup => {
    const given = ids.map((id) => labels.get(id) ?? "");
    return { name: commonest(given)[0], ids: [], strays: [] };
  });
  const moves: [NamedGroup, Id][] = [];
  for (const [place, own] of named.entries()) {
    for (const id of groups[place] ?? []) {
      const label = labels.get(id) || own.name;
      const other = label === own.name ? undefined : named.find(({ name }) => name === label);
      if (other) moves.push([other, id]);
      else own.ids.push(id);
      if (!other && label !== own.name) own.strays.push(id);
    }
  }
  for (const [group, id] of moves) group.ids.push(id);
  return named;
}

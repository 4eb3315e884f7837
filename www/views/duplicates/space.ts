import type { DuplicateGroup, Id } from "../../api/types.ts";

/** The bytes of the pictures that are to go, and those of all but the first of each group. A picture counts once. */
export function spaceOf(groups: DuplicateGroup[]): { marked: number; most: number } {
  const sizes = new Map<Id, number>(
    groups.flatMap(({ ids, members }) => ids.map((id, at) => [id, members[at]?.size ?? 0])),
  );
  const total = (ids: Id[]) => [...new Set(ids)].reduce((sum, id) => sum + (sizes.get(id) ?? 0), 0);
  return {
    marked: total(groups.flatMap(({ discard }) => discard)),
    most: total(groups.flatMap(({ ids }) => ids.slice(1))),
  };
}

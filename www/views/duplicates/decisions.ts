// What the user can decide about a group. Each decision gives the way to undo it.
import type { Collection, DuplicateGroup, Id } from "../../api/types.ts";

export type Undo = () => Promise<void>;

/** What is kept is stored first, so that no moment has every picture marked to go. */
async function judge(collection: Collection, { ids, members }: DuplicateGroup, kept: Id[], going: Id[]): Promise<Undo> {
  await collection.judge(kept, "keep");
  await collection.judge(going, "discard");
  const judged = new Set([...kept, ...going]);
  return async () => {
    for (const verdict of ["keep", undefined, "discard"] as const) {
      await collection.judge(
        ids.filter((id, place) => judged.has(id) && members[place]?.verdict === verdict),
        verdict,
      );
    }
  };
}

export const keepOnly = (collection: Collection, group: DuplicateGroup, id: Id) =>
  judge(
    collection,
    group,
    [id],
    group.ids.filter((other) => other !== id),
  );

/** Discarding the last kept picture hands its place to the next best. */
export function toggle(collection: Collection, group: DuplicateGroup, id: Id): Promise<Undo> {
  const { ids, discard } = group;
  if (discard.includes(id)) return judge(collection, group, [id], []);
  const heirs = discard.length === ids.length - 1 ? ids.filter((other) => other !== id).slice(0, 1) : [];
  return judge(collection, group, heirs, [id]);
}

export async function dismiss(collection: Collection, { ids }: DuplicateGroup): Promise<Undo> {
  const number = await collection.notDuplicates(ids);
  return () => collection.undoDismissal(number);
}

import type { Collection, Id } from "../api/types.ts";
import { notify } from "../shell/notices.ts";
import { plural } from "./format.ts";

/** Removes pictures from the collection, and offers to undo that. */
export async function removePictures(collection: Collection, ids: Id[]): Promise<void> {
  await collection.remove(ids);
  const text = `Removed ${plural(ids.length, "picture")} from the collection. Your own files are untouched.`;
  notify({ text, action: { label: "Undo", run: () => collection.undoRemove(ids) } }, collection);
}

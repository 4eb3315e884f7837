// Adding the same folders again in one click, where the browser can remember a folder.
import type { Collection } from "../../api/types.ts";
import { choose } from "../../parts/dialogs.tsx";
import { useTask } from "../../parts/task.tsx";
import { activity } from "../../shell/activity.ts";
import { filesIn } from "../../shell/dropping.ts";
import { type Folder, foldersOf, forgetFolder } from "../../shell/folders.ts";
import { importPictures } from "../../shell/importing.tsx";
import { attempt, isBuiltIn } from "../../shell/state.ts";

const picker = window as { showDirectoryPicker?(): Promise<Folder> };

/** Whether the folder can be listed. One that was moved, or is on a card that is not plugged in, cannot. */
async function isThere(folder: Folder): Promise<boolean> {
  if ((await folder.requestPermission()) !== "granted") throw new Error(`Reading “${folder.name}” was not allowed.`);
  return folder
    .keys()
    .next()
    .then(
      () => true,
      () => false,
    );
}

async function lookAgain(collection: Collection, known: Folder[]): Promise<void> {
  const folders = known.length > 0 ? known : [(await picker.showDirectoryPicker?.()) as Folder];
  const [found, lost]: [Folder[], Folder[]] = [[], []];
  for (const folder of folders) ((await isThere(folder)) ? found : lost).push(folder);
  if (found.length > 0) await importPictures((job) => filesIn(found, job), Promise.resolve(found));
  for (const folder of lost) {
    const body = <p>It may have been moved, or its disk may not be plugged in. Its pictures stay in the collection.</p>;
    const choices = { forget: "Stop looking there", later: "Try again next time" };
    const choice = await choose(`“${folder.name}” cannot be found`, body, choices);
    if (choice === "forget") await forgetFolder(collection, folder);
  }
}

export function LookAgain({ collection }: { collection: Collection }) {
  const isBusy = activity.value !== undefined;
  const task = useTask(() => foldersOf(collection), [isBusy]);
  const { value: known = [] } = task;
  if (!picker.showDirectoryPicker || isBuiltIn(collection.status.name)) return null;
  const names = known.map(({ name }) => `“${name}”`).join(", ");
  return (
    <button
      type="button"
      title={names ? `See what has changed in ${names}` : "Choose the folder once, and see what has changed in it"}
      onClick={() => isBusy || attempt(() => lookAgain(collection, known).finally(task.run))}
    >
      Look again
    </button>
  );
}

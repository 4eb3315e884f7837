// Getting pictures' files, or their paths, out of the page.
import type { Collection, Folders, Id } from "../api/types.ts";
import { Table } from "../exhibits/Table.tsx";
import { watched } from "../shell/activity.ts";
import { notify } from "../shell/notices.ts";
import { ask, closeDialogs, inform } from "./dialogs.tsx";
import { download } from "./download.ts";
import { optionsOf } from "./fields.tsx";
import { bytes, count, plural } from "./format.ts";

const FOLDERS: Record<Folders, string> = {
  original: "In their folders",
  category: "One folder for each category",
  none: "All in one folder",
};

async function askFolders(collection: Collection, ids: Id[], initial: Folders): Promise<Folders> {
  const images = await collection.images(ids);
  const originals = images.filter((image) => image.hasOriginal);
  const reduced = images.length - originals.length;
  const body = (
    <>
      <fieldset class="stack" aria-label="Folders">
        {optionsOf(FOLDERS).map(([value, text]) => (
          <label key={value} class="switch">
            <input type="radio" name="folders" value={value} defaultChecked={value === initial} />
            {text}
          </label>
        ))}
      </fieldset>
      <p class="muted">
        {plural(originals.length, "original")}, {bytes(originals.reduce((sum, { size }) => sum + size, 0))}, with their
        names and dates. A name that clashes gets a number.
        {collection.status.sealed && " The ZIP is not sealed."}
      </p>
      {reduced > 0 && (
        <p class="banner warning">Of {plural(reduced, "picture")}, only a small working copy was kept.</p>
      )}
    </>
  );
  const [, fields] = await ask(`Save ${plural(ids.length, "picture")}`, body, { save: "Save the ZIP" });
  return fields.get("folders") as Folders;
}

export async function saveFiles(collection: Collection, ids: Id[], initial: Folders = "original"): Promise<void> {
  const folders = await askFolders(collection, ids, initial);
  // The progress, and what is lacking, show beneath any dialog.
  closeDialogs();
  const pack = watched("Packing", (job) => collection.exportInDetail(ids, { ...job, folders }));
  const { zip, workingCopies, unreadable } = await pack;
  download(zip, collection.status.name, "zip");
  const rows = [
    ...workingCopies.map((path) => [path, "A small working copy"]),
    ...unreadable.map((path) => [path, "Nothing, as it cannot be read"]),
  ];
  const open = () =>
    inform("Not the originals", <Table title="What the ZIP has" columns={["File", "Has"]} rows={rows} />);
  const details =
    rows.length > 0 ? { label: `${count(rows.length)} without the original: see which`, open } : undefined;
  notify({ text: `Saved ${plural(ids.length - unreadable.length, "picture")} in a ZIP.`, details }, collection);
}

export async function copyPaths(collection: Collection, ids: Id[]): Promise<void> {
  const paths = (await collection.images(ids)).map(({ path }) => path);
  await navigator.clipboard.writeText(paths.join("\n"));
  notify({ text: `Copied ${plural(paths.length, "path")}, one a line.` });
}

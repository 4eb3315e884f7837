// The dialog with the files to delete, and those that were left off.
import type { Collection } from "../../api/types.ts";
import { Table } from "../../exhibits/Table.tsx";
import { inform } from "../../parts/dialogs.tsx";
import { download } from "../../parts/download.ts";
import { plural } from "../../parts/format.ts";

export async function showList(collection: Collection): Promise<void> {
  const { paths, withheld } = await collection.deletionList();
  const doubtful = (await collection.images(withheld)).map(({ path }) => [path]);
  const save = () =>
    download(new Blob([paths.map((path) => `${path}\n`).join("")], { type: "text/plain" }), "files to delete", "txt");
  inform(
    `${plural(paths.length, "file")} can go`,
    <>
      <div class="row">
        <button type="button" class="main" disabled={paths.length === 0} onClick={save}>
          Save the list
        </button>
        <span class="muted">
          One path a line, as inside the folders that you added. Lookalike itself never touches your files.
        </span>
      </div>
      <Table title="Files to delete" pageSize={8} columns={["Path"]} rows={paths.map((path) => [path])} />
      {doubtful.length > 0 && (
        <Table
          title="Left off the list"
          note="Each of these may be a kept picture’s own file, or it or the picture kept in its place may not be on your disk: moved, changed, edited in place, pasted, or inside a ZIP. Check them by hand."
          pageSize={8}
          columns={["Path"]}
          rows={doubtful}
        />
      )}
    </>,
  );
}

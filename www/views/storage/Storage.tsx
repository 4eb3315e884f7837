// Collections, backups, and what is kept on this computer.

import { lookalike } from "../../api/lookalike.ts";
import type { CollectionInfo } from "../../api/types.ts";
import { ask, askText, choose, inform, NameField } from "../../parts/dialogs.tsx";
import { download } from "../../parts/download.ts";
import { FileButton } from "../../parts/fields.tsx";
import { bytes, plural } from "../../parts/format.ts";
import { calmRevision, useTask } from "../../parts/task.tsx";
import { watched } from "../../shell/activity.ts";
import { eraseFolders, renameWithFolders } from "../../shell/folders.ts";
import { restoreBackup } from "../../shell/importing.tsx";
import { askNewPassphrase, SAFARI_FORGETS, SHARED_STORAGE, seal, unlock } from "../../shell/keeping.tsx";
import { notify } from "../../shell/notices.ts";
import { forgetEverything } from "../../shell/preferences.ts";
import { go } from "../../shell/route.ts";
import {
  attempt,
  canStore,
  collections,
  freeName,
  isBuiltIn,
  isFromDisk,
  show,
  status,
  switchTo,
  trouble,
} from "../../shell/state.ts";
import { trySample } from "../welcome/Welcome.tsx";

function ownName(typed: string): string {
  const name = typed.trim();
  if (isBuiltIn(name)) throw new Error(`The name “${name}” is kept for the built-in pictures.`);
  return name;
}

export async function newCollection(): Promise<void> {
  const body = (
    <>
      <NameField label="Name" initial={freeName("Collection")} />
      <label class="switch">
        <input type="checkbox" name="temporary" />
        Only for this visit: never write it to disk
      </label>
      <label class="switch">
        <input type="checkbox" name="sealed" />
        Seal it with a passphrase
      </label>
    </>
  );
  const [, fields] = await ask("New collection", body, { create: "Create" });
  const name = ownName(String(fields.get("name")));
  if (freeName(name) !== name) throw new Error(`There is already a collection “${name}”`);
  const temporary = fields.has("temporary") || Boolean(trouble.value);
  const passphrase = fields.has("sealed") && !temporary ? await askNewPassphrase(name) : undefined;
  show(await lookalike.open(name, { temporary, passphrase }));
  go({ view: "pictures" });
}

async function eraseEverything(): Promise<void> {
  const warning = (
    <p>
      Every collection, with its pictures and labels, is erased from this browser. Your own files and backups are
      untouched.
    </p>
  );
  await choose("Erase everything?", warning, { erase: "Erase everything" });
  show(undefined);
  await lookalike.eraseEverything();
  forgetEverything();
  eraseFolders();
  // Thumbnails, queries and results also live in this page's memory.
  location.replace(location.pathname);
}

function CollectionRow({ name, temporary, sealed }: CollectionInfo) {
  const backUp = async () => {
    const source = await unlock(name);
    const warning = <p>Anyone who has the file can read its pictures and labels. Keep it somewhere private.</p>;
    if (sealed) await choose("A backup is not sealed", warning, { ok: "Back up" });
    download(await watched("Packing", (job) => source.backup(job)), `${name} backup`, "zip");
    const missing = source.status.unreadable;
    if (missing > 0)
      notify({
        text: `The backup lacks the files of ${plural(missing, "picture")} that cannot be read.`,
        isError: true,
      });
  };
  const rename = async () => {
    const newName = ownName(await askText(`Rename “${name}”`, "Name", "Rename", name));
    await renameWithFolders(name, newName, () => lookalike.rename(name, newName));
  };
  const remove = async () => {
    await choose(
      `Delete “${name}”?`,
      <p>Its pictures and labels are erased from this browser, with no undo. Your own files are untouched.</p>,
      { ok: "Delete" },
    );
    // While the dialog was open, another tab may have taken a temporary collection's name.
    const current = (await lookalike.collections()).find((other) => other.name === name);
    if (current && current.temporary !== temporary)
      throw new Error(`“${name}” is now another collection. Nothing was deleted.`);
    await lookalike.delete(name);
  };
  const actions = {
    Open: () => switchTo(name).then(() => go({ view: "pictures" })),
    "Back up": backUp,
    ...(!temporary && !sealed && !isBuiltIn(name) && { Seal: () => seal(name) }),
    Rename: rename,
    Delete: remove,
  };
  return (
    <li class="row">
      <strong>{name}</strong>
      {name === status.value?.name && <span class="muted">on show, {plural(status.value.count, "picture")}</span>}
      {temporary && <span class="badge">not kept</span>}
      {sealed && <span class="badge">sealed</span>}
      <span class="row push">
        {Object.entries(actions).map(([label, action]) => (
          <button key={label} type="button" aria-label={`${label} ${name}`} onClick={() => attempt(action)}>
            {label}
          </button>
        ))}
      </span>
    </li>
  );
}

function Usage() {
  const task = useTask(() => lookalike.storage(), [calmRevision.value, collections.value]);
  if (!task.value || !canStore.value) return <p>Nothing is written to disk.</p>;
  const { usage, quota, persisted } = task.value;
  const askToKeep = () => {
    lookalike.requestPersistence();
    setTimeout(task.run, 500);
  };
  return (
    <>
      {quota > 0 && <meter aria-label="Storage in use" max={quota} value={usage} />}
      <p>
        {usage > 0 && `${bytes(usage)} used${quota > 0 ? ` of the ${bytes(quota)} that this browser offers` : ""}. `}
        {persisted
          ? "The browser has promised to keep it."
          : "The browser may clear what is stored when the disk runs low, so keep a backup."}{" "}
        {!persisted && "storage" in navigator && (
          <button type="button" class="link" onClick={askToKeep}>
            Ask it to keep everything
          </button>
        )}
      </p>
      <p class="muted">{SAFARI_FORGETS}</p>
      {isFromDisk && <p class="muted">{SHARED_STORAGE} In Firefox, it is tied to where this file lies.</p>}
    </>
  );
}

export function Storage() {
  const showLicences = async () =>
    inform(
      "Licences",
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the text must scroll by keyboard
      <pre tabIndex={0}>{await lookalike.notices()}</pre>,
    );
  return (
    <div class="view narrow">
      <h1>Storage</h1>
      <section class="exhibit">
        <h2>Collections</h2>
        {collections.value.length === 0 && <p class="muted">There are none yet.</p>}
        <ul class="collections">
          {collections.value.map((info) => (
            <CollectionRow key={info.name} {...info} />
          ))}
        </ul>
        <div class="row">
          <button type="button" onClick={() => attempt(newCollection)}>
            New collection
          </button>
          <FileButton name="backup" onFiles={([file]) => file && attempt(() => restoreBackup(file))}>
            Restore a backup
          </FileButton>
          <button type="button" onClick={() => attempt(trySample)}>
            Open the sample
          </button>
        </div>
        <p class="note">
          A backup is one ordinary ZIP with the originals, labels, settings and choices. It is never sealed.
        </p>
      </section>
      <section class="exhibit">
        <h2>On this computer</h2>
        <Usage />
        <div class="row">
          <button type="button" class="danger" onClick={() => attempt(eraseEverything)}>
            Erase everything
          </button>
        </div>
      </section>
      <section class="exhibit">
        <h2>Lookalike {lookalike.version}</h2>
        <div class="row">
          {document.querySelector("link[rel=manifest]") && (
            <a class="button" href="./lookalike.html" download>
              Download as a single file
            </a>
          )}
          <button type="button" onClick={() => attempt(showLicences)}>
            Licences
          </button>
        </div>
      </section>
    </div>
  );
}

// The files in a drop, however deep its folders go.
import type { Addition, JobOptions } from "../api/types.ts";
import type { Folder as Handle } from "./folders.ts";
import { isFromDisk } from "./state.ts";

type Folder = { name: string; children(): AsyncIterable<Child> };
type Child = Folder | { name: string; open(): Promise<File> };
type ItemWithHandle = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle> };

const FILES_AT_ONCE = 64;

function fromEntry(entry: FileSystemEntry): Child {
  const { name } = entry;
  if (!entry.isDirectory)
    return { name, open: () => new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)) };
  async function* children() {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    // Each call gives only the next hundred or so.
    const next = () => new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    for (let entries = await next(); entries.length > 0; entries = await next()) yield* entries.map(fromEntry);
  }
  return { name, children };
}

function fromHandle(handle: FileSystemHandle): Child {
  const { name } = handle;
  if (handle.kind === "file") return { name, open: () => (handle as FileSystemFileHandle).getFile() };
  async function* children() {
    for await (const child of (handle as FileSystemDirectoryHandle).values()) yield fromHandle(child);
  }
  return { name, children };
}

async function walk(roots: Folder[], { signal, onProgress }: Required<JobOptions>): Promise<Addition[]> {
  const found: (Addition | Promise<Addition>)[] = [];
  // What cannot be opened is passed on as an empty file, so that it is listed among the skipped.
  const addition = (path: string, file = new File([], "")): Addition => ({ file, path });
  const folders = roots.map((folder): [string, Folder] => [folder.name, folder]);
  const list = async (parent: string, folder: Folder) => {
    for await (const child of folder.children()) {
      const path = `${parent}/${child.name}`;
      if ("children" in child) folders.push([path, child]);
      else
        found.push(
          child.open().then(
            (file) => addition(path, file),
            () => addition(path),
          ),
        );
      if (found.length % FILES_AT_ONCE > 0) continue;
      await found.at(-1);
      if (signal.aborted) return;
      onProgress({ stage: "Looking through the files", done: found.length, total: 0 });
    }
  };
  for (const [path, folder] of folders) {
    await list(path, folder).catch(() => found.push(addition(path)));
    signal.throwIfAborted();
  }
  return Promise.all(found);
}

export const filesIn = (handles: Handle[], job: Required<JobOptions>) => walk(handles.map(fromHandle) as Folder[], job);

/** On a page opened from disk, Chromium cannot list a folder's entries, but can list its handle. */
async function folderOf(
  entry: FileSystemEntry,
  asked: Promise<FileSystemHandle | undefined> | undefined,
): Promise<Folder> {
  if (!isFromDisk || !asked) return fromEntry(entry) as Folder;
  const handle = await asked;
  if (!handle) throw new Error(`The browser does not let “${entry.name}” be dropped. Use “Add a folder” instead.`);
  return fromHandle(handle) as Folder;
}

/** Must be called during the drop event: the browser empties `transfer` after it. */
export function takeDrop(transfer: DataTransfer) {
  const items: ItemWithHandle[] = [...transfer.items].filter(({ kind }) => kind === "file");
  const dropped = items.map((item) => ({ item, entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const roots = dropped.flatMap(({ item, entry }) =>
    entry?.isDirectory ? [{ entry, handle: item.getAsFileSystemHandle?.().catch(() => undefined) }] : [],
  );
  const files = dropped.flatMap(({ entry, file }) => (file && !entry?.isDirectory ? [file] : []));

  async function findAll(job: Required<JobOptions>): Promise<Addition[]> {
    const folders = await Promise.all(roots.map(({ entry, handle }) => folderOf(entry, handle)));
    return [...files, ...(await walk(folders, job))];
  }
  const handles = Promise.all(roots.map(({ handle }) => handle)).then((all) => all.filter(Boolean) as Handle[]);
  return { files, hasFolders: roots.length > 0, findAll, handles };
}

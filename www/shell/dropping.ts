// The files in a drop, however deep its folders go.
import type { Addition, JobOptions } from "../api/types.ts";

const FILES_AT_ONCE = 64;

const isFolder = (entry: FileSystemEntry): entry is FileSystemDirectoryEntry => entry.isDirectory;

/** A file that cannot be opened is passed on empty, so that it is listed among the skipped. */
async function open(entry: FileSystemFileEntry): Promise<Addition> {
  const file = await new Promise<File>((resolve) => entry.file(resolve, () => resolve(new File([], entry.name))));
  return { file, path: entry.fullPath.slice(1) };
}

/** Must be called during the drop event: the browser empties `transfer` after it. */
export function takeDrop(transfer: DataTransfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const dropped = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const folders = dropped.flatMap(({ entry }) => (entry && isFolder(entry) ? [entry] : []));
  const files = dropped.flatMap(({ entry, file }) => (file && !entry?.isDirectory ? [file] : []));

  async function findAll({ signal, onProgress }: Required<JobOptions>): Promise<Addition[]> {
    const found: Addition[] = [...files];
    for (const folder of folders) {
      const reader = folder.createReader();
      // Each call gives only the next hundred or so.
      const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let entries = await next(); entries.length > 0; entries = await next()) {
        folders.push(...entries.filter(isFolder));
        const plain = entries.filter((entry) => entry.isFile) as FileSystemFileEntry[];
        while (plain.length > 0) found.push(...(await Promise.all(plain.splice(0, FILES_AT_ONCE).map(open))));
        signal.throwIfAborted();
        onProgress({ stage: "Looking through the files", done: found.length, total: 0 });
      }
    }
    return found;
  }

  return { files, hasFolders: folders.length > 0, findAll };
}

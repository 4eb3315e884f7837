// The folders that each collection was filled from, where the browser can remember a folder.
//
// A folder's handle cannot be encrypted. So for a sealed or temporary collection it lasts only as long as the page.
import { createStore, del, get, set } from "idb-keyval";
import type { Collection, CollectionInfo } from "../api/types.ts";
import { listed, setListed } from "./preferences.ts";

export type Folder = FileSystemDirectoryHandle & { requestPermission(): Promise<PermissionState> };

const DATABASE = "lookalike-folders";
const store = createStore(DATABASE, "rows");
const inMemory = new WeakMap<Collection, Folder[]>();

const isOpenOnDisk = ({ sealed, temporary }: CollectionInfo) => !sealed && !temporary;

export async function foldersOf(collection: Collection): Promise<Folder[]> {
  const isStored = isOpenOnDisk(collection.status) && listed("folders").includes(collection.status.name);
  return (isStored ? await get(collection.status.name, store) : inMemory.get(collection)) ?? [];
}

async function setFolders(collection: Collection, folders: Folder[]): Promise<void> {
  const { name } = collection.status;
  inMemory.set(collection, folders);
  if (!isOpenOnDisk(collection.status)) return;
  setListed("folders", [...listed("folders"), name]);
  await set(name, folders, store);
}

async function without(folders: Folder[], unwanted: Folder[]): Promise<Folder[]> {
  const isInside = async (folder: Folder) =>
    (await Promise.all(unwanted.map((outer) => outer.resolve(folder)))).some(Boolean);
  const verdicts = await Promise.all(folders.map(isInside));
  return folders.filter((_, place) => !verdicts[place]);
}

/** A folder that lies inside another needs no look of its own. */
export async function rememberFolders(collection: Collection, added: Folder[]): Promise<void> {
  const known = await foldersOf(collection);
  const fresh = await without(added, known);
  if (fresh.length > 0) await setFolders(collection, [...(await without(known, fresh)), ...fresh]);
}

export const forgetFolder = async (collection: Collection, folder: Folder) =>
  setFolders(collection, await without(await foldersOf(collection), [folder]));

/** Runs `rename`, and takes the collection's folders along. */
export async function renameWithFolders(name: string, newName: string, rename: () => Promise<void>): Promise<void> {
  const folders = listed("folders").includes(name) ? await get(name, store) : undefined;
  await rename();
  if (!folders) return;
  setListed("folders", [...listed("folders"), newName]);
  await set(newName, folders, store);
}

/** Drops the folders of collections that have been deleted or sealed. */
export async function forgetFoldersOfAllBut(collections: CollectionInfo[]): Promise<void> {
  const stays = (name: string) => collections.some((other) => other.name === name && isOpenOnDisk(other));
  const names = listed("folders");
  setListed("folders", names.filter(stays));
  await Promise.all(names.filter((name) => !stays(name)).map((name) => del(name, store)));
}

/** The database goes once the page has let go of it. */
export const eraseFolders = () => void indexedDB.deleteDatabase(DATABASE);

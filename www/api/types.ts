// The scripting API, `window.lookalike`. The views use nothing else. docs/api.md has examples.
import type * as core from "../generated/lookalike.js";
import type { Status } from "../workers/protocol.ts";
import type { JobOptions } from "./calls.ts";
import type { Courses } from "./course.ts";
import type { Duplicates } from "./duplicates.ts";
import type { Evaluating } from "./evaluation.ts";
import type { Explaining } from "./explaining.ts";
import type { Labels } from "./labels.ts";
import type { OwnMethods } from "./own-methods.ts";
import type { Method, Searching } from "./searching.ts";
import type { Studies } from "./studies.ts";

export type {
  Access,
  AddResult,
  Cell,
  Changes,
  ClusterReport,
  CollectionInfo,
  Distance,
  ErrorName,
  Filter,
  Folders,
  Id,
  ImageInfo,
  Month,
  Progress,
  Settings,
  Sorting,
  UnreadablePicture,
  Variant,
  Whereabouts,
} from "../generated/lookalike.js";
export type { CourseOptions } from "./course.ts";
export type * from "./duplicates.ts";
export type * from "./evaluation.ts";
export type * from "./explaining.ts";
export type * from "./labels.ts";
export type * from "./own-methods.ts";
export type * from "./searching.ts";
export type * from "./studies.ts";
export type { JobOptions, Status };

export type MethodInfo = Omit<core.MethodInfo, "method"> & { method: Method };

export interface StorageInfo {
  /** False if the browser refuses storage. Every collection is then temporary. */
  available: boolean;
  usage: number;
  /** 0 where the browser tells none, or makes one up. */
  quota: number;
  /** Whether the browser has promised not to evict the data. */
  persisted: boolean;
}

/** A file, or a file with the path that it should have. One that is `unfiled` is on no disk, as a pasted picture. */
export type Addition = File | { file: File; path: string; unfiled?: boolean };

export interface AddOptions extends JobOptions {
  /** `false` keeps only the working copies of large pictures, which give the same results. Default `true`. */
  originals?: boolean;
  /** These are only some of their folders' files, so those that are left out are not gone. Default `false`. */
  partial?: boolean;
  /** What the files are that would otherwise be passed over, and listed in `changes.unsure`. */
  unsure?: core.Whereabouts;
}

export interface ExportOptions extends JobOptions {
  /** Default `original`. */
  folders?: core.Folders;
}

export interface Timeline {
  ids: Uint32Array;
  /** How many of `ids`, in turn, are of each month. Empty unless they are sorted by date. */
  months: core.Month[];
}

export interface SettingsChange extends Partial<Omit<core.Settings, "base">> {
  base?: core.Id | Blob | "default";
}

export interface MapLayout {
  ids: Uint32Array;
  /** x and y of each picture, from 0 to 1. */
  positions: Float32Array;
}

export interface Collection
  extends Searching,
    Explaining,
    Labels,
    Studies,
    Evaluating,
    OwnMethods,
    Courses,
    Duplicates {
  /** The latest state. */
  readonly status: Status;
  /** Calls `listener` after every change, in this tab or another. Gives the function that ends that. */
  subscribe(listener: (status: Status) => void): () => void;

  /**
   * Resolves once the files are stored and `psnr` and `codebook` can find them. If it is cancelled or storage fills up,
   * what was stored stays, and the error has the `AddResult` so far as its `result`.
   */
  add(files: Iterable<Addition>, options?: AddOptions): Promise<core.AddResult>;
  /** Resolves when no background work is left or, if `deep` is false, only the deep pass. */
  indexed(options?: { deep?: boolean }): Promise<void>;
  /** Pauses the deep pass in this tab, until `resume` or a reload. */
  pause(): Promise<void>;
  resume(): Promise<void>;
  /** All pictures by path, or those of `ids` that exist. */
  images(ids?: Iterable<core.Id>): Promise<core.ImageInfo[]>;
  /** The ids of the pictures that pass `filter`, by path unless it says otherwise. */
  browse(filter?: core.Filter): Promise<Uint32Array>;
  /** The same, with their months. */
  timeline(filter?: core.Filter): Promise<Timeline>;
  thumbnail(id: core.Id): Promise<Blob>;
  /** Several thumbnails as `data:` URLs, far sooner than one by one. One that is gone or unreadable is `undefined`. */
  thumbnailUrls(ids: Iterable<core.Id>): Promise<(string | undefined)[]>;
  /** Rejects if only the working copy was kept. */
  original(id: core.Id): Promise<Blob>;
  /** The picture in a format that any browser shows. One that is converted gets at most `longest`, by default 4,096. */
  view(id: core.Id, options?: JobOptions & { longest?: number }): Promise<Blob>;
  /** A ZIP of the originals, with their names and dates. A clashing name gets a number. */
  export(ids: Iterable<core.Id>, options?: ExportOptions): Promise<Blob>;
  /** The same, with the paths of the pictures whose originals it lacks. */
  exportInDetail(
    ids: Iterable<core.Id>,
    options?: ExportOptions,
  ): Promise<{ zip: Blob } & Omit<core.Export<Blob>, "pieces">>;
  remove(ids: Iterable<core.Id>): Promise<void>;
  /** Works for a minute after `remove`. */
  undoRemove(ids: Iterable<core.Id>): Promise<void>;

  configure(change: SettingsChange): Promise<void>;
  baseImage(): Promise<Blob>;
  /** Equal for collections of the same paths, bytes and labels. */
  fingerprint(): Promise<string>;

  clusters(options?: JobOptions): Promise<core.ClusterReport>;
  /** K-means groups on the descriptors of `best`, or of `quick` during the deep pass. Largest first, each starting with its most typical picture. */
  groups(options?: JobOptions & { k?: number }): Promise<core.Id[][]>;
  /** By `best`, or by the name of one of the user's own methods. */
  map(options?: JobOptions & { method?: string }): Promise<MapLayout>;

  /** Keeps where the page is, sealed if the collection is. The latest 100 stay, and backups have none. */
  keepVisit(key: string, text: string): Promise<void>;
  /** Each visit's key and text, the latest last. */
  visits(): Promise<[string, string][]>;

  /** Leaves out what `unreadable` then lists. A backup is never sealed. */
  backup(options?: JobOptions): Promise<Blob>;
  /** The pictures whose stored bytes cannot be read. Adding their files again repairs them. */
  unreadable(): Promise<core.UnreadablePicture[]>;
  /** Encrypts a collection that is stored in the open. Other tabs must then open it with the passphrase. */
  seal(passphrase: string, options?: JobOptions): Promise<void>;
  /** Ends this tab's use of it, and forgets its key. A temporary collection is gone. */
  close(): Promise<void>;
}

export interface Lookalike {
  readonly version: string;
  /**
   * Creates the collection if it is missing, unless `create` is false. A temporary one is never written to disk. With a
   * passphrase a new one is sealed, and a sealed one opens only with its passphrase.
   */
  open(name: string, options?: core.Access & { create?: boolean }): Promise<Collection>;
  /** Whole or not at all, into a collection that is missing or empty. Without a name, into a new one called as in the backup. */
  restore(backup: Blob, name?: string, options?: JobOptions & core.Access): Promise<Collection>;
  /** In a course file: the name of its collection, once that is ready. It differs from the lecturer's if that was taken. */
  course(options?: Pick<JobOptions, "onProgress">): Promise<string | undefined>;
  isBackup(file: Blob): Promise<boolean>;
  collections(): Promise<core.CollectionInfo[]>;
  /** Calls `listener` when collections come, go or are renamed. Gives the function that ends that. */
  subscribe(listener: () => void): () => void;
  rename(name: string, newName: string): Promise<void>;
  delete(name: string): Promise<void>;
  eraseEverything(): Promise<void>;
  storage(): Promise<StorageInfo>;
  /** Asks the browser not to evict the data, without waiting for its answer. The browser may prompt. */
  requestPersistence(): void;

  methods(): Promise<core.MethodInfo[]>;
  /** The built-in sample, ready for `add`. */
  sample(options?: JobOptions): Promise<File[]>;
  /** Full decode. At their own size if the sizes agree, else both at 512x512. */
  psnr(a: Blob, b: Blob): Promise<core.Psnr>;
  codebook(image: Blob, options?: { size?: number }): Promise<number[][]>;
  /** K-means from the given centroids until no point moves. Both arrays hold vectors of `dimensions` values. */
  kmeans(points: Float32Array, dimensions: number, centroids: Float32Array): Promise<core.Clustering>;
  /** Any picture that can be imported, as a JPEG whose longer side is at most `longest`, by default 4,096. */
  view(image: Blob, options?: { longest?: number }): Promise<Blob>;
  /** A text file, in whatever encoding it was saved. */
  text(file: Blob): Promise<string>;
  /** CSV that opens right in a spreadsheet. */
  csv(rows: core.Cell[][]): Promise<Blob>;
  /** The licence, and those of the third-party parts. */
  notices(): Promise<string>;
}

declare global {
  interface Window {
    lookalike: Lookalike;
  }
}

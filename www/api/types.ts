// The scripting API, `window.lookalike`. The views use nothing else. docs/api.md has examples.
import type * as core from "../generated/lookalike.js";

export type {
  CategoryInfo,
  Cell,
  ClusterReport,
  ClusterRun,
  Comparison,
  DeletionList,
  Distance,
  DuplicateGroup,
  DuplicateKind,
  Filter,
  Hit,
  Id,
  ImageInfo,
  KMeansLesson,
  Labelling,
  LbgLesson,
  Method,
  MethodInfo,
  Protocol,
  Settings,
  UnmatchedRow,
  Variant,
} from "../generated/lookalike.js";

export interface Progress {
  /** What is going on, in words for the user. */
  stage: string;
  done: number;
  total: number;
}

/** Every long call takes these. A cancelled call rejects with an `AbortError`. */
export interface JobOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface CollectionInfo {
  name: string;
  /** Held in memory only, and gone when the page closes. */
  temporary: boolean;
}

export interface Status extends CollectionInfo {
  count: number;
  settings: core.Settings;
  /** Rises with every change to the pictures, their labels or the settings. */
  revision: number;
  /** Whether no background work is left. */
  indexed: boolean;
  indexing?: Progress;
  /** Why the background work stopped, if it failed. */
  failure?: string;
  /** Why the collection can no longer be used, if so. */
  closed?: string;
}

export interface StorageInfo {
  /** False if the browser refuses storage. Every collection is then temporary. */
  available: boolean;
  usage: number;
  quota: number;
  /** Whether the browser has promised not to evict the data. */
  persisted: boolean;
}

/** A file, or a file with the path that it should have. One that is `unfiled` is on no disk, as a pasted picture. */
export type Addition = File | { file: File; path: string; unfiled?: boolean };

export interface AddOptions extends JobOptions {
  /** `false` keeps only the working copies of large pictures, which give the same results. Default `true`. */
  originals?: boolean;
}

export interface AddResult {
  added: number;
  skipped: { path: string; reason: string }[];
  /** The collections that backups among the files were restored into. */
  restored: string[];
}

/** Left, top, width and height, in fractions of the picture's sides. */
export type Region = [number, number, number, number];
/** A stored picture, one from outside, or a part of either. */
export type Example = core.Id | Blob | { picture: core.Id | Blob; region: Region };

export interface SearchOptions extends JobOptions {
  /** Default `best`. */
  method?: core.Method;
  /** For `codebook`. Default `euclidean`. */
  distance?: core.Distance;
  /** Default 20. The collection's size ranks all of it. */
  limit?: number;
  /** For `psnr`: search only this many nearest clusters. */
  probes?: number;
  /** With `probes`: also measure what was lost against the exhaustive search. */
  recall?: boolean;
  /** For `psnr` and `codebook`: compare in full with every record. The results are the same. */
  exhaustive?: boolean;
  /** For `best` and `vocabulary`: `false` ranks by plain cosine. */
  rerank?: boolean;
  /** Examples of what is not wanted. */
  unlike?: Example[];
  /** Search only this category. */
  category?: string;
  /** Answer now with the best that is ready, instead of waiting for background work. */
  provisional?: boolean;
}

interface Answer {
  /** The method that answered. It differs from the one asked for only in a provisional answer. */
  method: core.Method;
  /** Whether the answer may change once background work ends. */
  provisional: boolean;
}

export interface SearchResult extends Answer, core.Found {
  /** The number of pictures in the collection. */
  total: number;
  /** The time of the comparison itself. */
  milliseconds: number;
  /** The percentage of the exhaustive search's results that were found. */
  recall?: number;
}

export interface CategoryResult extends Answer {
  /** Nearest first. */
  categories: core.CategoryScore[];
  /** The pictures of the nearest category. */
  ids: core.Id[];
}

export interface SettingsChange extends Partial<Omit<core.Settings, "base">> {
  base?: core.Id | Blob | "default";
}

/** Lists of values to try. Each method is run with every combination of those that it takes. */
export interface EvaluationOptions extends JobOptions {
  /** Default all. */
  methods?: core.Method[];
  distances?: core.Distance[];
  codebookSizes?: number[];
  /** Numbers of clusters, used with `probes`. */
  k?: number[];
  /** `undefined` stands for the exact search. */
  probes?: (number | undefined)[];
  rerank?: boolean[];
  /** Use only the first so many categories. `undefined` stands for the whole collection. */
  categories?: (number | undefined)[];
}

/** One combination. */
export interface Setup {
  method: core.Method;
  categories?: number;
  distance?: core.Distance;
  codebookSize?: number;
  k?: number;
  probes?: number;
  rerank?: boolean;
}

export interface Evaluation extends core.Scores {
  setup: Setup;
}

export interface ClusterExperiment {
  seed: number;
  records: number;
  /** The paper's "image query". */
  exhaustive: core.ClusterRun;
  /** The paper's "image query with cluster", at k = 2, 4 and 8. */
  clustered: (core.ClusterRun & { k: number })[];
  /** The exact search with a lower bound. */
  bounded: core.ClusterRun;
}

export interface CodebookExperiment extends core.Grid {
  seed: number;
  draws: number;
  variant: core.Variant;
  codebookSize: number;
  /** Tables I to III. */
  crossover: { distance: core.Distance; categories: number; crossover: number }[];
  /** Tables IV to VI, under both protocols. */
  relevance: core.Relevance[];
}

export interface MapLayout {
  ids: Uint32Array;
  /** x and y of each picture, from 0 to 1. */
  positions: Float32Array;
}

export interface Collection {
  /** The latest state. */
  readonly status: Status;
  /** Calls `listener` after every change, in this tab or another. Gives the function that ends that. */
  subscribe(listener: (status: Status) => void): () => void;

  /**
   * Resolves once the files are stored and `psnr` and `codebook` can find them. If it is cancelled or storage fills up,
   * what was stored stays, and the error has the `AddResult` so far as its `result`.
   */
  add(files: Iterable<Addition>, options?: AddOptions): Promise<AddResult>;
  /** Resolves when no background work is left. */
  indexed(): Promise<void>;
  /** All pictures by path, or those of `ids` that exist. */
  images(ids?: Iterable<core.Id>): Promise<core.ImageInfo[]>;
  /** The ids of the pictures that pass `filter`, by path. */
  browse(filter?: core.Filter): Promise<Uint32Array>;
  thumbnail(id: core.Id): Promise<Blob>;
  /** Rejects if only the working copy was kept. */
  original(id: core.Id): Promise<Blob>;
  /** The picture in a format that any browser shows. */
  view(id: core.Id): Promise<Blob>;
  remove(ids: Iterable<core.Id>): Promise<void>;
  /** Works for a minute after `remove`. */
  undoRemove(ids: Iterable<core.Id>): Promise<void>;

  /** The categories as they are or, as a preview, as `rule` would make them. */
  categories(rule?: core.Labelling): Promise<core.CategoryInfo[]>;
  /** The rule from file names that fits best, if any. */
  suggestLabelling(): Promise<core.Labelling | undefined>;
  /** An empty label means no category. Without a label, the collection's rule applies again. */
  label(ids: Iterable<core.Id>, label?: string): Promise<void>;
  exportLabels(): Promise<Blob>;
  importLabels(csv: Blob): Promise<{ labelled: number; unmatched: core.UnmatchedRow[] }>;
  configure(change: SettingsChange): Promise<void>;
  baseImage(): Promise<Blob>;
  /** Equal for collections of the same paths, bytes and labels. */
  fingerprint(): Promise<string>;

  /** Nearest first; a stored query is its own first hit. `score` is in the method's own unit. */
  search(query: Example | Example[], options?: SearchOptions): Promise<core.Hit[]>;
  /** The same search, with how it went. */
  searchInDetail(query: Example | Example[], options?: SearchOptions): Promise<SearchResult>;
  searchCategories(query: Example | Example[], options?: SearchOptions): Promise<CategoryResult>;
  clusters(options?: JobOptions): Promise<core.ClusterReport>;
  /** K-means groups on the descriptors of `best`, largest first, each starting with its most typical picture. */
  groups(options?: JobOptions & { k?: number }): Promise<core.Id[][]>;
  map(options?: JobOptions): Promise<MapLayout>;

  /** K-means on the PSNR plane, from the paper's initial centroids or, given a seed, from random ones. */
  kmeansLesson(options?: JobOptions & { k?: number; seed?: number }): Promise<core.KMeansLesson>;
  lbgLesson(
    picture: core.Id | Blob,
    options?: JobOptions & { size?: number; lloyd?: boolean },
  ): Promise<core.LbgLesson>;
  explain(query: core.Id | Blob, hit: core.Id | Blob, options?: JobOptions): Promise<core.Comparison>;
  evaluate(options?: EvaluationOptions): Promise<Evaluation[]>;
  /** The first paper's Tables II to IV. */
  clusterExperiment(options?: JobOptions & { seed?: number }): Promise<ClusterExperiment>;
  /** The second paper's Tables I to VI. */
  codebookExperiment(
    options?: JobOptions & { seed?: number; draws?: number; variant?: core.Variant },
  ): Promise<CodebookExperiment>;

  duplicates(options?: JobOptions): Promise<core.DuplicateGroup[]>;
  /** Overrides the suggestion for these pictures or, without a verdict, goes back to it. */
  judge(ids: Iterable<core.Id>, verdict?: core.Verdict): Promise<void>;
  /** Remembers that these pictures are not duplicates of each other. */
  notDuplicates(ids: Iterable<core.Id>): Promise<void>;
  /** Forgets every "not a duplicate" of these pictures. */
  reconsider(ids: Iterable<core.Id>): Promise<void>;
  /** The paths of the discarded duplicates, less any that may be a kept picture's own file. */
  deletionList(options?: JobOptions): Promise<core.DeletionList>;

  backup(options?: JobOptions): Promise<Blob>;
}

export interface Lookalike {
  readonly version: string;
  /** Creates the collection if it is missing, unless `create` is false. A temporary one is never written to disk. */
  open(name: string, options?: { temporary?: boolean; create?: boolean }): Promise<Collection>;
  /** Into a collection that is missing or empty. Without a name, into a new one called as in the backup. */
  restore(backup: Blob, name?: string, options?: JobOptions & { temporary?: boolean }): Promise<Collection>;
  collections(): Promise<CollectionInfo[]>;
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

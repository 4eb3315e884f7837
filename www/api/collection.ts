// A collection as scripts see it. Every member is a call to the engine.
import type { CollectionServices, Opened } from "../engine/engine.ts";
import type { PickedFile } from "../engine/importing.ts";
import { namedError } from "../workers/protocol.ts";
import type { Connection } from "./connection.ts";
import type { Addition, Collection, Example, ImageInfo, JobOptions, Lookalike, Status } from "./types.ts";

type Name = keyof CollectionServices;
type Arguments<N extends Name> = Parameters<CollectionServices[N]> extends [unknown, unknown, ...infer Own] ? Own : [];
type Result<N extends Name> = Promise<Awaited<ReturnType<CollectionServices[N]>>>;

export interface Client {
  collection: Collection;
  update(status: Status): void;
}

export function pathOf(addition: Addition): string {
  return addition instanceof Blob ? addition.webkitRelativePath || addition.name || "picture" : addition.path;
}

function* picked(additions: Addition[]): Generator<PickedFile> {
  for (const addition of additions) {
    const blob = addition instanceof Blob ? addition : addition?.file;
    if (!(blob instanceof Blob)) throw new TypeError("Only files can be added");
    yield { blob, path: pathOf(addition), unfiled: "unfiled" in addition && addition.unfiled };
  }
}

/** What of some options can cross to the engine. */
const plain = <T extends JobOptions>({ signal, onProgress, ...rest }: T) => rest;
const listOf = (query: Example | Example[]) => (Array.isArray(query) ? query : [query]);

export function connectCollection(connection: Connection, opened: Opened, csv: Lookalike["csv"]): Client {
  let { status } = opened;
  const listeners = new Set<(status: Status) => void>();
  const job = <N extends Name>(name: N, options: JobOptions, ...args: Arguments<N>) =>
    connection.call(opened.handle, name, args, options) as Result<N>;
  const call = <N extends Name>(name: N, ...args: Arguments<N>) => job(name, {}, ...args);

  const collection: Collection = {
    get status() {
      return status;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },

    async add(files, options = {}) {
      const args: Arguments<"add"> = [[], options.originals ?? true];
      const answer = connection.call(opened.handle, "add", args, options, picked([...files])) as Result<"add">;
      const { stopped, ...result } = await answer;
      if (stopped) throw Object.assign(namedError(stopped.name, stopped.message), { result });
      return result;
    },
    indexed: () => call("indexed"),
    images: async (ids) => JSON.parse(await call("images", ids && [...ids])) as ImageInfo[],
    browse: (filter = {}) => call("browse", filter),
    thumbnail: (id) => call("thumbnail", id),
    original: (id) => call("original", id),
    view: (id) => call("view", id),
    remove: (ids) => call("remove", [...ids]),
    undoRemove: (ids) => call("undoRemove", [...ids]),

    categories: (rule) => call("categories", rule),
    suggestLabelling: () => call("suggestLabelling"),
    label: (ids, label) => call("label", [...ids], label),
    exportLabels: async () =>
      csv([["path", "label"], ...(await collection.images()).map(({ path, label }) => [path, label ?? ""])]),
    importLabels: (sheet) => call("importLabels", sheet),
    configure: (change) => call("configure", change),
    baseImage: () => call("baseImage"),
    fingerprint: () => call("fingerprint"),

    search: async (query, options) => (await collection.searchInDetail(query, options)).hits,
    searchInDetail: (query, options = {}) => job("search", options, listOf(query), plain(options)),
    searchCategories: (query, options = {}) => job("searchCategories", options, listOf(query), plain(options)),
    clusters: (options = {}) => job("clusters", options),
    groups: (options = {}) => job("groups", options, options.k ?? 12),
    map: (options = {}) => job("map", options),

    kmeansLesson: (options = {}) => job("kmeansLesson", options, options.k, options.seed),
    lbgLesson: (picture, options = {}) => job("lbgLesson", options, picture, options.size, options.lloyd ?? false),
    explain: (query, hit, options = {}) => job("explain", options, query, hit),
    evaluate: (options = {}) => job("evaluate", options, plain(options)),
    clusterExperiment: (options = {}) => job("clusterExperiment", options, options.seed ?? 1),
    codebookExperiment: ({ seed = 1, draws = 20, variant, ...options } = {}) =>
      job("codebookExperiment", options, { seed, draws, variant }),

    duplicates: async (options = {}) => (await job("duplicates", options))[0],
    judge: (ids, verdict) => call("judge", [...ids], verdict),
    notDuplicates: (ids) => call("notDuplicates", [...ids]),
    reconsider: (ids) => call("reconsider", [...ids]),
    deletionList: async (options = {}) => (await job("duplicates", options))[1],

    backup: (options = {}) => job("backup", options),
  };

  return {
    collection,
    update(latest) {
      status = latest;
      for (const listener of listeners) listener(latest);
    },
  };
}

// A collection as scripts see it. Every member is a call to the engine.
import type { CollectionOperations, Opened, PickedFile } from "../engine/services.ts";
import { namedError } from "../workers/protocol.ts";
import { type Caller, checkId, checkIds, checkPicture, type JobOptions, takeOptions } from "./calls.ts";
import type { Connection } from "./connection.ts";
import { courses } from "./course.ts";
import { duplicates } from "./duplicates.ts";
import { evaluating } from "./evaluation.ts";
import { explaining } from "./explaining.ts";
import { labels } from "./labels.ts";
import { ownMethods } from "./own-methods.ts";
import { searching } from "./searching.ts";
import { studies } from "./studies.ts";
import type { Addition, Collection, ImageInfo, Status } from "./types.ts";

const FILTERS = ["category", "name", "from", "to", "absence", "sort"] as const;

export interface Client {
  collection: Collection;
  update(status: Status): void;
}

export function pathOf(addition: Addition): string {
  return addition instanceof Blob ? addition.webkitRelativePath || addition.name || "picture" : addition.path;
}

function* picked(additions: Addition[]): Generator<PickedFile> {
  for (const addition of additions) {
    const file = addition instanceof Blob ? addition : addition?.file;
    if (!(file instanceof Blob)) throw new TypeError("Only files can be added");
    yield { file, path: pathOf(addition), unfiled: "unfiled" in addition && Boolean(addition.unfiled) };
  }
}

export function connectCollection(connection: Connection, opened: Opened): Client {
  let { status } = opened;
  const listeners = new Set<(status: Status) => void>();
  // biome-ignore lint/suspicious/noExplicitAny: each `Caller` gives the types
  const untyped = (name: string, job: JobOptions, ...args: unknown[]): Promise<any> =>
    connection.call(opened.library, name, args, job);
  const call: Caller<CollectionOperations> = untyped;
  /** For a long call with no options of its own. */
  const only = (job: JobOptions = {}) => takeOptions(job, []) && job;

  const collection: Collection = {
    ...searching(untyped),
    ...explaining(untyped),
    ...labels(untyped),
    ...studies(untyped),
    ...evaluating(untyped, (file) => connection.call(undefined, "text", [file], {}) as Promise<string>),
    ...ownMethods(untyped),
    ...courses(untyped, () => status.name),
    ...duplicates(untyped),

    get status() {
      return status;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },

    async add(files, options = {}) {
      const how = takeOptions(options, ["originals", "partial", "unsure"]);
      const answer = connection.call(opened.library, "add", [[], how], options, picked([...files]));
      const { result, stopped } = await (answer as ReturnType<CollectionOperations["add"]>);
      if (stopped) throw Object.assign(namedError(stopped.name, stopped.message), { result });
      return result;
    },
    indexed: async (options = {}) => call("indexed", {}, takeOptions(options, ["deep"]).deep !== false),
    pause: () => call("pause", {}, true),
    resume: () => call("pause", {}, false),
    images: async (ids) => JSON.parse(await call("images", {}, ids && checkIds(ids))) as ImageInfo[],
    browse: async (filter) => (await collection.timeline(filter)).ids,
    timeline: async (filter = {}) => call("timeline", {}, takeOptions(filter, FILTERS)),
    thumbnail: async (id) => call("thumbnail", {}, checkId(id)),
    thumbnailUrls: async (ids) => call("thumbnailUrls", {}, checkIds(ids)),
    original: async (id) => call("original", {}, checkId(id)),
    view: async (id, options = {}) => call("view", options, checkId(id), takeOptions(options, ["longest"]).longest),
    export: async (ids, options) => (await collection.exportInDetail(ids, options)).zip,
    exportInDetail: async (ids, options = {}) =>
      call("export", options, checkIds(ids), takeOptions(options, ["folders"]).folders ?? "original"),
    remove: async (ids) => call("remove", {}, checkIds(ids)),
    undoRemove: async (ids) => call("undoRemove", {}, checkIds(ids)),

    async configure(change) {
      const { base, ...fields } = takeOptions(change, ["k", "base", "codebookSize", "variant", "labelling"]);
      return call("configure", {}, fields, base === undefined || base === "default" ? base : checkPicture(base));
    },
    baseImage: () => call("baseImage", {}),
    fingerprint: () => call("fingerprint", {}),

    clusters: async (options) => call("clusters", only(options)),
    groups: async (options = {}) => call("groups", options, takeOptions(options, ["k"]).k ?? 12),
    async map(options = {}) {
      const { method = "best" } = takeOptions(options, ["method"]);
      return method === "best" ? call("map", options) : call("mapOfOwn", options, String(method));
    },

    keepVisit: (key, text) => call("keepVisit", {}, String(key), String(text)),
    visits: () => call("visits", {}),

    backup: async (options) => call("backup", only(options)),
    unreadable: () => call("unreadable", {}),
    seal: async (passphrase, options) => call("seal", only(options), String(passphrase ?? "")),
    close: () => call("close", {}),
  };

  return {
    collection,
    update(latest) {
      status = latest;
      for (const listener of listeners) listener(latest);
    },
  };
}

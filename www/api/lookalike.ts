// Builds `window.lookalike`. It exists at once; its calls wait for the engine.
import { version } from "../../package.json";
import type { Opened, Services } from "../engine/services.ts";
import { asset } from "./assets.ts";
import { type Caller, type JobOptions, takeOptions } from "./calls.ts";
import { type Client, connectCollection } from "./collection.ts";
import { Connection } from "./connection.ts";
import { type CourseMark, carriedCourse, takeCarried } from "./course-page.ts";
import type { Collection, Lookalike } from "./types.ts";

/** Chromium reports what is used plus exactly this as its quota, whatever it enforces. */
const MADE_UP_ROOM = 10 * 2 ** 30;

const clients = new Map<number, Client>();
const listeners = new Set<() => void>();

const connection = new Connection((news) => {
  if (news.news === "status") clients.get(news.library)?.update(news.status);
  else for (const listener of listeners) listener();
});

const callNow: Caller<Services> = (name, job, ...args) => connection.call(undefined, name, args, job) as Promise<never>;

let onCourseProgress: JobOptions["onProgress"];

async function openCourse({ id, name }: CourseMark): Promise<string> {
  const stored = await callNow("storedCourse", {}, id);
  const archive = await takeCarried(stored === undefined);
  return stored ?? callNow("addCourse", { onProgress: (progress) => onCourseProgress?.(progress) }, id, name, archive);
}

const course = carriedCourse && openCourse(carriedCourse);
const courseEnded = Promise.allSettled([course]);

/** In a course file, every call finds its collection there. If that failed, `lookalike.course()` says why. */
const call: Caller<Services> = async (name, job, ...args): Promise<never> => {
  await courseEnded;
  return connection.call(undefined, name, args, job) as Promise<never>;
};
const textOf = (name: unknown) => (typeof name === "string" ? name : "");

function collectionOf(opened: Opened): Collection {
  const client = clients.get(opened.library) ?? connectCollection(connection, opened);
  clients.set(opened.library, client);
  return client.collection;
}

export const lookalike: Lookalike = {
  version,
  async open(name, options = {}) {
    const { create = true, ...access } = takeOptions(options, ["temporary", "passphrase", "create"]);
    return collectionOf(await call("open", {}, textOf(name), access, create));
  },
  async restore(backup, name, options = {}) {
    if (!(backup instanceof Blob)) throw new TypeError("Only a file can be restored");
    const access = takeOptions(options, ["temporary", "passphrase"]);
    return collectionOf(await call("restore", options, backup, name === undefined ? name : textOf(name), access));
  },
  async course(options = {}) {
    onCourseProgress = options.onProgress;
    return course;
  },
  isBackup: (file) => call("isBackup", {}, file),
  collections: () => call("collections", {}),
  subscribe(listener) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
  rename: (name, newName) => call("rename", {}, textOf(name), textOf(newName)),
  delete: (name) => call("delete", {}, textOf(name)),
  eraseEverything: () => call("eraseEverything", {}),
  async storage() {
    const available = await call("canStore", {});
    // WebKitGTK has no storage manager.
    const manager = available ? navigator.storage : undefined;
    const { usage = 0, quota = 0 } = (await manager?.estimate()) ?? {};
    const persisted = (await manager?.persisted()) ?? false;
    return { available, usage, quota: quota - usage === MADE_UP_ROOM ? 0 : quota, persisted };
  },
  // A refusal shows in `storage().persisted`.
  requestPersistence: () => void navigator.storage?.persist().catch(() => false),

  methods: () => call("methods", {}),
  sample: async (options = {}) => call("sample", takeOptions(options, []) && options),
  psnr: (a, b) => call("psnr", {}, a, b),
  codebook: async (image, options = {}) => call("codebook", {}, image, takeOptions(options, ["size"]).size ?? 16),
  kmeans: (points, dimensions, centroids) => call("kmeans", {}, points, dimensions, centroids),
  view: async (image, options = {}) => call("view", {}, image, takeOptions(options, ["longest"]).longest),
  text: (file) => call("text", {}, file),
  csv: (rows) => call("csv", {}, rows),
  notices: async () => new TextDecoder().decode(await asset("notices")),
};

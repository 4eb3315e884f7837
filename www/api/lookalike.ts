// Builds `window.lookalike`. It exists at once; its calls wait for the engine.
import { version } from "../../package.json";
import type { Opened, Services } from "../engine/engine.ts";
import { asset } from "./assets.ts";
import { type Client, connectCollection } from "./collection.ts";
import { Connection } from "./connection.ts";
import type { Collection, JobOptions, Lookalike } from "./types.ts";

type Name = keyof Services;
type Arguments<N extends Name> = Parameters<Services[N]> extends [unknown, ...infer Own] ? Own : [];

const clients = new Map<string, Client>();
const listeners = new Set<() => void>();

const connection = new Connection((news) => {
  if (news.news === "status") clients.get(news.handle)?.update(news.status);
  else for (const listener of listeners) listener();
});

const job = <N extends Name>(name: N, options: JobOptions, ...args: Arguments<N>) =>
  connection.call(undefined, name, args, options) as Promise<Awaited<ReturnType<Services[N]>>>;
const call = <N extends Name>(name: N, ...args: Arguments<N>) => job(name, {}, ...args);

function collectionOf(opened: Opened): Collection {
  const client = clients.get(opened.handle) ?? connectCollection(connection, opened, lookalike.csv);
  clients.set(opened.handle, client);
  return client.collection;
}

export const lookalike: Lookalike = {
  version,
  open: async (name, { temporary = false, create = true } = {}) =>
    collectionOf(await call("open", name, temporary, create)),
  restore: async (backup, name, { temporary = false, ...options } = {}) =>
    collectionOf(await job("restore", options, backup, { name, temporary })),
  collections: () => call("collections"),
  subscribe(listener) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
  rename: (name, newName) => call("rename", name, newName),
  delete: (name) => call("delete", name),
  eraseEverything: () => call("eraseEverything"),
  async storage() {
    const available = await call("canStore");
    const { usage = 0, quota = 0 } = available ? await navigator.storage.estimate() : {};
    return { available, usage, quota, persisted: available && (await navigator.storage.persisted()) };
  },
  requestPersistence: () => void navigator.storage?.persist().catch(() => {}),

  methods: () => call("methods"),
  sample: (options = {}) => job("sample", options),
  psnr: (a, b) => call("psnr", a, b),
  codebook: (image, { size = 16 } = {}) => call("codebook", image, size),
  kmeans: (points, dimensions, centroids) => call("kmeans", points, dimensions, centroids),
  view: (image, { longest } = {}) => call("view", image, longest),
  csv: (rows) => call("csv", rows),
  notices: async () => (await asset("notices")).text(),
};

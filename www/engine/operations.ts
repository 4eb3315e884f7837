// What the scripting API can ask of one collection: its pictures, its settings and its backup.
import pMap from "p-map";
import type { Data, Filter, Folders, Id, SettingsFields } from "../generated/lookalike.js";
import { blobOf, bytesOf, portable } from "../workers/data.ts";
import type { Context } from "./background.ts";
import { fileOf } from "./studies.ts";
import { runOnPicture } from "./workers.ts";

const [PIECES_PER_BLOB, BYTES_PER_BLOB] = [256, 32 << 20];
const CHARACTERS_AT_ONCE = 8192;

function jpegUrl(bytes: Uint8Array): string {
  let text = "";
  for (let start = 0; start < bytes.length; start += CHARACTERS_AT_ONCE) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + CHARACTERS_AT_ONCE));
  }
  return `data:image/jpeg;base64,${btoa(text)}`;
}

async function viewable({ job }: Context, data: Data | undefined, longest?: number): Promise<Blob> {
  const file = data && (await portable(data));
  return runOnPicture(job.signal, (worker, allowance) => worker.viewable(file, allowance, longest));
}

/** Decrypted pieces become Blobs a few at a time, which the browser can move out of memory. */
export async function joinedBlob(pieces: Data[], type: string): Promise<Blob> {
  const runs: Data[][] = [];
  let bytes = BYTES_PER_BLOB;
  for (const piece of pieces) {
    if (bytes >= BYTES_PER_BLOB || runs.at(-1)?.length === PIECES_PER_BLOB) {
      runs.push([]);
      bytes = 0;
    }
    runs.at(-1)?.push(piece);
    bytes += piece instanceof Uint8Array ? piece.length : piece.size;
  }
  const join = async (run: Data[]) => new Blob(await Promise.all(run.map(portable)));
  return new Blob(await pMap(runs, join, { concurrency: 2 }), { type });
}

export const operations = {
  async indexed({ library, background }: Context, deep: boolean): Promise<void> {
    await library.refresh();
    await background.idle(deep);
  },
  pause: ({ background }: Context, isPaused: boolean) => background.pause(isPaused),
  async images({ library }: Context, ids: Uint32Array | undefined): Promise<string> {
    if (!ids) await library.refresh();
    return library.images(ids);
  },
  timeline({ library }: Context, filter: Filter) {
    const [ids, months] = library.browse(filter);
    return { ids, months };
  },
  fingerprint: ({ library }: Context) => library.fingerprint(),
  unreadable: ({ library }: Context) => library.unreadable(),

  thumbnail: async ({ library }: Context, id: Id) => blobOf(await library.thumbnail(id), "image/jpeg"),
  thumbnailUrls({ library }: Context, ids: Uint32Array): Promise<(string | undefined)[]> {
    const urlOf = async (id: Id) => jpegUrl(await bytesOf(await library.thumbnail(id)));
    return Promise.all(Array.from(ids, (id) => urlOf(id).catch(() => undefined)));
  },
  original: async ({ library }: Context, id: Id) => blobOf(await library.original(id), library.mime(id)),
  async view(context: Context, id: Id, longest: number | undefined): Promise<Blob> {
    const { library, job } = context;
    await library.checkReadable(job, Uint32Array.of(id));
    const file = await (library.image(id).hasOriginal ? library.original(id) : library.workingCopy(id));
    return library.showsAsItIs(id) ? blobOf(file, library.mime(id)) : viewable(context, file, longest);
  },
  baseImage: async (context: Context) => viewable(context, await context.library.baseImage()),

  remove: ({ library }: Context, ids: Uint32Array) => library.remove(ids),
  undoRemove: ({ library }: Context, ids: Uint32Array) => library.undoRemove(ids),
  async configure({ library, job }: Context, fields: SettingsFields, base: Id | Blob | "default" | undefined) {
    if (base === undefined || base === "default") return library.configure(fields, base);
    const name = base instanceof Blob ? ((base as File).name ?? "Outside picture") : library.image(base).path;
    const file = await fileOf(library, base);
    const workingCopy = await runOnPicture(job.signal, (worker, allowance) => worker.workingCopy(file, allowance));
    return library.configure(fields, { picture: { name, workingCopy } });
  },

  clusters: ({ library, job }: Context) => library.clusters(job),
  groups: ({ library, job }: Context, k: number) => library.groups(job, k),
  map: ({ library, job }: Context) => library.map(job).then(([ids, positions]) => ({ ids, positions })),
  backup: async ({ library, job }: Context) => joinedBlob(await library.backup(job), "application/zip"),
  async export({ library, job }: Context, ids: Uint32Array, folders: Folders) {
    const { pieces, ...lacking } = await library.exportFiles(job, ids, folders);
    return { zip: await joinedBlob(pieces, "application/zip"), ...lacking };
  },
  keepVisit: ({ library }: Context, key: string, text: string) => library.keepVisit(key, text),
  visits: ({ library }: Context) => library.visits(),
  close: ({ library }: Context) => library.close(`The collection “${library.state().name}” was closed.`),
};

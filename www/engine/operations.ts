// What the scripting API can ask of one collection. Each takes the collection, the job, and the call's own arguments.
import type { MapLayout, SettingsChange } from "../api/types.ts";
import * as wasm from "../generated/lookalike.js";
import type { Job } from "../workers/protocol.ts";
import { backup } from "./backups.ts";
import { baseKey } from "./descriptors.ts";
import { duplicates } from "./duplicates.ts";
import { randomNumber } from "./importing.ts";
import type { Library, Row } from "./library.ts";
import { withOwnWorker } from "./pool.ts";
import { blobOf, checkId, search, searchCategories } from "./searching.ts";
import { clusterExperiment, codebookExperiment, evaluate } from "./studies.ts";
import { express, runOnPicture } from "./workers.ts";

type Id = wasm.Id;
type Picture = Id | Blob;

const LARGEST_SHEET_BYTES = 100 << 20;

const editAll = (library: Library, ids: Id[], edit: wasm.Edit) => library.edit(ids.map((id) => [checkId(id), edit]));

async function configure(library: Library, job: Job, { base, ...given }: SettingsChange): Promise<void> {
  const fields: Partial<wasm.Settings> = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== undefined),
  );
  const added: Row[] = [];
  if (base === "default") fields.base = undefined;
  else if (base !== undefined) {
    const name =
      base instanceof Blob ? ((base as File).name ?? "Outside picture") : library.core.image(checkId(base)).path;
    const blob = await blobOf(library, base);
    const { workingCopy, hash } = await runOnPicture(job.signal, (worker, allowance) =>
      worker.workingCopy(blob, allowance),
    );
    fields.base = { hash, name };
    added.push([baseKey(hash), workingCopy]);
  }
  await library.change(({ settings }) => {
    const replaced: Row[] = settings.base && base !== undefined ? [[baseKey(settings.base.hash), undefined]] : [];
    return { settings: wasm.checkedSettings({ ...settings, ...fields }), rows: [...replaced, ...added] };
  });
}

async function map(library: Library, job: Job): Promise<MapLayout> {
  const stamp = `${library.core.stamp()} ${wasm.graphVersion("best")}`;
  const stored = await library.readOne<{ stamp: string; layout: MapLayout }>("map");
  if (stored?.stamp === stamp) return stored.layout;
  const graph = await library.indexes.graph("best", job);
  job.report({ stage: "Laying out the map", done: 0, total: 1 });
  const layout = await withOwnWorker(job.signal, (worker) => worker.map(graph));
  await library.cache([["map", { stamp, layout }]]);
  return layout;
}

export const operations = {
  search,
  searchCategories,
  evaluate,
  clusterExperiment,
  codebookExperiment,
  duplicates,
  backup,
  configure,
  map,

  async indexed(library: Library): Promise<void> {
    await library.refresh();
    await library.background.idle();
  },

  async images(library: Library, _: Job, ids: Id[] | undefined): Promise<string> {
    if (!ids) await library.refresh();
    return library.core.images(ids ? Uint32Array.from(ids, checkId) : library.core.order());
  },
  browse: ({ core }: Library, _: Job, filter: wasm.Filter) => core.browse(filter),
  categories: ({ core }: Library, _: Job, rule: wasm.Labelling | undefined) => core.categories(rule),
  suggestLabelling: ({ core }: Library) => core.suggestLabelling(),
  fingerprint: ({ core }: Library) => core.fingerprint(),

  thumbnail: ({ packs }: Library, _: Job, id: Id) => packs.thumbnail(checkId(id)),
  original: ({ packs }: Library, _: Job, id: Id) => packs.original(checkId(id)),
  async view({ core, packs }: Library, { signal }: Job, id: Id): Promise<Blob> {
    const { hasOriginal, format, damaged, width, height } = core.image(checkId(id));
    const blob = await (hasOriginal ? packs.original(id) : packs.workingCopy(id));
    // Every browser shows these as they are, at once and in their full size and colours.
    const isPlain = ["png", "webp", "gif", "avif"].includes(format) && !damaged && Math.max(width, height) <= 8192;
    return isPlain && hasOriginal
      ? blob
      : runOnPicture(signal, (worker, allowance) => worker.viewable(blob, allowance));
  },
  async baseImage(library: Library, { signal }: Job): Promise<Blob> {
    const { base } = await library.descriptors.recipe([]);
    return runOnPicture(signal, (worker, allowance) => worker.viewable(base?.workingCopy, allowance));
  },

  remove: (library: Library, _: Job, ids: Id[]) => editAll(library, ids, { edit: "remove", time: Date.now() }),
  async undoRemove(library: Library, _: Job, ids: Id[]): Promise<void> {
    await editAll(library, ids, { edit: "bringBack" });
    const purged = ids.filter((id) => library.core.segmentsOf(Uint32Array.of(id)).length === 0);
    if (purged.length > 0) throw new Error(`It is too late to bring back ${purged.length} of these pictures`);
  },
  label: (library: Library, _: Job, ids: Id[], label: string | undefined) =>
    editAll(library, ids, { edit: "label", label }),
  judge: (library: Library, _: Job, ids: Id[], verdict: wasm.Verdict | undefined) =>
    editAll(library, ids, { edit: "judge", verdict }),
  notDuplicates: (library: Library, _: Job, ids: Id[]) =>
    editAll(library, ids, { edit: "dismiss", number: randomNumber() }),
  reconsider: (library: Library, _: Job, ids: Id[]) => editAll(library, ids, { edit: "reconsider" }),

  async importLabels(
    library: Library,
    _: Job,
    sheet: Blob,
  ): Promise<{ labelled: number; unmatched: wasm.UnmatchedRow[] }> {
    if (sheet.size > LARGEST_SHEET_BYTES)
      throw new Error("The file is too large for a sheet of labels: the limit is 100 MB.");
    await library.refresh();
    const { labels, unmatched } = library.core.readLabelSheet(new Uint8Array(await sheet.arrayBuffer()));
    await library.edit(labels.map(([id, label]) => [id, { edit: "label", label }]));
    return { labelled: labels.length, unmatched };
  },

  clusters: (library: Library, job: Job) =>
    library.steady(() => library.indexes.clusters(job).then(() => library.core.clusterReport())),
  async groups({ indexes }: Library, job: Job, k: number): Promise<Id[][]> {
    const graph = await indexes.graph("best", job);
    return withOwnWorker(job.signal, (worker) => worker.groups(graph, k));
  },

  async kmeansLesson({ core, descriptors, head }: Library, job: Job, k: number | undefined, seed: number | undefined) {
    const features = await descriptors.gather(core.order(), [core.kinds().feature], job);
    return express.run((worker) => worker.kmeansLesson(features, k ?? head.settings.k, seed));
  },
  async lbgLesson(library: Library, { signal }: Job, picture: Picture, size: number | undefined, lloyd: boolean) {
    const [blob, { codebookSize }] = [await blobOf(library, picture), library.head.settings];
    return runOnPicture(signal, (worker, allowance) => worker.lbgLesson(blob, size ?? codebookSize, lloyd, allowance));
  },
  async explain(library: Library, { signal }: Job, query: Picture, hit: Picture) {
    const [a, b] = await Promise.all([blobOf(library, query), blobOf(library, hit)]);
    return runOnPicture(signal, (worker, allowance) =>
      worker.compare(a, b, library.head.settings.codebookSize, allowance),
    );
  },
};

export type Operations = typeof operations;

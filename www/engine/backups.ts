// Backups: an uncompressed ZIP composed of the stored Blobs, and restoring one.
import { proxy } from "comlink";
import { type BackupPicture, type Manifest, readManifest } from "../generated/lookalike.js";
import type { Source } from "../tasks/reading.ts";
import { type Job, messageOf } from "../workers/protocol.ts";
import { baseKey } from "./descriptors.ts";
import { filesOf, inArchive, isManifest, listArchive, MANIFEST } from "./importing.ts";
import type { Library } from "./library.ts";
import { chunks, inLanes, withOwnWorker } from "./pool.ts";
import { batches, prepareEach } from "./preparing.ts";
import { SegmentWriter } from "./segment-writer.ts";
import { bulk } from "./workers.ts";

const BASE_IMAGE = "base-image";
const PARTS_PER_BLOB = 2000;

/** A backup whose every file has been found and checked. */
export interface CheckedBackup {
  manifest: Manifest;
  file(name: string): Required<Source>;
}

/** Names each file of a backup. The collection is held still, so that the manifest matches the bytes. */
async function contents(library: Library): Promise<[string, Blob][]> {
  const { core, packs, head } = library;
  const ids = [...core.order()];
  const places = await inLanes(ids, 16, (id) => packs.locate(id));
  const reduced = ids.filter((_, at) => places[at]?.[1].original?.[0] !== places[at]?.[1].workingCopy[0]);
  const json = core.manifest(library.name, Uint32Array.from(reduced));
  const files: [string, Blob][] = [[MANIFEST, new Blob([json])]];
  const base = head.settings.base && (await library.readOne<Blob>(baseKey(head.settings.base.hash)));
  if (base) files.push([BASE_IMAGE, base]);
  const pictures = await inLanes(
    (JSON.parse(json) as Manifest).pictures,
    16,
    async ({ record, original, workingCopy }) => {
      const own: [string, Blob][] = [];
      if (original) own.push([original, await packs.original(record.id)]);
      if (workingCopy) own.push([workingCopy, await packs.workingCopy(record.id)]);
      return own;
    },
  );
  return [...files, ...pictures.flat()];
}

export async function backup(library: Library, { signal, report }: Job): Promise<Blob> {
  await library.refresh();
  const files = await library.lock.hold(() => contents(library));
  const [names, blobs] = [files.map(([name]) => name), files.map(([, blob]) => blob)];
  const onProgress = (done: number) => report({ stage: "Packing", done, total: files.length });
  const frames = await withOwnWorker(signal, (worker) => worker.archiveFrames(names, blobs, proxy(onProgress)));
  const parts = frames.flatMap((frame, place) => [frame, ...blobs.slice(place, place + 1)]);
  return new Blob(
    chunks(parts, PARTS_PER_BLOB).map((run) => new Blob(run)),
    { type: "application/zip" },
  );
}

const damaged = (cause: string) => new Error(`The backup is damaged: ${cause}`);

/** Reads all of a backup before anything is written, so that a damaged one changes nothing. */
export async function checkBackup(archive: Blob, { signal, report }: Job): Promise<CheckedBackup> {
  const entries = await listArchive(archive).catch((error) =>
    Promise.reject(new Error(`This is not a backup, or it is damaged. ${messageOf(error)}`)),
  );
  const manifestEntry = entries.find(isManifest);
  if (!manifestEntry) throw new Error(`This is not a Lookalike backup: it has no ${MANIFEST}`);
  // A backup that was unpacked and zipped again has gained a folder.
  const folder = manifestEntry.path.slice(0, -MANIFEST.length);
  const byPath = new Map(entries.map((entry) => [entry.path.normalize(), entry]));
  const file = (name: string) => {
    const entry = byPath.get((folder + name).normalize());
    if (!entry) throw damaged(`${name} is missing`);
    return inArchive(archive, entry);
  };
  const json = await bulk
    .run((worker) => worker.unpack(file(MANIFEST)))
    .catch(() => Promise.reject(damaged("its manifest cannot be read")));
  const manifest = readManifest(json);

  const expected = manifest.pictures.flatMap(({ record, original, workingCopy }) => {
    if (!original && !workingCopy) throw damaged(`${record.path} is missing`);
    return [{ name: original, hash: record.hash }, { name: workingCopy }];
  });
  if (manifest.settings.base) expected.push({ name: BASE_IMAGE, hash: manifest.settings.base.hash });
  const checks = expected.flatMap(({ name, hash }) => (name ? [{ name, hash, source: file(name) }] : []));
  let done = 0;
  await inLanes(
    batches(checks, ({ source }) => source.entry.size),
    bulk.capacity,
    async (batch) => {
      signal.throwIfAborted();
      const hashes = await bulk.run((worker) => worker.hashEntries(batch.map(({ source }) => source)));
      const bad = batch.find(({ hash }, place) => !hashes[place] || (hash && hash !== hashes[place]));
      if (bad) throw damaged(`${bad.name} does not match its checksum`);
      done += batch.length;
      report({ stage: "Checking the backup", done, total: checks.length });
    },
  );
  return { manifest, file };
}

/** Fills an empty collection. Descriptors come from the backup's working copies, so no large photo is decoded. */
export async function fillFromBackup(library: Library, { manifest, file }: CheckedBackup, job: Job): Promise<void> {
  const { settings, pictures } = manifest;
  const unpacked = async (name: string) => new Blob([await bulk.run((worker) => worker.unpack(file(name)))]);
  const base = settings.base && ([baseKey(settings.base.hash), await unpacked(BASE_IMAGE)] as [string, Blob]);
  await library.change(() => ({ settings, rows: base ? [base] : [] }));
  const recipe = await library.descriptors.recipe(library.core.kinds().quick);
  let refused: string | undefined;
  const admitAll = (records: unknown[]) => ({ json: JSON.stringify(records), refusals: [] });
  const writer = new SegmentWriter(library, recipe.kinds, admitAll, (_, refusal) => {
    refused ??= refusal;
  });
  const toArrival = ({ original, workingCopy }: BackupPicture) => ({
    ...file((workingCopy ?? original) as string),
    knownHashes: [],
  });
  let done = 0;
  await prepareEach(pictures, toArrival, recipe, job.signal, async (picture, outcome) => {
    const { record, original, workingCopy } = picture;
    if (outcome.outcome !== "ready") throw damaged(`${record.path} cannot be read`);
    const files = filesOf(outcome, toArrival(picture).blob, true);
    if (workingCopy) {
      const source = original === undefined ? undefined : file(original);
      files.original = original && source?.entry.deflated ? await unpacked(original) : source?.blob;
    }
    await writer.add({ ...files, record: { ...record, hasOriginal: files.original !== undefined } });
    job.report({ stage: "Restoring", done: ++done, total: pictures.length });
  }).finally(() => writer.flush());
  if (refused) throw new Error(refused);
}

// Adding files, and the files inside ZIP archives, to a collection.
import type { AddResult } from "../api/types.ts";
import { type ArchiveEntry, listingOrder } from "../generated/lookalike.js";
import type { Ready } from "../tasks/describing.ts";
import type { Source } from "../tasks/reading.ts";
import { type Job, messageOf, nameOf } from "../workers/protocol.ts";
import type { Library } from "./library.ts";
import { prepareEach } from "./preparing.ts";
import { type Incoming, SegmentWriter } from "./segment-writer.ts";
import { bulk } from "./workers.ts";

export interface PickedFile extends Source {
  path: string;
  unfiled?: boolean;
}

/** An import's result, with the error that cut it short, if any. */
export interface ImportOutcome extends AddResult {
  stopped?: { name: string; message: string };
  /** The backups among the files, which are restored instead. */
  backups: PickedFile[];
}

export const MANIFEST = "lookalike-backup.json";
export const STORAGE_FULL = "The browser's storage is full. The pictures added so far are safe.";
const LITTER = /(^|\/)(__MACOSX\/|\._[^/]*$|(\.DS_Store|Thumbs\.db|ehthumbs\.db|desktop\.ini|\.localized|\.nomedia)$)/i;

export const randomNumber = () => crypto.getRandomValues(new Uint32Array(1))[0] as number;
export const inArchive = (archive: Blob, entry: ArchiveEntry) => ({
  entry,
  blob: archive.slice(entry.start, entry.end),
});
export const isManifest = ({ path }: ArchiveEntry) => path.split("/").slice(0, 2).at(-1) === MANIFEST;

export async function listArchive(archive: Blob): Promise<ArchiveEntry[]> {
  // Firefox never delivers a slice from the middle of a large Blob that is still arriving from another thread.
  if (navigator.userAgent.includes("Firefox")) await archive.stream().pipeTo(new WritableStream());
  return bulk.run((worker) => worker.listArchive(archive));
}

/** What goes before the paths of the files in the archive at `path`. */
function prefixOf(path: string, entries: ArchiveEntry[]): string {
  // An archive found inside a folder stays in its files' paths, so that they name nothing else on the disk.
  if (path.includes("/")) return `${path}/`;
  const hasFolders = entries.some((entry) => entry.path.includes("/") && !LITTER.test(entry.path));
  return hasFolders ? "" : `${path.replace(/\.zip$/i, "")}/`;
}

/** The files to keep of a prepared picture. A small picture is its own working copy, and so is always kept. */
export function filesOf(ready: Ready, source: Blob, keepOriginal: boolean): Omit<Incoming, "record"> {
  const workingCopy = (ready.workingCopy ?? ready.original) as Incoming["workingCopy"];
  const original = keepOriginal || !ready.workingCopy ? (ready.original ?? source) : undefined;
  return { row: ready.row, workingCopy, thumbnail: ready.thumbnail ?? workingCopy, original };
}

class Import {
  readonly outcome: ImportOutcome = { added: 0, skipped: [], restored: [], backups: [] };
  private done = 0;
  private total = 0;

  constructor(
    private readonly library: Library,
    private readonly job: Job,
    private readonly keepOriginals: boolean,
  ) {}

  private skip(path: string, reason: string): void {
    this.outcome.skipped.push({ path, reason });
  }

  async add(picked: PickedFile[]): Promise<void> {
    const { core, descriptors } = this.library;
    // In the gallery's order, what is on show stays put while the rest arrives.
    const files = Array.from(
      listingOrder(picked.map(({ path }) => path)),
      (place) => picked[place] as PickedFile,
    ).filter(({ path }) => !LITTER.test(path));
    this.total += files.length;
    const recipe = await descriptors.recipe(core.kinds().quick);
    using seen = core.sighting(files.map(({ path }) => path));
    const absences = picked.some(({ entry }) => entry) ? [] : core.absences(seen);
    if (absences.length > 0) await this.library.edit(absences);
    const sighting = randomNumber();
    const writer = new SegmentWriter(
      this.library,
      recipe.kinds,
      (records) => core.admit(seen, records),
      ({ record }, refusal) => (refusal ? this.skip(record.path, refusal) : this.outcome.added++),
    );
    const archives: PickedFile[] = [];
    const toArrival = ({ blob, entry, path }: PickedFile) => ({ blob, entry, knownHashes: seen.knownHashes(path) });
    try {
      await prepareEach(files, toArrival, recipe, this.job.signal, async (file, outcome) => {
        const { path, blob, entry, unfiled } = file;
        this.job.report({ stage: "Importing", done: ++this.done, total: this.total });
        if (outcome.outcome === "known") return this.skip(path, "Already in the collection");
        if (outcome.outcome === "failed") {
          return outcome.name === "Archive" && !entry ? void archives.push(file) : this.skip(path, outcome.message);
        }
        const { hash, size, width, height, format, damaged, hasMoreFrames } = outcome;
        const content = { hash, size, width, height, format, damaged, hasMoreFrames };
        const kept = filesOf(outcome, blob, this.keepOriginals);
        const modified = entry?.modified ?? (blob as File).lastModified ?? 0;
        const hasOriginal = kept.original !== undefined;
        const absence = entry || unfiled ? "unfiled" : undefined;
        await writer.add({ ...kept, record: { ...content, path, modified, hasOriginal, sighting, absence } });
      });
    } finally {
      await writer.flush();
    }
    for (const archive of archives) await this.addArchive(archive);
  }

  private async addArchive(archive: PickedFile): Promise<void> {
    const { path, blob } = archive;
    const entries = await listArchive(blob).catch((error) => this.skip(path, messageOf(error)));
    if (!entries) return;
    if (entries.some(isManifest)) {
      if (path.includes("/"))
        return this.skip(path, "The file is a Lookalike backup. Drop it by itself to restore it.");
      return void this.outcome.backups.push(archive);
    }
    const prefix = prefixOf(path, entries);
    await this.add(entries.map((entry) => ({ path: prefix + entry.path, ...inArchive(blob, entry) })));
  }
}

export async function importFiles(
  library: Library,
  job: Job,
  files: PickedFile[],
  keepOriginals: boolean,
): Promise<ImportOutcome> {
  const work = new Import(library, job, keepOriginals);
  try {
    await library.background.yieldTo(async () => {
      await library.refresh();
      await work.add(files);
    });
  } catch (error) {
    const name = nameOf(error);
    work.outcome.stopped = { name, message: name === "QuotaExceededError" ? STORAGE_FULL : messageOf(error) };
  }
  work.outcome.skipped.sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
  return work.outcome;
}

// Everything that a pool worker can be asked to do.
import { transfer } from "comlink";
import * as core from "../generated/lookalike.js";
import { describePacked, describeQuery, prepareAll } from "./describing.ts";
import { type Gathered, toRows } from "./gathered.ts";
import { type Bytes, bytesOf, decodeWorkingCopy, type Source, withFile, workingPixels } from "./reading.ts";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** What a trial is made from: a stored graph, or descriptors to index. */
export interface TrialSource {
  method: core.Method;
  subset: core.Subset;
  index: Uint8Array | Gathered;
  features: Gathered | undefined;
}

const SCREEN_PIXELS = 4096;
let trial: core.Trial | undefined;

function currentTrial(): core.Trial {
  if (!trial) throw new Error("No trial has begun");
  return trial;
}

function indexOf(method: core.Method, source: Uint8Array | Gathered, report = (_: number): unknown => 0): core.Index {
  using rows = source instanceof Uint8Array ? undefined : toRows(source);
  const index = rows ? core.Index.build(method, rows, report) : core.Index.load(source as Uint8Array);
  if (!index) throw new Error("The stored index is damaged");
  return index;
}

const handOver = (bytes: Bytes) => transfer(bytes, [bytes.buffer]);

export const tasks = {
  prepareAll,
  describePacked,
  describeQuery,
  listArchive: core.listArchive,
  globalCodebook: core.globalCodebook,
  kmeans: core.kmeans,

  async workingCopy(blob: Blob, allowance: number): Promise<{ workingCopy: Blob; hash: string }> {
    const [{ workingCopy }, pixels] = await withFile(blob, allowance, (file) => file.prepare());
    pixels.free();
    const bytes = workingCopy ?? (await bytesOf(blob));
    using file = new core.PictureFile(bytes);
    return { workingCopy: new Blob([bytes], { type: file.inspect().mime }), hash: file.hash() };
  },

  /** A JPEG that any browser shows upright and in the right colours. */
  async viewable(blob: Blob | undefined, allowance: number, longest = SCREEN_PIXELS): Promise<Blob> {
    using pixels = blob
      ? await withFile(blob, allowance, (file) => file.decodeWithin(longest))
      : core.Pixels.defaultBase();
    return new Blob([pixels.jpeg(92)], { type: "image/jpeg" });
  },

  async psnr(first: Blob, second: Blob, allowance: number): Promise<core.Psnr> {
    using a = await withFile(first, allowance, (file) => file.decode());
    using b = await withFile(second, allowance, (file) => file.decode());
    return a.psnr(b);
  },

  async codebook(blob: Blob, size: number, allowance: number): Promise<number[][]> {
    using pixels = await workingPixels(blob, allowance);
    return pixels.codebook(size);
  },

  async lbgLesson(blob: Blob, size: number, lloyd: boolean, allowance: number): Promise<core.LbgLesson> {
    using pixels = await workingPixels(blob, allowance);
    return pixels.lbgLesson(size, lloyd);
  },

  async compare(query: Blob, hit: Blob, size: number, allowance: number): Promise<core.Comparison> {
    using a = await workingPixels(query, allowance);
    using b = await workingPixels(hit, allowance);
    return a.compare(b, size);
  },

  kmeansLesson(features: Gathered, k: number, seed: number | undefined): core.KMeansLesson {
    using rows = toRows(features);
    return core.kmeansLesson(rows, k, seed);
  },

  samplePicture(index: number): Bytes {
    using pixels = core.Pixels.sample(index);
    return handOver(pixels.png());
  },

  scene(width: number, height: number): Blob {
    using pixels = core.Pixels.scene(0, width, height);
    return new Blob([pixels.jpeg(85)]);
  },

  buildGraph(method: core.Method, descriptors: Gathered, report: ((fraction: number) => unknown) | undefined): Bytes {
    using index = indexOf(method, descriptors, report);
    return handOver(index.bytes());
  },

  groups(graph: Uint8Array, k: number): core.Id[][] {
    using index = indexOf("best", graph);
    return index.groups(k);
  },

  map(graph: Uint8Array): { ids: Uint32Array; positions: Float32Array } {
    using index = indexOf("best", graph);
    return { ids: index.ids(), positions: index.map() };
  },

  suspects(graph: Uint8Array, signatures: Gathered): [[core.Id, core.Id][], core.Candidate[]] {
    using index = indexOf("best", graph);
    using rows = toRows(signatures);
    return index.suspects(rows);
  },

  async verifyCopies(candidates: core.Candidate[], workingCopies: Map<core.Id, Blob>): Promise<core.Candidate[]> {
    const decoding = [...workingCopies].map(
      async ([id, blob]) => [id, decodeWorkingCopy(await bytesOf(blob))] as const,
    );
    const pictures = new Map(await Promise.all(decoding));
    const copies = candidates.filter(({ first, second, alignment }) => {
      const [a, b] = [pictures.get(first), pictures.get(second)];
      return a && b && a.isCopy(b, alignment);
    });
    for (const pixels of pictures.values()) pixels.free();
    return copies;
  },

  beginTrial({ method, subset, index, features }: TrialSource): void {
    trial?.free();
    trial = undefined;
    trial = new core.Trial(subset, indexOf(method, index), features && toRows(features));
  },
  tally: (...args: Parameters<core.Trial["tally"]>) => currentTrial().tally(...args),
  scores: (tallies: Uint8Array[]) => currentTrial().scores(tallies),
  drawCategories: (...args: Parameters<core.Trial["drawCategories"]>) => currentTrial().drawCategories(...args),
  timeSearches: (...args: Parameters<core.Trial["timeSearches"]>) => currentTrial().timeSearches(...args),

  /** The frames of a ZIP of `files`. Each file is read once for its checksum, and let go. */
  archiveFrames(names: string[], files: Blob[], report: (done: number) => unknown): Bytes[] {
    return core.archiveFrames(names, (index) => {
      if (index % 32 === 0) report(index);
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(files[index] as Blob));
    });
  },

  /** A file of a ZIP. Fails unless it matches its checksum. */
  async unpack({ blob, entry }: Required<Source>): Promise<Bytes> {
    return handOver(core.unpack(entry, await bytesOf(blob)));
  },

  /** The content hash of each file of a ZIP, or nothing for one that is damaged. */
  hashEntries(sources: Required<Source>[]): Promise<(string | undefined)[]> {
    const hash = async ({ blob, entry }: Required<Source>) => {
      using file = new core.PictureFile(core.unpack(entry, await bytesOf(blob)));
      return file.hash();
    };
    return Promise.all(sources.map((source) => hash(source).catch(() => undefined)));
  },
};

export type Tasks = typeof tasks;

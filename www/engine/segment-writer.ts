// Gathers prepared pictures into segments, and stores each segment in one transaction.
import type { Admission, PictureRecord } from "../generated/lookalike.js";
import type { Ready } from "../tasks/describing.ts";
import { nameOf } from "../workers/protocol.ts";
import { descriptorRows } from "./descriptors.ts";
import type { Library, Row } from "./library.ts";
import { makePack, originalKey, packKey } from "./packs.ts";

export interface Incoming {
  record: Omit<PictureRecord, "id">;
  /** Its descriptors of the writer's kinds. */
  row: Ready["row"];
  workingCopy: Uint8Array<ArrayBuffer>;
  thumbnail: Uint8Array<ArrayBuffer>;
  /** Bytes go into the pack, a Blob into a row of its own. */
  original: Uint8Array<ArrayBuffer> | Blob | undefined;
}

const MOST_PICTURES = 128;
const MOST_BYTES = 12 << 20;
/** What has waited this long is stored however little it is, so that the gallery fills as the import goes. */
const LONGEST_WAIT_MILLISECONDS = 500;

const weight = ({ workingCopy, original, record }: Incoming) => workingCopy.length + (original ? record.size : 0);

export class SegmentWriter {
  private pending: Incoming[] = [];
  private bytes = 0;
  private since = performance.now();
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly library: Library,
    private readonly kinds: string[],
    /** Decides, under the collection's lock, which records are new. */
    private readonly admit: (records: PictureRecord[]) => Admission,
    /** Told the fate of each picture: why it was not stored, or nothing. */
    private readonly onSettled: (picture: Incoming, refusal: string | undefined) => void,
  ) {}

  /** Resolves at once, unless the disk has fallen a whole segment behind. */
  async add(picture: Incoming): Promise<void> {
    this.pending.push(picture);
    this.bytes += weight(picture);
    const isFull = this.pending.length >= MOST_PICTURES || this.bytes >= MOST_BYTES;
    if (!isFull && performance.now() - this.since < LONGEST_WAIT_MILLISECONDS) return;
    const earlier = this.writing;
    this.flush().catch(() => {});
    await earlier;
  }

  /** Stores what is pending. Rejects if this or any earlier write failed. */
  flush(): Promise<void> {
    const pictures = this.pending.splice(0);
    this.bytes = 0;
    this.since = performance.now();
    this.writing = this.writing.then(() => this.write(pictures));
    return this.writing;
  }

  private async write(pictures: Incoming[]): Promise<void> {
    if (pictures.length === 0) return;
    try {
      await this.store(pictures);
    } catch (error) {
      this.library.signal.throwIfAborted();
      if (nameOf(error) === "QuotaExceededError") throw error;
      // A file that vanished after it was read fails the whole transaction, and must not take the others with it.
      const vanished = await Promise.all(pictures.map(({ original }) => hasVanished(original)));
      if (!vanished.includes(true)) throw error;
      for (const picture of pictures.filter((_, place) => vanished[place])) {
        this.onSettled(picture, "The file can no longer be read: it was moved, changed or deleted.");
      }
      await this.write(pictures.filter((_, place) => !vanished[place]));
    }
  }

  private async store(pictures: Incoming[]): Promise<void> {
    let refusals: Admission["refusals"] = [];
    let descriptors: Row[] = [];
    await this.library.change(({ nextId, stamps }) => {
      const admission = this.admit(pictures.map(({ record }, place) => ({ ...record, id: nextId + place })));
      refusals = admission.refusals;
      const admitted = pictures
        .map((picture, place) => [nextId + place, picture] as const)
        .filter((_, at) => !refusals[at]);
      if (admitted.length === 0) return undefined;
      const segment = stamps.length;
      const pack = makePack(
        admitted.map(([id, { original, ...rest }]) => [
          id,
          { ...rest, original: original instanceof Blob ? undefined : original },
        ]),
      );
      const originals = admitted.flatMap(([id, { original }]): Row[] =>
        original instanceof Blob ? [[originalKey(id), original]] : [],
      );
      descriptors = descriptorRows(
        segment,
        this.kinds,
        admitted.map(([id, { row }]) => [id, row]),
      );
      const rows: Row[] = [[packKey(segment), pack], ...originals, ...descriptors];
      return { nextId: nextId + pictures.length, segments: [[segment, admission.json]], rows };
    });
    this.library.descriptors.noteStored(descriptors);
    for (const [place, picture] of pictures.entries()) this.onSettled(picture, refusals[place] ?? undefined);
  }
}

function hasVanished(original: Incoming["original"]): Promise<boolean> | boolean {
  if (!(original instanceof Blob)) return false;
  return original
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => false,
      () => true,
    );
}

// From a Blob to a decoded picture, within a worker's share of memory.
import {
  type ArchiveEntry,
  isArchive,
  PictureFile,
  type Pixels,
  screen,
  unpack,
  unpackHead,
} from "../generated/lookalike.js";
import { namedError } from "../workers/protocol.ts";
import { decodeAvif, decodeHeic } from "./foreign-decoders.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

/** A file, or the packed form of one inside a ZIP. */
export interface Source {
  blob: Blob;
  entry?: ArchiveEntry;
}

const HEAD_BYTES = 1 << 16;
/** A larger file is judged by its head first, so that a video is never read. */
const READ_AT_ONCE_BYTES = 16 << 20;

export async function bytesOf(blob: Blob): Promise<Bytes> {
  const buffer = await blob.arrayBuffer().catch(() => {
    throw new Error("The file can no longer be read: it was moved, changed or deleted.");
  });
  return new Uint8Array(buffer);
}

/** Asks the engine to run this again on a worker of its own, with `memory` bytes set aside. */
function needs(memory: number, allowance: number): void {
  if (memory > allowance) throw namedError("NeedsMemory", String(memory));
}

function refuseEarly(head: Uint8Array, size: number): void {
  if (isArchive(head)) throw namedError("Archive", "The file is a ZIP archive, not a picture.");
  screen(head, size);
}

export async function readSource({ blob, entry }: Source, allowance: number): Promise<Bytes> {
  if (entry?.refusal) throw new Error(entry.refusal);
  const size = entry?.size ?? blob.size;
  if (size > READ_AT_ONCE_BYTES) {
    const head = await bytesOf(blob.slice(0, HEAD_BYTES));
    refuseEarly(entry ? unpackHead(entry, head, HEAD_BYTES) : head, size);
    needs(2 * size, allowance);
  }
  const packed = await bytesOf(blob);
  const bytes = entry ? unpack(entry, packed) : packed;
  refuseEarly(bytes.subarray(0, HEAD_BYTES), size);
  return bytes;
}

/** Checks the header, and decodes the formats that the core cannot. */
export async function makeReadable(file: PictureFile, bytes: Bytes, allowance: number): Promise<void> {
  const { format, memory } = file.inspect();
  needs(memory + 2 * bytes.length, allowance);
  if (format !== "avif" && format !== "heic") return;
  const { width, height, data } = await (format === "avif" ? decodeAvif(bytes) : decodeHeic(bytes));
  file.setDecoded(width, height, new Uint8Array(data.buffer));
}

export async function withFile<T>(blob: Blob, allowance: number, use: (file: PictureFile) => T): Promise<T> {
  const bytes = await readSource({ blob }, allowance);
  using file = new PictureFile(bytes);
  await makeReadable(file, bytes, allowance);
  return use(file);
}

/** The pixels that descriptors come from. For a working copy, those are its own. */
export function workingPixels(blob: Blob, allowance = Number.POSITIVE_INFINITY): Promise<Pixels> {
  return withFile(blob, allowance, (file) => file.prepare()[1]);
}

export function decodeWorkingCopy(bytes: Uint8Array): Pixels {
  using file = new PictureFile(bytes);
  return file.decode();
}

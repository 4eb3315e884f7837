// From a file to a decoded picture, within a worker's share of memory.
import {
  isArchive,
  PictureFile,
  type Pixels,
  type Source,
  screen,
  unpack,
  unpackHead,
} from "../generated/lookalike.js";
import { bytesOf } from "../workers/data.ts";
import { type Bytes, namedError } from "../workers/protocol.ts";
import { decodeAvif, decodeHeic } from "./foreign-decoders.ts";

/** A file as it can be posted to a worker. */
export type Sendable = Blob | Bytes;

const HEAD_BYTES = 1 << 16;
/** A larger file is judged by its head first, so that a video is never read. */
const READ_AT_ONCE_BYTES = 16 << 20;
const READ_TOGETHER_BYTES = 4 << 20;

/** Asks the engine to run this again on a worker of its own, with `memory` bytes set aside. */
function needs(memory: number, allowance: number): void {
  if (memory > allowance) throw namedError("NeedsMemory", String(memory));
}

function refuseEarly(head: Uint8Array, size: number): void {
  if (isArchive(head)) throw namedError("Archive", "The file is a ZIP archive, not a picture.");
  screen(head, size);
}

/**
 * The bytes of a user's small files from one read, which takes a third less time than a read of each. If one is gone or
 * has changed, all stay as they are, so that it later fails by itself.
 *
 * Never stored Blobs: Chromium hangs for good on a join in which a lost one comes before a sound one.
 */
export async function readTogether(files: Sendable[]): Promise<Sendable[]> {
  if (files.length < 2 || !files.every((file) => file instanceof File)) return files;
  const size = files.reduce((sum, file) => sum + file.size, 0);
  const whole = size > READ_TOGETHER_BYTES ? undefined : await new Blob(files).arrayBuffer().catch(() => undefined);
  if (whole?.byteLength !== size) return files;
  let end = 0;
  return files.map((file) => {
    end += file.size;
    return new Uint8Array(whole.slice(end - file.size, end));
  });
}

export async function readSource({ data, entry }: Source<Sendable>, allowance: number): Promise<Bytes> {
  if (entry?.refusal) throw new Error(entry.refusal);
  const size = entry?.size ?? (data instanceof Blob ? data.size : data.length);
  if (size > READ_AT_ONCE_BYTES) {
    const head = await bytesOf(data.slice(0, HEAD_BYTES));
    refuseEarly(entry ? unpackHead(entry, head, HEAD_BYTES) : head, size);
    needs(2 * size, allowance);
  }
  const packed = await bytesOf(data);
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

export async function withFile<T>(data: Sendable, allowance: number, use: (file: PictureFile) => T): Promise<T> {
  const bytes = await readSource({ data }, allowance);
  using file = new PictureFile(bytes);
  await makeReadable(file, bytes, allowance);
  return use(file);
}

/** The pixels that descriptors come from. For a working copy, those are its own. */
export function workingPixels(data: Sendable, allowance = Number.POSITIVE_INFINITY): Promise<Pixels> {
  return withFile(data, allowance, (file) => file.workingPixels());
}

export function decodeWorkingCopy(bytes: Uint8Array): Pixels {
  using file = new PictureFile(bytes);
  return file.decode();
}

// Reading and joining the bytes that the core leaves outside its own memory.
import type { Data, FileForm } from "../generated/lookalike.js";
import { host } from "./host.ts";
import { type Bytes, namedError } from "./protocol.ts";

/** WebKit stores a slice of a file as the whole file, and after a restart reads it from the file's start. */
const MANGLES_SLICES = /AppleWebKit/.test(navigator.userAgent) && !/Chrome\//.test(navigator.userAgent);

export const unreadable = () =>
  namedError("Unreadable", "The file can no longer be read: it was moved, changed or deleted.");

export async function bytesOf(data: Data): Promise<Bytes> {
  if (data instanceof Uint8Array) return data;
  if (!(data instanceof Blob)) return data.decrypted();
  const buffer = await data
    .arrayBuffer()
    .catch(() => host.read(data))
    .catch(() => Promise.reject(unreadable()));
  return new Uint8Array(buffer);
}

/** A form that can be posted or stored. A view would take its whole buffer along. */
export async function portable(data: Data): Promise<Blob | Bytes> {
  if (data instanceof Blob) return data;
  const bytes = await bytesOf(data);
  return bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice();
}

export async function blobOf(data: Data, type: string): Promise<Blob> {
  return data instanceof Blob ? data.slice(0, data.size, type) : new Blob([await bytesOf(data)], { type });
}

/** In memory a file is plain bytes, because a browser moves Blobs to the disk when it has many. */
export async function join(pieces: Data[], form: FileForm): Promise<Blob | Bytes> {
  const only = pieces.length === 1 ? pieces[0] : undefined;
  const staysAsItIs = form === "memory" || (form === "blob" && (only instanceof File || !MANGLES_SLICES));
  if (only instanceof Blob && staysAsItIs) return only;
  const areBlobs = pieces.length > 1 && pieces.every((piece) => piece instanceof Blob);
  const parts = await Promise.all((areBlobs ? [new Blob(pieces)] : pieces).map(bytesOf));
  if (form === "blob") return new Blob(parts);
  if (parts.length === 1) return portable(parts[0] as Bytes);
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

// The large parts of the product travel inside the page, gzipped and in base64, and are unpacked on first use.
import type { AssetName, Bytes } from "../workers/protocol.ts";

const unpacked = new Map<AssetName, Promise<Blob>>();

async function unpack(name: AssetName): Promise<Blob> {
  const element = document.getElementById(`asset-${name}`);
  if (!element?.textContent) throw new Error("This file is incomplete. Download or copy it again.");
  const text = atob(element.textContent);
  element.remove();
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

/** A Blob holds it between uses, outside the page's own memory. */
export async function asset(name: AssetName): Promise<Bytes> {
  const blob = unpacked.get(name) ?? unpack(name);
  unpacked.set(name, blob);
  return new Uint8Array(await (await blob).arrayBuffer());
}

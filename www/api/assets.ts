// The large parts of the product travel inside the page, gzipped and in base64, and are unpacked on first use.
// The site leaves the largest beside the page, so that its first screen does not wait for it.
import type { AssetName, Bytes } from "../workers/protocol.ts";

/** Characters of base64 that are decoded between two frames. */
const SLICE = 1 << 20;

const unpacked = new Map<AssetName, Promise<Blob>>();

/** Lets the page paint and answer input between two slices of work. */
export function breathe(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(undefined);
  }).finally(() => port1.close());
}

export async function decoded(base64: string): Promise<Blob> {
  const slices: Bytes[] = [];
  for (let start = 0; start < base64.length; start += SLICE) {
    if (start > 0) await breathe();
    const text = atob(base64.slice(start, start + SLICE));
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    slices.push(bytes);
  }
  return new Blob(slices);
}

async function fetched(address: string): Promise<Blob> {
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok) throw new Error("The deep network could not be fetched from this site. Go online once.");
  return response.blob();
}

async function unpack(name: AssetName): Promise<Blob> {
  const element = document.getElementById(`asset-${name}`);
  const [address, text] = [element?.dataset.address, element?.textContent];
  if (!address && !text) throw new Error("This file is incomplete. Download or copy it again.");
  const packed = await (address ? fetched(address) : decoded(text ?? ""));
  const blob = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  element?.remove();
  return blob;
}

/** A Blob holds it between uses, outside the page's own memory. After a failure, the next use tries again. */
export async function asset(name: AssetName): Promise<Bytes> {
  const blob = unpacked.get(name) ?? unpack(name);
  unpacked.set(name, blob);
  blob.catch(() => unpacked.delete(name));
  return new Uint8Array(await (await blob).arrayBuffer());
}

const scripts = new Map<AssetName, Promise<unknown>>();

async function runScript(name: AssetName): Promise<unknown> {
  const element = document.createElement("script");
  element.src = URL.createObjectURL(new Blob([await asset(name)], { type: "text/javascript" }));
  await new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error("The browser refused to run a part of this page."));
    document.body.append(element);
  });
  URL.revokeObjectURL(element.src);
  return Reflect.get(window, `${name}Asset`);
}

/** The exports of a module that travels as an asset. See `SCRIPTS` in scripts/page-plugin.mjs. */
export function scriptAsset<Exports>(name: AssetName): Promise<Exports> {
  if (!scripts.has(name)) scripts.set(name, runScript(name));
  return scripts.get(name) as Promise<Exports>;
}

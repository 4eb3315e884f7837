// AVIF and HEIC have no fit Rust decoder. The browser reads the one, and libheif, loaded on first use, the other.
import { host } from "../workers/host.ts";

interface HeifImage {
  handle: unknown;
  is_primary(): boolean;
  free(): void;
}

interface HeifPixels {
  /** Set if decoding failed. */
  code?: unknown;
  image: unknown;
  channels: { width: number; height: number; stride: number; data: Uint8Array }[];
}

interface Libheif {
  HeifDecoder: new () => { decode(bytes: Uint8Array): HeifImage[]; decoder: unknown };
  heif_colorspace: { heif_colorspace_RGB: unknown };
  heif_chroma: { heif_chroma_interleaved_RGBA: unknown };
  heif_js_decode_image2(handle: unknown, space: unknown, chroma: unknown): Promise<HeifPixels | undefined>;
  heif_image_release(image: unknown): void;
  heif_context_free(context: unknown): void;
}

declare const libheif: (options: { wasmBinary: ArrayBuffer }) => Libheif;
declare function importScripts(url: string): void;

const DAMAGED = "The picture is damaged and cannot be read.";
let loading: Promise<Libheif> | undefined;

async function loadLibheif(): Promise<Libheif> {
  const [glue, wasm] = await Promise.all([host.asset("heif-glue"), host.asset("heif-wasm")]);
  // Opened from a file, Chromium lets a worker load only a URL of its own, and WebKit may read none of a worker's Blobs.
  try {
    importScripts(URL.createObjectURL(new Blob([glue], { type: "text/javascript" })));
  } catch {
    importScripts(await host.scriptUrl("heif-glue"));
  }
  return libheif({ wasmBinary: wasm.buffer });
}

/** libheif's own `display` decodes in a timer, where an exception is lost and its callback never comes. */
async function pixelsOf(library: Libheif, { handle }: HeifImage): Promise<ImageData | undefined> {
  const { heif_colorspace_RGB } = library.heif_colorspace;
  const { heif_chroma_interleaved_RGBA } = library.heif_chroma;
  const decoded = await library.heif_js_decode_image2(handle, heif_colorspace_RGB, heif_chroma_interleaved_RGBA);
  const rgba = decoded?.code ? undefined : decoded?.channels[0];
  if (!rgba) return undefined;
  const { width, height, stride, data } = rgba;
  const pixels = new ImageData(width, height);
  for (let y = 0; y < height; y++) pixels.data.set(data.subarray(y * stride, y * stride + 4 * width), 4 * width * y);
  library.heif_image_release(decoded?.image);
  return pixels;
}

async function primaryPicture(library: Libheif, bytes: Uint8Array): Promise<ImageData | undefined> {
  const decoder = new library.HeifDecoder();
  const images = decoder.decode(bytes);
  const image = images.find((candidate) => candidate.is_primary()) ?? images[0];
  const pixels = image && (await pixelsOf(library, image));
  for (const image of images) image.free();
  library.heif_context_free(decoder.decoder);
  return pixels;
}

export async function decodeHeic(bytes: Uint8Array): Promise<ImageData> {
  loading ??= loadLibheif();
  const pixels = await primaryPicture(await loading, bytes).catch((cause) => {
    // An exception leaves libheif's memory in an unknown state, so the next file gets a new instance.
    loading = undefined;
    throw new Error(DAMAGED, { cause });
  });
  if (!pixels) throw new Error(DAMAGED);
  return pixels;
}

export async function decodeAvif(bytes: Uint8Array<ArrayBuffer>): Promise<ImageData> {
  const bitmap = await createImageBitmap(new Blob([bytes], { type: "image/avif" })).catch(() => {
    throw new Error("The picture is damaged, or this browser cannot read AVIF.");
  });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context?.drawImage(bitmap, 0, 0);
  bitmap.close();
  if (!context) throw new Error("The picture is too large for this browser to decode.");
  return context.getImageData(0, 0, width, height);
}

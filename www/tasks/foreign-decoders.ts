// AVIF and HEIC have no fit Rust decoder. The browser reads the one, and libheif, loaded on first use, the other.
import { host } from "../workers/host.ts";

interface HeifImage {
  get_width(): number;
  get_height(): number;
  is_primary(): boolean;
  display(target: ImageData, done: (filled: ImageData | null) => void): void;
  free(): void;
}

interface Libheif {
  HeifDecoder: new () => { decode(bytes: Uint8Array): HeifImage[]; decoder: unknown };
  heif_context_free(context: unknown): void;
}

declare const libheif: (options: { wasmBinary: ArrayBuffer }) => Libheif;
declare function importScripts(url: string): void;

const DAMAGED = "The picture is damaged and cannot be read.";
let loading: Promise<Libheif> | undefined;

async function loadLibheif(): Promise<Libheif> {
  const [glue, wasm] = await Promise.all([host.asset("heif-glue"), host.asset("heif-wasm")]);
  importScripts(URL.createObjectURL(new Blob([glue], { type: "text/javascript" })));
  return libheif({ wasmBinary: wasm.buffer });
}

export async function decodeHeic(bytes: Uint8Array): Promise<ImageData> {
  loading ??= loadLibheif();
  const library = await loading;
  const decoder = new library.HeifDecoder();
  const images = decoder.decode(bytes);
  try {
    const image = images.find((candidate) => candidate.is_primary()) ?? images[0];
    const filled =
      image &&
      (await new Promise<ImageData | null>((resolve) =>
        image.display(new ImageData(image.get_width(), image.get_height()), resolve),
      ));
    if (!filled) throw new Error(DAMAGED);
    return filled;
  } finally {
    for (const image of images) image.free();
    library.heif_context_free(decoder.decoder);
  }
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

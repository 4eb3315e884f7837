// A course file is this very page, with a collection in elements of its own. Writing one, and reading the one that this is.
import type { AssetName } from "../workers/protocol.ts";
import { assetMarkup, PART_LENGTH } from "./asset-markup.ts";
import { asset, breathe, decoded } from "./assets.ts";

export interface CourseMark {
  /** Tells this file's collection from any other. */
  id: string;
  name: string;
}

/** A multiple of three, so that each part is base64 by itself. */
const PART_BYTES = (3 * PART_LENGTH) / 4;
const PART = '<script type="application/zip" class="course-part">';
const END = "</script>\n";

// Taken before the page has drawn or unpacked anything.
const head = document.head.cloneNode(true) as HTMLHeadElement;
const assetNames = [...document.querySelectorAll("[id^=asset-]")].map(
  ({ id }) => id.replace("asset-", "") as AssetName,
);
const markElement = document.querySelector<HTMLElement>("meta[name=course]");

/** The course that this page carries, if any. */
export const carriedCourse = markElement ? ({ ...markElement.dataset } as unknown as CourseMark) : undefined;

/** Takes the carried collection out of the page. It is decoded only if it is `wanted`. */
export async function takeCarried(wanted: boolean): Promise<Blob> {
  const parts: Blob[] = [];
  for (const element of document.querySelectorAll(".course-part")) {
    element.remove();
    if (!wanted) continue;
    // A file that is cut short may end in the middle of a part. The ZIP is then refused for what it lacks.
    parts.push(await decoded(element.textContent ?? "").catch(() => new Blob()));
    await breathe();
  }
  return new Blob(parts);
}

function base64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*?base64,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

async function packAssets(): Promise<Blob> {
  const parts: Blob[] = [];
  for (const name of assetNames) {
    const packed = new Blob([await asset(name)]).stream().pipeThrough(new CompressionStream("gzip"));
    parts.push(new Blob([assetMarkup(name, await base64(await new Response(packed).blob()))]));
  }
  return new Blob(parts);
}

let packedAssets: Blob | undefined;

/** The page up to its collection. The name is set on an element and serialised, so that it is never read as markup. */
async function pageStart(mark: CourseMark): Promise<Blob> {
  const own = head.cloneNode(true) as HTMLHeadElement;
  // Only the site has a manifest, and may reach its own origin.
  for (const element of own.querySelectorAll("link[rel=manifest], meta[name=course]")) element.remove();
  const policy = own.querySelector("meta[http-equiv=Content-Security-Policy]") as HTMLMetaElement;
  policy.content = policy.content.replace(/manifest-src[^;]*; /, "").replaceAll(" 'self'", "");
  const element = Object.assign(document.createElement("meta"), { name: "course" });
  Object.assign(element.dataset, mark);
  own.append(element);
  packedAssets ??= await packAssets();
  const app =
    '<div id="app"><noscript>Lookalike needs JavaScript, which is switched off in this browser.</noscript></div>';
  return new Blob([`<!doctype html>\n<html lang="en">${own.outerHTML}<body>${app}\n`, packedAssets]);
}

/** The length of the page that carries a collection of `bytes`. */
export async function coursePageSize(mark: CourseMark, bytes: number): Promise<number> {
  const tags = Math.ceil(bytes / PART_BYTES) * (PART.length + END.length);
  return (await pageStart(mark)).size + 4 * Math.ceil(bytes / 3) + tags;
}

export async function coursePage(
  mark: CourseMark,
  archive: Blob,
  onPart: (done: number, total: number) => void,
): Promise<Blob> {
  const [parts, total] = [[await pageStart(mark)], Math.ceil(archive.size / PART_BYTES)];
  for (let part = 0; part < total; part++) {
    onPart(part, total);
    parts.push(new Blob([PART, await base64(archive.slice(part * PART_BYTES, (part + 1) * PART_BYTES)), END]));
  }
  return new Blob([...parts, "</body></html>\n"], { type: "text/html" });
}

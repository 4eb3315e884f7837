import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { lookalike } from "../api/lookalike.ts";
import type { Collection, Id } from "../api/types.ts";
import { collection } from "../shell/state.ts";

const THUMBNAILS_KEPT = 300;
const THUMBNAILS_AT_ONCE = 24;
const PAINTING_MILLISECONDS = 40;

interface Link {
  url?: string;
  loaded: Promise<unknown>;
}

/** The most recently used last. */
const links = new Map<Id, Link>();
let owner: Collection | undefined;
/** The request that those join which are drawn in the same go. */
let request: { ids: Id[]; urls: Promise<(string | undefined)[] | undefined> } | undefined;

async function urlOf(id: Id): Promise<string | undefined> {
  if (!request || request.ids.length === THUMBNAILS_AT_ONCE) {
    const [ids, from] = [[] as Id[], owner];
    const send = () => {
      request = undefined;
      return from?.thumbnailUrls(ids).catch(() => undefined);
    };
    request = { ids, urls: Promise.resolve().then(send) };
  }
  const { ids, urls } = request;
  const place = ids.push(id) - 1;
  return (await urls)?.[place];
}

function linkTo(id: Id): Link {
  if (owner !== collection.peek()) {
    links.clear();
    request = undefined;
  }
  owner = collection.peek();
  const link: Link = links.get(id) ?? { loaded: urlOf(id).then((url) => Object.assign(link, { url })) };
  links.delete(id);
  links.set(id, link);
  if (links.size > THUMBNAILS_KEPT) links.delete(links.keys().next().value as Id);
  return link;
}

/** Resolves when the browser has had the time to paint the thumbnails of `ids`. */
export async function thumbnailsPainted(ids: Id[]): Promise<void> {
  await Promise.all(ids.map((id) => links.get(id)?.loaded));
  await new Promise((resolve) => setTimeout(resolve, PAINTING_MILLISECONDS));
}

/** A thumbnail that is only passing through the view is not fetched. */
export function Thumbnail({ id, alt = "", isPassing = false }: { id: Id; alt?: string; isPassing?: boolean }) {
  const link = useMemo(() => (isPassing && !links.has(id) ? undefined : linkTo(id)), [id, isPassing]);
  const [, setLoaded] = useState<Link>();
  useLayoutEffect(() => void (link?.url ?? link?.loaded.then(() => setLoaded(link))), [link]);
  return link?.url ? (
    <img class="thumbnail" src={link.url} alt={alt} draggable={false} decoding="async" />
  ) : (
    <span class="thumbnail" />
  );
}

export function BlobImage({
  blob,
  alt,
  class: className,
}: {
  blob: Blob | Uint8Array<ArrayBuffer>;
  alt: string;
  class?: string;
}) {
  const url = useMemo(
    () => URL.createObjectURL(blob instanceof Blob ? blob : new Blob([blob], { type: "image/png" })),
    [blob],
  );
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return <img class={className} src={url} alt={alt} draggable={false} />;
}

const views = new WeakMap<Blob, Promise<Blob>>();

/** A picture from outside the collection, in a format that any browser shows. Rejects if it is no picture. */
function viewOf(picture: Blob): Promise<Blob> {
  const view = views.get(picture) ?? lookalike.view(picture, { longest: 512 });
  views.set(picture, view);
  return view;
}

/** Those of `files` that are pictures. */
export async function picturesAmong<T extends Blob>(files: T[]): Promise<T[]> {
  const outcomes = await Promise.allSettled(files.map(viewOf));
  return files.filter((_, place) => outcomes[place]?.status === "fulfilled");
}

function OutsidePicture({ picture, alt }: { picture: Blob; alt: string }) {
  const [view, setView] = useState<Blob>();
  useEffect(() => {
    // The search or the lesson that uses it says why it cannot be read.
    viewOf(picture).then(setView, () => {});
  }, [picture]);
  return view ? <BlobImage class="thumbnail" blob={view} alt={alt} /> : <span class="thumbnail" />;
}

export function AnyPicture({ picture, alt = "" }: { picture: Id | Blob; alt?: string }) {
  return picture instanceof Blob ? (
    <OutsidePicture key={picture} picture={picture} alt={alt} />
  ) : (
    <Thumbnail id={picture} alt={alt} />
  );
}

import { useRef } from "preact/hooks";
import type { Collection, ImageInfo } from "../api/types.ts";
import { BlobImage, Thumbnail } from "./Thumbnail.tsx";
import { useTask } from "./task.tsx";

/** Enough for a screen. Zooming in fetches the rest. */
const FITTED_SIDE = 2560;
const LARGEST_SIDE = 10_000;

/** A picture to zoom on. Its thumbnail shows until it has been read. */
export function LargePicture({
  collection,
  image,
  isZoomed,
}: {
  collection: Collection;
  image: ImageInfo;
  isZoomed: boolean;
}) {
  const { id, path, width, height } = image;
  const wasZoomed = useRef(false);
  wasZoomed.current ||= isZoomed;
  const longest = Math.min(Math.max(width, height), wasZoomed.current ? LARGEST_SIDE : FITTED_SIDE);
  const view = useTask((job) => collection.view(id, { ...job, longest }), [longest]);
  if (view.error) return <p role="alert">{view.error}</p>;
  return view.value ? <BlobImage blob={view.value} alt={path} /> : <Thumbnail id={id} />;
}

// Wheel, pinch and drag on pictures. Those in one frame all follow each other.
import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomBehavior, zoom, zoomIdentity } from "d3-zoom";
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ImageInfo } from "../api/types.ts";
import { useWidth } from "./width.ts";

const MOST_ZOOM = 64;
const PAN_STEP = 80;

/** By how much each key zooms. */
export const ZOOM_KEYS: Record<string, number> = { "+": 2, "=": 2, "-": 0.5 };
const PAN_KEYS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** How far an arrow key moves what is shown at this `scale`. */
export const panOf = (key: string, scale: number) =>
  PAN_KEYS[key]?.map((way) => (way * PAN_STEP) / scale) as [number, number] | undefined;

/** Zooms the elements of class `viewer` in `frame`, which are of one size. It starts over when `subject` changes. */
export function useZoom(frame: RefObject<HTMLElement | null>, subject: unknown) {
  const [{ x, y, k }, setTransform] = useState(zoomIdentity);
  const panes = () => select(frame.current as HTMLElement).selectAll<HTMLElement, unknown>(".viewer");
  const [behaviour] = useState((): ZoomBehavior<HTMLElement, unknown> => {
    let isPassingOn = false;
    return zoom<HTMLElement, unknown>().on("zoom", function ({ transform }: D3ZoomEvent<HTMLElement, unknown>) {
      if (isPassingOn) return;
      setTransform(transform);
      isPassingOn = true;
      behaviour.transform(
        panes().filter((_, place, all) => all[place] !== this),
        transform,
      );
      isPassingOn = false;
    });
  });
  const width = useWidth(frame);
  const first = () => panes().filter((_, place) => place === 0);
  useLayoutEffect(() => {
    behaviour
      .scaleExtent([1, MOST_ZOOM])
      .constrain((transform, extent) => zoom().constrain()(transform, extent, extent));
    panes().call(behaviour).call(behaviour.transform, zoomIdentity);
  }, [subject, width]);

  const scaleTo = (scale: number) => behaviour.scaleTo(first(), scale);
  return {
    scale: k,
    scaleTo,
    style: { "--zoom": `translate(${x}px, ${y}px) scale(${k})` },
    /** Switches between fitting, and one pixel of the largest of `images` for each of the screen's. */
    toggleActualSize(images: ImageInfo[]) {
      const { width = 1, height = 1 } = first().node()?.getBoundingClientRect() ?? {};
      const scales = images.map((image) => Math.max(image.width / width, image.height / height));
      scaleTo(k === 1 ? Math.max(...scales) / devicePixelRatio : 1);
    },
    /** Plus and minus zoom, and Shift with an arrow moves. Gives whether the key was one of these. */
    takeKey({ key, shiftKey }: KeyboardEvent): boolean {
      const [factor, pan] = [ZOOM_KEYS[key], shiftKey ? panOf(key, k) : undefined];
      if (factor) scaleTo(k * factor);
      if (pan) behaviour.translateBy(first(), ...pan);
      return Boolean(factor || pan);
    },
  };
}

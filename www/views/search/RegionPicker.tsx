// The query, on which a box can be dragged, or moved with the keyboard.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Id, Region } from "../../api/types.ts";
import { AnyPicture } from "../../parts/Thumbnail.tsx";

const SMALLEST_SIDE = 0.04;
const KEY_STEP = 0.05;
const MIDDLE: Region = [0.25, 0.25, 0.5, 0.5];

const clamp = (value: number, least = 0, most = 1) => Math.max(least, Math.min(most, value));

const aspectOf = ({ naturalWidth, naturalHeight }: HTMLImageElement) => naturalWidth / naturalHeight;

function nudged([left, top, width, height]: Region, { key, shiftKey }: KeyboardEvent): Region {
  const across = KEY_STEP * (Number(key === "ArrowRight") - Number(key === "ArrowLeft"));
  const down = KEY_STEP * (Number(key === "ArrowDown") - Number(key === "ArrowUp"));
  return shiftKey
    ? [left, top, clamp(width + across, KEY_STEP, 1 - left), clamp(height + down, KEY_STEP, 1 - top)]
    : [clamp(left + across, 0, 1 - width), clamp(top + down, 0, 1 - height), width, height];
}

export function RegionPicker({
  picture,
  region,
  onRegion,
}: {
  picture: Id | Blob;
  region?: Region;
  onRegion(region: Region): void;
}) {
  const [draft, setDraft] = useState<Region>();
  const [aspect, setAspect] = useState(1);
  const origin = useRef<[number, number]>(undefined);
  const abandon = () => {
    origin.current = undefined;
    setDraft(undefined);
  };
  // A box that was never confirmed must not stay on show beside results that do not use it.
  useLayoutEffect(abandon, [picture, region]);
  const pointOf = ({ currentTarget, clientX, clientY }: PointerEvent): [number, number] => {
    const { left, top, width, height } = (currentTarget as HTMLElement).getBoundingClientRect();
    return [clamp((clientX - left) / width), clamp((clientY - top) / height)];
  };
  const begin = (event: PointerEvent) => {
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    origin.current = pointOf(event);
  };
  const drag = (event: PointerEvent) => {
    if (!origin.current) return;
    const [[x0, y0], [x1, y1]] = [origin.current, pointOf(event)];
    setDraft([Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)]);
  };
  const finish = () => {
    if (draft && Math.min(draft[2], draft[3]) >= SMALLEST_SIDE) onRegion(draft);
    abandon();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") abandon();
    if (!event.key.startsWith("Arrow") || event.altKey) return;
    event.preventDefault();
    setDraft(nudged(draft ?? region ?? MIDDLE, event));
  };
  const [left, top, width, height] = (draft ?? region ?? []).map((fraction) => `${100 * fraction}%`);
  return (
    <button
      type="button"
      class="region-picker"
      style={{ "--aspect": aspect }}
      onLoadCapture={({ target }) => setAspect(aspectOf(target as HTMLImageElement))}
      aria-label="The query. To search with a part, move a box with the arrow keys, size it with Shift, and press Enter."
      onPointerDown={begin}
      onPointerMove={drag}
      onClick={finish}
      onPointerUp={finish}
      onPointerCancel={abandon}
      onKeyDown={onKeyDown}
      onBlur={abandon}
    >
      <AnyPicture picture={picture} />
      {left && <span class={draft ? "region draft" : "region"} style={{ left, top, width, height }} />}
      {draft && !origin.current && <span class="prompt">Press Enter to search with this box</span>}
    </button>
  );
}

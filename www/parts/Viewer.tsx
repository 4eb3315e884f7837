// One picture at full size.
import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Collection, Id } from "../api/types.ts";
import { searchWith } from "../shell/route.ts";
import { attempt } from "../shell/state.ts";
import { closeDialogs, inform } from "./dialogs.tsx";
import { saveAs } from "./download.ts";
import { bytes, count, fileName } from "./format.ts";
import { IconButton } from "./Icon.tsx";
import { BlobImage, Thumbnail } from "./Thumbnail.tsx";
import { useTask } from "./task.tsx";
import { useWidth } from "./width.ts";

const MOST_ZOOM = 32;

/** Wheel, pinch and drag on `frame`. It starts over when `subject` changes. */
function useZoom(frame: RefObject<HTMLDivElement | null>, subject: unknown) {
  const [transform, setTransform] = useState(zoomIdentity);
  const [behaviour] = useState(() =>
    zoom<HTMLDivElement, unknown>().on("zoom", (event) => setTransform(event.transform)),
  );
  const target = () => select(frame.current as HTMLDivElement);
  const width = useWidth(frame);
  const scaleTo = (scale: number) => behaviour.scaleTo(target(), scale);
  useLayoutEffect(() => {
    const { clientWidth, clientHeight } = frame.current as HTMLDivElement;
    behaviour.scaleExtent([1, MOST_ZOOM]).translateExtent([
      [0, 0],
      [clientWidth, clientHeight],
    ]);
    target().call(behaviour).call(behaviour.transform, zoomIdentity);
  }, [subject, width]);
  return { transform, scaleTo };
}

function Viewer({ collection, ids, first }: { collection: Collection; ids: ArrayLike<Id>; first: number }) {
  const [place, setPlace] = useState(first);
  const id = ids[place] as Id;
  const { value: [image] = [] } = useTask(() => collection.images([id]), [id]);
  const view = useTask(() => collection.view(id), [id]);
  const move = (step: number) => setPlace((at) => Math.max(0, Math.min(ids.length - 1, at + step)));
  const frame = useRef<HTMLDivElement>(null);
  const {
    transform: { x, y, k },
    scaleTo,
  } = useZoom(frame, id);
  const showActualSize = (isOn: boolean) => {
    const { naturalWidth = 0, naturalHeight = 0, width = 1, height = 1 } = frame.current?.querySelector("img") ?? {};
    scaleTo(isOn ? Math.max(naturalWidth / width, naturalHeight / height) : 1);
  };
  useEffect(() => {
    const onKey = ({ key, altKey, ctrlKey, metaKey }: KeyboardEvent) => {
      if (altKey || ctrlKey || metaKey) return;
      move({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0);
      const factor = { "+": 2, "=": 2, "-": 0.5 }[key];
      if (factor) scaleTo(k * factor);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [k]);
  const search = () => {
    closeDialogs();
    searchWith(id);
  };
  const save = async () => image && saveAs(await collection.original(id), fileName(image.path));
  return (
    <>
      <div ref={frame} class="viewer" style={{ "--zoom": `translate(${x}px, ${y}px) scale(${k})` }}>
        {view.value && !view.running ? <BlobImage blob={view.value} alt={image?.path ?? ""} /> : <Thumbnail id={id} />}
      </div>
      {view.error && <p role="alert">{view.error}</p>}
      {image && (
        <p class="muted">
          <strong>{image.path}</strong> · {count(image.width)} × {count(image.height)} · {image.format.toUpperCase()} ·{" "}
          {bytes(image.size)}
          {image.label && ` · category ${image.label}`}
          {image.damaged && " · damaged: the file is cut short"}
          {!image.hasOriginal && " · only the working copy was kept"}
        </p>
      )}
      <div class="row">
        <IconButton icon="back" label="Previous picture" disabled={place === 0} onClick={() => move(-1)} />
        <IconButton icon="forward" label="Next picture" disabled={place === ids.length - 1} onClick={() => move(1)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => scaleTo(k * 2)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => scaleTo(k / 2)} />
        <button type="button" onClick={() => showActualSize(k === 1)}>
          {k === 1 ? "Actual size" : "Fit the screen"}
        </button>
        <button type="button" class="push" disabled={!image?.hasOriginal} onClick={() => attempt(save)}>
          Save the original
        </button>
        <button type="button" class="main" onClick={search}>
          Search with this
        </button>
      </div>
    </>
  );
}

export function openViewer(collection: Collection, ids: ArrayLike<Id>, first = 0): void {
  inform("Full size", <Viewer collection={collection} ids={ids} first={first} />);
}

// One picture at full size.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Collection, Id } from "../api/types.ts";
import { searchWith } from "../shell/route.ts";
import { attempt } from "../shell/state.ts";
import { closeDialogs } from "./dialogs.tsx";
import { saveAs } from "./download.ts";
import { ABSENCES, bytes, count, dateOf, fileName } from "./format.ts";
import { fillScreen } from "./full-screen.ts";
import { IconButton } from "./Icon.tsx";
import { LargePicture } from "./LargePicture.tsx";
import { useTask } from "./task.tsx";
import { useZoom } from "./zoom.ts";

function Viewer({ collection, ids, first }: { collection: Collection; ids: ArrayLike<Id>; first: number }) {
  const [place, setPlace] = useState(first);
  const id = ids[place] as Id;
  const { value: [image] = [] } = useTask(() => collection.images([id]), [id]);
  const move = (step: number) => setPlace((at) => Math.max(0, Math.min(ids.length - 1, at + step)));
  const frame = useRef<HTMLDivElement>(null);
  const { scale, scaleTo, style, toggleActualSize, takeKey } = useZoom(frame, id);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.altKey || event.ctrlKey || event.metaKey || takeKey(event)) return;
      move({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0);
      if (event.key.toLowerCase() === "z" && image) toggleActualSize([image]);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  const search = () => {
    closeDialogs();
    searchWith(id);
  };
  const save = async () => image && saveAs(await collection.original(id), fileName(image.path));
  return (
    <>
      <div ref={frame} class="panes" style={style}>
        <div class="viewer">
          {image && <LargePicture key={image.id} collection={collection} image={image} isZoomed={scale > 1} />}
        </div>
      </div>
      {image && (
        <p class="muted">
          <strong>{image.path}</strong> · {count(image.width)} × {count(image.height)} · {image.format.toUpperCase()} ·{" "}
          {bytes(image.size)}
          {image.label && ` · category ${image.label}`}
          {image.absence && ` · ${ABSENCES[image.absence].toLowerCase()}`}
          {image.damaged && " · damaged: the file is cut short"}
          {!image.hasOriginal && " · only the working copy was kept"}
          <br />
          {[dateOf(image), image.camera, image.exposure].filter(Boolean).join(" · ")}
        </p>
      )}
      <div class="row">
        <IconButton icon="back" label="Previous picture" disabled={place === 0} onClick={() => move(-1)} />
        <IconButton icon="forward" label="Next picture" disabled={place === ids.length - 1} onClick={() => move(1)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => scaleTo(scale * 2)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => scaleTo(scale / 2)} />
        <button type="button" onClick={() => image && toggleActualSize([image])}>
          {scale === 1 ? "Actual size" : "Fit the screen"}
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
  fillScreen("Full size", <Viewer collection={collection} ids={ids} first={first} />);
}

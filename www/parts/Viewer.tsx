// One picture at full size.
import { useEffect, useState } from "preact/hooks";
import type { Collection, Id } from "../api/types.ts";
import { searchWith } from "../shell/route.ts";
import { attempt } from "../shell/state.ts";
import { closeDialogs, inform } from "./dialogs.tsx";
import { download } from "./download.ts";
import { Switch } from "./fields.tsx";
import { bytes, count, fileName } from "./format.ts";
import { IconButton } from "./Icon.tsx";
import { BlobImage, Thumbnail } from "./Thumbnail.tsx";
import { useTask } from "./task.tsx";

function Viewer({ collection, ids, first }: { collection: Collection; ids: ArrayLike<Id>; first: number }) {
  const [place, setPlace] = useState(first);
  const [isActualSize, setActualSize] = useState(false);
  const id = ids[place] as Id;
  const { value: [image] = [] } = useTask(() => collection.images([id]), [id]);
  const view = useTask(() => collection.view(id), [id]);
  const move = (step: number) => setPlace((at) => Math.max(0, Math.min(ids.length - 1, at + step)));
  useEffect(() => {
    const onKey = ({ key }: KeyboardEvent) => move({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const search = () => {
    closeDialogs();
    searchWith(id);
  };
  const save = async () =>
    image && download(await collection.original(id), fileName(image.path).replace(/\.[^.]*$/, ""), image.format);
  return (
    <>
      <div class={isActualSize ? "viewer actual" : "viewer"}>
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
        <Switch label="Actual size" value={isActualSize} onChange={setActualSize} />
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

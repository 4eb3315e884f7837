// A group that the user called "not duplicates", and the way to bring it back.
import type { Dismissal } from "../../api/duplicates.ts";
import type { Collection } from "../../api/types.ts";
import { count } from "../../parts/format.ts";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { useTask } from "../../parts/task.tsx";
import { openViewer } from "../../parts/Viewer.tsx";
import { attempt } from "../../shell/state.ts";

const MOST_SHOWN = 12;

interface Props {
  collection: Collection;
  dismissal: Dismissal;
  refresh(): void;
}

export function Dismissed({ collection, dismissal: { number, ids }, refresh }: Props) {
  const { value: images = [] } = useTask(() => collection.images(ids.slice(0, MOST_SHOWN)), [String(ids)]);
  const bringBack = () => attempt(() => collection.undoDismissal(number).then(refresh));
  return (
    <>
      <ul class="cards review">
        {images.map(({ id, path }, place) => (
          <li key={id}>
            <button
              type="button"
              class="pick"
              aria-label={`Open ${path} at full size`}
              onClick={() => openViewer(collection, ids, place)}
            >
              <Thumbnail id={id} />
            </button>
            <strong class="path">{path}</strong>
          </li>
        ))}
      </ul>
      <div class="row">
        <button type="button" onClick={(event) => event.detail < 2 && bringBack()}>
          Bring this group back
        </button>
        {ids.length > MOST_SHOWN && <span class="muted">It has {count(ids.length)} pictures.</span>}
      </div>
    </>
  );
}

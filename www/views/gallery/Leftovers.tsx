// The pictures that outlived their files, which stay until the user drops them.
import type { Collection } from "../../api/types.ts";
import { plural } from "../../parts/format.ts";
import { removePictures } from "../../parts/removing.ts";
import { calmRevision, useTask } from "../../parts/task.tsx";
import { go, route } from "../../shell/route.ts";
import { attempt } from "../../shell/state.ts";

const KINDS = {
  missing: ["picture whose file is gone", "pictures whose files are gone"],
  changed: ["earlier version", "earlier versions"],
} as const;

type Absence = keyof typeof KINDS;

function Kind({ collection, absence, ids }: { collection: Collection; absence: Absence; ids: Uint32Array }) {
  const isShown = route.value.absence === absence;
  const [one, many] = KINDS[absence];
  const pictures = plural(ids.length, one, many);
  const showAll = () => go({ view: "pictures" });
  const drop = () => removePictures(collection, [...ids]).then(() => isShown && showAll());
  return (
    <span class="row">
      {pictures}
      <button
        type="button"
        class="small"
        aria-label={isShown ? undefined : `Show ${pictures}`}
        onClick={isShown ? showAll : () => go({ view: "pictures", absence })}
      >
        {isShown ? "Show all pictures" : "Show"}
      </button>
      <button
        type="button"
        class="small"
        aria-label={`Drop ${pictures}`}
        disabled={ids.length === 0}
        onClick={() => attempt(drop)}
      >
        Drop
      </button>
    </span>
  );
}

export function Leftovers({ collection }: { collection: Collection }) {
  const find = async (absence: Absence) => ({ absence, ids: await collection.browse({ absence }) });
  const { value: all = [] } = useTask(() => Promise.all([find("missing"), find("changed")]), [calmRevision.value]);
  const kinds = all.filter(({ absence, ids }) => ids.length > 0 || route.value.absence === absence);
  if (kinds.length === 0) return null;
  return (
    <div class="banner warning leftovers">
      {kinds.map((kind) => (
        <Kind key={kind.absence} collection={collection} {...kind} />
      ))}
    </div>
  );
}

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

function Kind({ collection, absence }: { collection: Collection; absence: keyof typeof KINDS }) {
  const { value: ids = [] } = useTask(() => collection.browse({ absence }), [calmRevision.value]);
  const isShown = route.value.absence === absence;
  if (ids.length === 0 && !isShown) return null;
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
  return (
    <div class="banner warning leftovers">
      <Kind collection={collection} absence="missing" />
      <Kind collection={collection} absence="changed" />
    </div>
  );
}

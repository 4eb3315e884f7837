import { useState } from "preact/hooks";
import type { Collection, Id } from "../../api/types.ts";
import { askText } from "../../parts/dialogs.tsx";
import { NumberField, optionsOf, Tabs } from "../../parts/fields.tsx";
import { plural } from "../../parts/format.ts";
import { showPictures } from "../../parts/Grid.tsx";
import { Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, Working } from "../../parts/task.tsx";
import { attempt } from "../../shell/state.ts";
import { giveLabel } from "../categories/labelling.ts";
import { PictureMap } from "./PictureMap.tsx";
import { useProvisional } from "./provisional.tsx";

function Groups({ collection }: { collection: Collection }) {
  const [k, setK] = useState(12);
  const { task, banner } = useProvisional((job) => collection.groups({ ...job, k }), [k, calmRevision.value]);
  const save = async (ids: Id[]) => {
    const label = await askText(
      `Save ${plural(ids.length, "picture")} as a category`,
      "Name, in place of their present categories",
      "Save",
    );
    await giveLabel(collection, ids, label);
  };
  return (
    <>
      <div class="row">
        <NumberField label="Groups (k)" max={256} value={k} onChange={setK} />
        <span class="muted">
          K-means on the descriptors of the best match. Each group shows its most typical picture.
        </span>
      </div>
      <Working task={task} label="Grouping" />
      {banner}
      <ul class="cards">
        {task.value?.map((ids, place) => (
          <li key={ids[0]}>
            <button
              type="button"
              class="pick"
              aria-label={`Group ${place + 1}`}
              onClick={() => showPictures(collection, `Group ${place + 1}`, ids)}
            >
              <Thumbnail id={ids[0] as Id} />
            </button>
            <strong class="caption">{plural(ids.length, "picture")}</strong>
            <button type="button" class="small" onClick={() => attempt(() => save(ids))}>
              Save as category
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

function MapView({ collection }: { collection: Collection }) {
  const { task, banner } = useProvisional((job) => collection.map(job), [calmRevision.value]);
  return (
    <>
      <p class="hint">Alike pictures lie together. Drag to move, zoom in for more, and click one to search with it.</p>
      <Working task={task} label="Laying out the map" />
      {banner}
      {task.value && <PictureMap collection={collection} layout={task.value} />}
    </>
  );
}

export function Overview({ collection }: { collection: Collection }) {
  const [tab, setTab] = useState<"map" | "groups">("map");
  return (
    <div class={tab === "map" ? "view filling" : "view"}>
      <div class="heading">
        <h1>Overview</h1>
        <Tabs
          label="Kind of overview"
          options={optionsOf({ map: "Map", groups: "Groups" })}
          value={tab}
          onChange={setTab}
        />
      </div>
      {tab === "map" ? <MapView collection={collection} /> : <Groups collection={collection} />}
    </div>
  );
}

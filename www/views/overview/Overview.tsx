import type { Collection } from "../../api/types.ts";
import { optionsOf, Select, Tabs } from "../../parts/fields.tsx";
import { Working } from "../../parts/task.tsx";
import { useKept } from "../../shell/memory.ts";
import { route } from "../../shell/route.ts";
import { methodInfo, ownMethods } from "../../shell/state.ts";
import { Groups, usePictureList } from "./Groups.tsx";
import { PictureMap } from "./PictureMap.tsx";
import { useProvisional } from "./provisional.tsx";

function MapView({ collection }: { collection: Collection }) {
  const pictures = usePictureList(collection);
  const [chosen, setChosen] = useKept("mapMethod", "best");
  const options = ["best", ...ownMethods.value.map(({ name }) => name)];
  const method = options.includes(chosen) ? chosen : "best";
  const { task, banner } = useProvisional(
    async (job) => (pictures ? collection.map({ method, ...job }) : undefined),
    [method, pictures],
  );
  return (
    <>
      {options.length > 1 && (
        <div class="row">
          <Select
            label="Laid out by"
            options={options.map((name) => [name, methodInfo(name).title])}
            value={method}
            onChange={setChosen}
          />
        </div>
      )}
      <p class="hint">Alike pictures lie together. Drag to move, zoom in for more, and click one to search with it.</p>
      <Working task={task} label="Laying out the map" />
      {method === "best" && banner}
      {task.value && <PictureMap collection={collection} layout={task.value} />}
    </>
  );
}

export function Overview({ collection }: { collection: Collection }) {
  const [tab, setTab] = useKept<"map" | "groups">("tab", "map");
  return (
    <div class={tab === "map" || route.value.group !== undefined ? "view filling" : "view"}>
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

import { FileButton } from "../../parts/fields.tsx";
import { Icon, Logo } from "../../parts/Icon.tsx";
import { importPictures, loadSample } from "../../shell/importing.tsx";
import { SAFARI_FORGETS } from "../../shell/keeping.tsx";
import { go, searchWith } from "../../shell/route.ts";
import { attempt, isFromDisk } from "../../shell/state.ts";
import { startLab } from "../learn/lab.ts";

export function AddButtons({ isMain = false }: { isMain?: boolean }) {
  const add = (files: File[]) => attempt(() => importPictures(() => files));
  return (
    <span class="row add">
      <FileButton name="folder" class={isMain ? "main" : ""} folder onFiles={add}>
        <Icon name="folder" />
        <span>Add a folder</span>
      </FileButton>
      <FileButton name="pictures" multiple onFiles={add}>
        <Icon name="picture" />
        <span>Add pictures</span>
      </FileButton>
    </span>
  );
}

export async function trySample(): Promise<void> {
  const [first] = await (await loadSample()).browse();
  if (first !== undefined) searchWith(first);
}

export function Welcome() {
  return (
    <div class="welcome">
      <div class="drop-here">
        <Logo />
        <h1>Drop a folder of pictures here</h1>
        <p>Then pick one, and see the ones like it. Nothing leaves this computer.</p>
        <AddButtons isMain />
        <p class="muted">You can also paste a picture, or drop a ZIP.</p>
      </div>
      <div class="row">
        <button type="button" onClick={() => attempt(trySample)}>
          Try the sample
        </button>
        <button type="button" onClick={() => attempt(startLab)}>
          Start the lab
        </button>
      </div>
      <p class="muted">
        Had a library here before?{" "}
        {isFromDisk &&
          "Open this file in the same browser and, in Firefox, from the same place under the same name. Or "}
        <button type="button" class="link" onClick={() => go({ view: "storage" })}>
          {isFromDisk ? "restore a backup" : "Restore a backup"}
        </button>
        .
      </p>
      {navigator.vendor.startsWith("Apple") && <p class="muted">{SAFARI_FORGETS}</p>}
    </div>
  );
}

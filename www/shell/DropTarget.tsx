// Drops and pastes, anywhere on the page.
import { useEffect, useState } from "preact/hooks";
import type { Collection } from "../api/types.ts";
import { plural } from "../parts/format.ts";
import { Icon } from "../parts/Icon.tsx";
import { picturesAmong } from "../parts/Thumbnail.tsx";
import { addVectors, isVectorFile } from "../views/methods/vectors.tsx";
import { takeDrop } from "./dropping.ts";
import { fileOf, importPictures, pasted } from "./importing.tsx";
import { MOST_EXAMPLES, searchWith } from "./route.ts";
import { attempt, collection, status } from "./state.ts";

type Drop = ReturnType<typeof takeDrop>;

const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;

async function searchWithAll(findAll: Drop["findAll"]): Promise<void> {
  const found = await findAll({ signal: new AbortController().signal, onProgress() {} });
  const files = found.map(fileOf).filter(({ name }) => !name.startsWith("."));
  if (files.length > MOST_EXAMPLES) {
    throw new Error(
      `A search takes at most ${MOST_EXAMPLES} pictures, and these are ${plural(files.length, "file")}. Nothing was added.`,
    );
  }
  // The search itself says what is wrong with a single file.
  const pictures = files.length === 1 ? files : await picturesAmong(files);
  if (pictures.length === 0) throw new Error("There is no picture in that to search with. Nothing was added.");
  searchWith(...pictures);
}

/** Unless the user aims at a zone, one picture is a query, which changes nothing, and anything more is an import. */
function receive(transfer: DataTransfer, zone: string | undefined, isPaste = false): void {
  const { files, hasFolders, findAll, handles } = takeDrop(transfer);
  if (files.length === 0 && !hasFolders) return;
  for (const file of isPaste ? files : []) pasted.add(file);
  const [only] = files.length === 1 && !hasFolders ? files : [];
  if (only && collection.value && isVectorFile(only))
    return void attempt(() => addVectors(collection.value as Collection, only));
  const isOnePicture = files.length === 1 && !hasFolders && files.every(({ name }) => !/\.zip$/i.test(name));
  const isQuery = zone ? zone === "search" : isOnePicture && status.value?.count;
  void attempt(() => (isQuery ? searchWithAll(findAll) : importPictures(findAll, handles)));
}

export function DropTarget() {
  const [zone, setZone] = useState<string | undefined>();
  useEffect(() => {
    const listening = new AbortController();
    const on = <K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void) =>
      addEventListener(type, listener, { signal: listening.signal });
    const zoneOf = ({ target }: Event) =>
      target instanceof Element ? target.closest<HTMLElement>("[data-zone]")?.dataset.zone : undefined;
    // Safari does not say where a drag goes next. It has left the page if it leaves the element that it last entered.
    let entered: EventTarget | null = null;
    const hover = (event: DragEvent) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      entered = event.target;
      setZone(zoneOf(event) ?? "");
    };
    on("dragenter", hover);
    on("dragover", hover);
    on("dragleave", (event) => event.target === entered && setZone(undefined));
    on("drop", (event) => {
      event.preventDefault();
      setZone(undefined);
      if (event.dataTransfer) receive(event.dataTransfer, zoneOf(event));
    });
    on("paste", (event) => event.clipboardData && receive(event.clipboardData, undefined, true));
    return () => listening.abort();
  }, []);
  if (zone === undefined) return null;
  return (
    <div class="drop-zones">
      <div data-zone="add" class={zone === "add" ? "aimed" : ""}>
        <Icon name="folder" />
        Add to the collection
      </div>
      {Boolean(status.value?.count) && (
        <div data-zone="search" class={zone === "search" ? "aimed" : ""}>
          <Icon name="search" />
          Search with it, without adding it
        </div>
      )}
    </div>
  );
}

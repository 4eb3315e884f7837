// Drops and pastes, anywhere on the page.
import { useEffect, useState } from "preact/hooks";
import { Icon } from "../parts/Icon.tsx";
import { takeDrop } from "./dropping.ts";
import { importPictures, pasted } from "./importing.tsx";
import { searchWith } from "./route.ts";
import { attempt, status } from "./state.ts";

const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
const MOST_QUERY_PICTURES = 50;

/** Unless the user aims at a zone, one picture is a query, which changes nothing, and anything more is an import. */
function receive(transfer: DataTransfer, zone: string | undefined, isPaste = false): void {
  const { files, hasFolders, findAll } = takeDrop(transfer);
  if (files.length === 0 && !hasFolders) return;
  for (const file of isPaste ? files : []) pasted.add(file);
  const canSearch = status.value?.count && !hasFolders && files.every(({ name }) => !/\.zip$/i.test(name));
  const isQuery = zone ? zone === "search" && files.length <= MOST_QUERY_PICTURES : files.length === 1;
  if (canSearch && isQuery) searchWith(...files);
  else void attempt(() => importPictures(findAll));
}

export function DropTarget() {
  const [zone, setZone] = useState<string | undefined>();
  useEffect(() => {
    const listening = new AbortController();
    const on = <K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void) =>
      addEventListener(type, listener, { signal: listening.signal });
    const zoneOf = ({ target }: Event) =>
      target instanceof Element ? target.closest<HTMLElement>("[data-zone]")?.dataset.zone : undefined;
    const hover = (event: DragEvent) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      setZone(zoneOf(event) ?? "");
    };
    on("dragenter", hover);
    on("dragover", hover);
    on("dragleave", (event) => event.relatedTarget || setZone(undefined));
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

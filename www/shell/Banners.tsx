// What the user must know about how the collection on show is kept.
import { computed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Collection } from "../api/types.ts";
import { Table } from "../exhibits/Table.tsx";
import { inform } from "../parts/dialogs.tsx";
import { plural } from "../parts/format.ts";
import { SHARED_STORAGE, seal } from "./keeping.tsx";
import { noteOffer, offeredSealing } from "./preferences.ts";
import { attempt, canStore, collection, isBuiltIn, isFromDisk, status, trouble } from "./state.ts";

const unreadable = computed(() => status.value?.unreadable ?? 0);
const isExposed = computed(() => {
  const { name = "", count, temporary, sealed } = status.value ?? {};
  return isFromDisk && Boolean(count) && !temporary && !sealed && !isBuiltIn(name);
});

function SealOffer({ of }: { of: Collection }) {
  const [isOffered, setOffered] = useState(() => !offeredSealing().includes(of.status.name));
  useEffect(() => noteOffer(of.status.name), []);
  if (!isOffered) return null;
  return (
    <div class="banner warning">
      <span class="grows">{SHARED_STORAGE}</span>
      <button type="button" onClick={() => setOffered(false)}>
        Leave it unprotected
      </button>
      <button type="button" class="main" onClick={() => attempt(() => seal(of.status.name))}>
        Seal this collection
      </button>
    </div>
  );
}

async function listUnreadable(of: Collection): Promise<void> {
  const rows = (await of.unreadable()).map(({ path, unreadable }) => [
    path,
    unreadable === "original" ? "The original. It can still be searched." : "All of it",
  ]);
  inform("Pictures that cannot be read", <Table title="Files to add again" columns={["File", "Lost"]} rows={rows} />);
}

export function Banners() {
  const current = collection.value;
  return (
    <>
      {!canStore.value && (
        <p class="banner warning">This browser refuses storage, so nothing will be kept after you close this page.</p>
      )}
      {trouble.value && <p class="banner warning">{trouble.value} Whatever you add now is not kept.</p>}
      {current && isExposed.value && <SealOffer key={current} of={current} />}
      {current && unreadable.value > 0 && (
        <div class="banner warning">
          <span class="grows">
            {plural(unreadable.value, "picture")} can no longer be read. Add the same files again to repair this.
          </span>
          <button type="button" onClick={() => attempt(() => listUnreadable(current))}>
            See which
          </button>
        </div>
      )}
    </>
  );
}

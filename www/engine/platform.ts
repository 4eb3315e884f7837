// The catalogue of this tab, with what its Rust needs of the browser: Blobs, locks, WebCrypto and the other tabs.
import { type Broadcast, Catalogue } from "../generated/lookalike.js";
import { bytesOf, join } from "../workers/data.ts";
import { newSeal, unwrapKey } from "./cipher.ts";

function lock(name: string, waits: boolean): Promise<(() => void) | undefined> {
  return new Promise((resolve, reject) => {
    const hold = (granted: Lock | null) =>
      granted ? new Promise<void>((release) => resolve(release)) : resolve(undefined);
    navigator.locks.request(name, { ifAvailable: !waits }, hold).catch(reject);
  });
}

/** `announce` gets the number of a library that changed, or nothing if the list of collections did. */
export function openCatalogue(announce: (library: number | undefined) => void): Catalogue {
  const otherTabs = new BroadcastChannel("lookalike");
  // If following the news fails, the next call meets the same cause and reports it. The list is asked for anew.
  const hear = (news: Broadcast) => void catalogue.hear(news).catch(() => announce(undefined));
  const catalogue = new Catalogue({
    bytesOf,
    join,
    lock,
    newSeal,
    unwrapKey,
    hear,
    announce,
    broadcast: (news) => otherTabs.postMessage(news),
    random: () => crypto.getRandomValues(new Uint32Array(1))[0] as number,
  });
  otherTabs.addEventListener("message", ({ data }) => hear(data));
  return catalogue;
}

// How pictures are kept: sealed under a passphrase, only for this visit, or in the open.
import { useRef } from "preact/hooks";
import type { Access, Collection } from "../api/types.ts";
import { ask } from "../parts/dialogs.tsx";
import { isNamed, messageOf } from "../workers/protocol.ts";
import { watched } from "./activity.ts";
import { notify } from "./notices.ts";
import { canStore, isFromDisk, reopen, trouble } from "./state.ts";

const SHORTEST_PASSPHRASE = 8;

export const SHARED_STORAGE =
  "This page was opened from a file. In Chrome and Edge, any other page that is opened from a file on this computer can read what it keeps, unless that is sealed.";

export const SAFARI_FORGETS = "Safari clears what a site keeps after seven days without a visit, so keep a backup.";

export function PassphraseField() {
  return (
    <label class="field">
      Passphrase
      <input name="passphrase" type="password" required autocomplete="current-password" />
    </label>
  );
}

/** Typed twice, as a slip of the finger would lock the pictures away for good. */
function NewPassphrase() {
  const [first, second] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const compare = () =>
    second.current?.setCustomValidity(
      first.current?.value === second.current.value ? "" : "The two passphrases differ.",
    );
  const common = { type: "password", required: true, autocomplete: "new-password", onInput: compare } as const;
  return (
    <>
      <label class="field">
        Passphrase, of {SHORTEST_PASSPHRASE} characters or more
        <input ref={first} name="passphrase" minLength={SHORTEST_PASSPHRASE} {...common} />
      </label>
      <label class="field">
        Type it again
        <input ref={second} {...common} />
      </label>
      <p>
        <strong>A forgotten passphrase cannot be recovered.</strong> Backups are not sealed, and neither is the
        collection’s name.
      </p>
    </>
  );
}

export async function askNewPassphrase(name: string): Promise<string> {
  const body = (
    <>
      <p>Its pictures, paths and labels are encrypted, and open only with the passphrase.</p>
      <NewPassphrase />
    </>
  );
  return String((await ask(`Seal “${name}”`, body, { seal: "Seal it" }))[1].get("passphrase"));
}

/** How a new collection of the user's own pictures is kept. Throws an `AbortError` if the user cancels. */
export async function howToKeep(): Promise<Access> {
  if (!canStore.value || trouble.value) return { temporary: true };
  if (!isFromDisk) return {};
  const body = (
    <>
      <p>{SHARED_STORAGE} Sealing encrypts the pictures, their paths and their labels.</p>
      <NewPassphrase />
    </>
  );
  const choices = { open: "Keep without protection", visit: "Only for this visit", sealed: "Keep them sealed" };
  const [choice, fields] = await ask("Keep your pictures in this browser?", body, choices);
  return choice === "sealed" ? { passphrase: String(fields.get("passphrase")) } : { temporary: choice === "visit" };
}

/** Opens a collection that exists. If it is sealed, this asks until the passphrase is right or the user cancels. */
export async function unlock(name: string): Promise<Collection> {
  let [found, problem] = [await reopen(name), ""];
  while (!found) {
    const body = (
      <>
        <PassphraseField />
        {problem && <p role="alert">{problem}</p>}
      </>
    );
    const [, fields] = await ask(`“${name}” is sealed`, body, { unlock: "Unlock" });
    try {
      found = await reopen(name, String(fields.get("passphrase")));
    } catch (error) {
      if (!isNamed(error, "WrongPassphrase")) throw error;
      problem = messageOf(error);
    }
  }
  return found;
}

export async function seal(name: string): Promise<void> {
  const [target, passphrase] = [await unlock(name), await askNewPassphrase(name)];
  await watched("Sealing", (job) => target.seal(passphrase, job));
  notify({ text: `“${name}” is sealed.` });
}

// Dialogs that fill the screen. They look like pages of their own, so Back closes them and goes no further.
import type { ComponentChildren } from "preact";
import { cover } from "../shell/route.ts";
import { ask, closeDialog } from "./dialogs.tsx";

export function fillScreen(title: string, body: ComponentChildren): void {
  const uncover = cover(() => closeDialog(title));
  ask(title, body, {}).then(uncover, uncover);
}

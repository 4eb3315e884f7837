// Where the user's code runs: a worker in a sandboxed frame. The frame's origin owns no storage and is no other page's,
// and its policy allows no request. Removing the frame ends the worker, even in an endless loop.

import { asset, scriptAsset } from "../api/assets.ts";
import frameScript from "./frame.js?raw";
import type * as syntax from "./syntax.ts";

/** It adds to the page's own policy, which has the hash of the frame's script. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:";
const FUNCTIONS = `{ describe: typeof describe === "undefined" ? undefined : describe, distance: typeof distance === "undefined" ? undefined : distance }`;

export const loadSyntax = () => scriptAsset<typeof syntax>("syntax");

/** Starts a worker that has `source` and answers on `port`. None of the code has run yet. */
export async function openSandbox(source: string, port: MessagePort): Promise<{ terminate(): void }> {
  const fault = (await loadSyntax()).syntaxFault(source);
  if (fault) throw new Error(`Line ${fault.line}: ${fault.message}.`);
  const runtimeScript = new TextDecoder().decode(await asset("sandbox"));
  const frame = Object.assign(document.createElement("iframe"), { hidden: true });
  frame.sandbox.add("allow-scripts");
  frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${frameScript}</script>`;
  const { port1, port2 } = new MessageChannel();
  const script = `function defineMethod() {${source}\n;return ${FUNCTIONS}; }\n${runtimeScript}`;
  frame.addEventListener("load", () => frame.contentWindow?.postMessage(script, "*", [port, port2]), { once: true });
  document.body.append(frame);
  const failure = await new Promise<string>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
  port1.close();
  if (!failure) return { terminate: () => frame.remove() };
  frame.remove();
  throw new Error(`The code cannot be started. ${failure}`);
}

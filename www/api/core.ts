// Compiling the core, with the fastest instructions that this browser has.
import patches from "../generated/relaxed.json";
import { asset } from "./assets.ts";

const UPDATE = "Use Chrome or Edge 116, Firefox 124, Safari 17.4, or anything newer.";
/** `i8x16.splat(0)`. */
const ZEROS = [65, 0, 253, 15];
const RELAXED_DOT = [253, 146, 2];

/** Whether the browser accepts a module whose one function returns the vector that `code` makes. */
function accepts(code: number[]): boolean {
  const start = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0];
  return WebAssembly.validate(Uint8Array.from([...start, 10, code.length + 4, 1, code.length + 2, 0, ...code, 11]));
}

export async function compileCore(): Promise<WebAssembly.Module> {
  if (typeof WebAssembly !== "object") {
    throw new Error(
      "WebAssembly is switched off in this browser, as some security modes do. Lookalike cannot run without it.",
    );
  }
  if (!accepts(ZEROS)) throw new Error(`This browser has no WebAssembly SIMD, which Lookalike needs. ${UPDATE}`);
  if (!("any" in AbortSignal)) throw new Error(`This browser is too old for Lookalike. ${UPDATE}`);
  const core = await asset("core");
  // The core holds placeholders for relaxed SIMD, as a browser without it would refuse the whole module.
  if (accepts([...ZEROS, ...ZEROS, ...RELAXED_DOT])) for (const { bytes, offset } of patches) core.set(bytes, offset);
  return WebAssembly.compile(core);
}

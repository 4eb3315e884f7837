// The user's own methods, as scripts see them.
import type { ownMethodOperations } from "../engine/own-methods.ts";
import type * as core from "../generated/lookalike.js";
import { namedError } from "../workers/protocol.ts";
import { type Caller, type JobOptions, takeOptions } from "./calls.ts";

export type { Metric, OwnMethod } from "../generated/lookalike.js";

export interface NewMethod extends JobOptions {
  /** A method of this name is replaced. */
  name: string;
  /** The text of `describe(picture)` and, if wanted, `distance(a, b)`. It runs now, apart from the page. */
  source?: string;
  /** Or CSV of a path and numbers for each picture, or NPZ. */
  vectors?: Blob | string | ArrayBuffer | Uint8Array<ArrayBuffer>;
  /** Default `euclidean`. The code's own `distance(a, b)` goes before it. */
  distance?: core.Metric;
  /** Gets what the code gave `console.log`, once it has ended. */
  onPrint?(line: string): void;
}

export interface OwnMethods {
  /** Then it is a `method` like any other, and `status.methods` lists it. If this fails, nothing has changed. */
  addMethod(method: NewMethod, options?: JobOptions): Promise<core.OwnMethod>;
  removeMethod(name: string): Promise<void>;
  /** The pictures that were added after the method, and that it therefore has no vector for. */
  lackingInMethod(name: string): Promise<core.Id[]>;
}

export function ownMethods(call: Caller<typeof ownMethodOperations>): OwnMethods {
  return {
    async addMethod(method, options = {}) {
      const job = { ...method, ...options };
      const { name, source, vectors, distance, onPrint } = takeOptions(job, [
        "name",
        "source",
        "vectors",
        "distance",
        "onPrint",
      ]);
      const title = typeof name === "string" ? name : "";
      if (vectors !== undefined && source === undefined) {
        return call(
          "addVectors",
          job,
          title,
          vectors instanceof Blob ? vectors : new Blob([vectors]),
          distance ?? "euclidean",
        );
      }
      if (vectors !== undefined || typeof source !== "string") {
        throw new TypeError("A method needs either `source`, the text of its code, or `vectors`, a CSV or NPZ file.");
      }
      const { method: added, failure, printed } = await call("addCode", job, title, source, distance);
      for (const line of printed) onPrint?.(line);
      if (failure) throw namedError(failure.name, failure.message);
      return added;
    },
    removeMethod: (name) => call("removeMethod", {}, String(name)),
    lackingInMethod: async (name) => [...(await call("lackingInMethod", {}, String(name)))],
  };
}

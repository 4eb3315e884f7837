// The worker in which the user's code runs. That code comes first in the same script, so its lines keep their numbers.
import "../workers/dispose.ts";
import { expose } from "comlink";
import { randomLcg } from "d3-random";
import { initSync, PictureFile, type Region } from "../generated/lookalike.js";
import { messageOf } from "../workers/protocol.ts";
import { Picture, toolbox } from "./toolbox.ts";

interface Functions {
  describe?(picture: Picture): unknown;
  distance?(a: Float32Array, b: Float32Array): unknown;
}

/** Runs the top level of the user's code. */
declare const defineMethod: () => Functions;

/** How a call went, and what the code printed during it. */
export type Outcome<T> = { printed: string[] } & ({ value: T } | { failure: Failure });

export interface Failure {
  message: string;
  line?: number;
  /** For `distance`: the place of its second vector. */
  other?: number;
}

const MOST_PRINTED = 200;
const LONGEST_PRINT = 500;

let [functions, sourceLines]: [Functions, number] = [{}, 0];
let vectors: Float32Array[] = [];
let other: number | undefined;
const printed: string[] = [];
let printCount = 0;

function print(...values: unknown[]): void {
  if (++printCount > MOST_PRINTED) return;
  const asList = (_: string, value: unknown) =>
    ArrayBuffer.isView(value) ? [...(value as Uint8Array).slice(0, 64)] : value;
  const text = (value: unknown) => (typeof value === "object" ? JSON.stringify(value, asList) : String(value));
  printed.push(values.map(text).join(" ").slice(0, LONGEST_PRINT));
}

/** The innermost line of the user's code in an error's stack. */
function lineOf(error: unknown): number | undefined {
  const frames = String((error as Error)?.stack).matchAll(/blob:\S*?:(\d+):\d+\)?$/gm);
  return [...frames].map(([, line]) => Number(line)).find((line) => line <= sourceLines);
}

async function attempt<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  other = undefined;
  // Each picture gets the same numbers, so that a method gives the same figures on every computer.
  Math.random = randomLcg(0.5);
  try {
    return { value: await work(), printed: printed.splice(0) };
  } catch (error) {
    return { failure: { message: messageOf(error), line: lineOf(error), other }, printed: printed.splice(0) };
  }
}

const shown = (value: unknown) => (value === undefined ? "nothing" : `“${String(value).slice(0, 40)}”`);

/** A list of lists, such as a codebook, counts as one list. */
function numbersIn(value: unknown): number[] {
  const isList = (part: unknown) => Array.isArray(part) || ArrayBuffer.isView(part);
  const flat = (part: unknown): unknown[] => (isList(part) ? Array.from(part as unknown[]).flatMap(flat) : [part]);
  if (!isList(value)) throw new Error(`describe must return a list of numbers, but it returned ${shown(value)}`);
  const all = flat(value);
  const wrong = all.findIndex((part) => typeof part !== "number");
  if (wrong >= 0) throw new Error(`Entry ${wrong + 1} of what describe returned is ${shown(all[wrong])}, not a number`);
  return all as number[];
}

const runtime = {
  /** Gives whether the code has a distance of its own. */
  load(core: Uint8Array<ArrayBuffer>, lines: number): Promise<Outcome<boolean>> {
    initSync({ module: core });
    sourceLines = lines;
    Object.assign(self, toolbox);
    Object.assign(console, { log: print, info: print, warn: print, error: print });
    return attempt(() => {
      functions = defineMethod();
      if (typeof functions.describe !== "function")
        throw new Error("The code must define a function describe(picture)");
      return typeof functions.distance === "function";
    });
  },

  describe(workingCopy: Uint8Array, region: Region | undefined): Promise<Outcome<Float32Array>> {
    using file = new PictureFile(workingCopy);
    using whole = file.decode();
    using part = region && whole.cropped(...region);
    const picture = new Picture(part ?? whole);
    return attempt(async () => Float32Array.from(numbersIn(await functions.describe?.(picture))));
  },

  /** Takes the vectors that `distances` compares with. */
  compareWith(values: Float32Array, dimensions: number): void {
    vectors = Array.from({ length: values.length / dimensions }, (_, at) =>
      values.slice(at * dimensions, (at + 1) * dimensions),
    );
  },

  /** From a vector, or from the one in this place, to each of them. */
  distances: (from: Float32Array | number) =>
    attempt(() => {
      const [own, row] = [
        typeof from === "number" ? (vectors[from] as Float32Array) : from,
        new Float32Array(vectors.length),
      ];
      for (other = 0; other < row.length; other++) {
        const distance = functions.distance?.(own, vectors[other] as Float32Array);
        if (typeof distance !== "number")
          throw new Error(`distance must return a number, but it returned ${shown(distance)}`);
        row[other] = distance;
      }
      return row;
    }),
};

export type Runtime = typeof runtime;

addEventListener(
  "message",
  ({ ports: [port] }) => {
    expose(runtime, port);
    postMessage(undefined);
  },
  { once: true },
);

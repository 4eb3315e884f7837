// Turning files into records, and working copies into descriptors.
import { transfer } from "comlink";
import { Describer, PictureFile, type Preparation } from "../generated/lookalike.js";
import { host } from "../workers/host.ts";
import { messageOf, nameOf } from "../workers/protocol.ts";
import {
  type Bytes,
  bytesOf,
  decodeWorkingCopy,
  makeReadable,
  readSource,
  type Source,
  workingPixels,
} from "./reading.ts";

/** Which descriptors to compute, and what they need. */
export interface Recipe {
  kinds: string[];
  needsNetwork: boolean;
  base: { hash: string; workingCopy: Blob } | undefined;
}

export type Region = [left: number, top: number, width: number, height: number];
export type Span = [start: number, end: number];

export interface Arrival extends Source {
  /** A file with one of these hashes is in the collection already. */
  knownHashes: string[];
}

export interface Ready extends Preparation {
  outcome: "ready";
  hash: string;
  size: number;
  row: Bytes;
  /** Given where it belongs in the pack. A large file is stored from disk instead, which is far quicker. */
  original: Bytes | undefined;
}

export type Outcome = Ready | { outcome: "known" } | { outcome: "failed"; name: string; message: string };

const PACKED_ORIGINAL_BYTES = 512 << 10;

let current: { describer: Describer; base: string | undefined; hasNetwork: boolean } | undefined;
let turn: Promise<unknown> = Promise.resolve();

/** Runs `use` on a describer that is set up for `recipe`. Tasks take turns, as they may differ in their base image. */
function withDescriber<T>({ base, needsNetwork }: Recipe, use: (describer: Describer) => T): Promise<T> {
  const result = turn.then(async () => {
    if (!current || current.base !== base?.hash) {
      using pixels = base && decodeWorkingCopy(await bytesOf(base.workingCopy));
      current?.describer.free();
      current = { describer: new Describer(), base: base?.hash, hasNetwork: false };
      if (pixels) current.describer.setBase(pixels);
    }
    if (needsNetwork && !current.hasNetwork) {
      current.describer.loadNetwork(await bytesOf(await host.asset("network")));
      current.hasNetwork = true;
    }
    return use(current.describer);
  });
  turn = result.catch(() => {});
  return result;
}

async function prepare(arrival: Arrival, recipe: Recipe, allowance: number): Promise<Outcome> {
  const bytes = await readSource(arrival, allowance);
  using file = new PictureFile(bytes);
  const hash = file.hash();
  if (arrival.knownHashes.includes(hash)) return { outcome: "known" };
  await makeReadable(file, bytes, allowance);
  return await withDescriber(recipe, (describer) => {
    const [preparation, working] = file.prepare();
    using pixels = working;
    const packed = !preparation.workingCopy || bytes.length <= PACKED_ORIGINAL_BYTES || arrival.entry?.deflated;
    const row = describer.describe(pixels, recipe.kinds);
    return { ...preparation, outcome: "ready", hash, size: bytes.length, row, original: packed ? bytes : undefined };
  });
}

/** Reads all `arrivals` at once, so that waiting for one overlaps decoding another. */
export async function prepareAll(arrivals: Arrival[], recipe: Recipe, allowance: number): Promise<Outcome[]> {
  const attempt = (arrival: Arrival) =>
    prepare(arrival, recipe, allowance).catch((error): Outcome => {
      // After a trap this worker cannot be trusted with the others.
      if (error instanceof WebAssembly.RuntimeError) throw error;
      return { outcome: "failed", name: nameOf(error), message: messageOf(error) };
    });
  const outcomes = await Promise.all(arrivals.map(attempt));
  const parts = outcomes.flatMap((one) =>
    one.outcome === "ready" ? [one.original, one.workingCopy, one.thumbnail] : [],
  );
  return transfer(
    outcomes,
    parts.flatMap((part) => (part ? [part.buffer] : [])),
  );
}

/** The descriptors of the working copies at `spans` of a pack. `run` is the pack from the first to the last of them. */
export async function describePacked(run: Blob, spans: Span[], recipe: Recipe): Promise<Bytes[]> {
  const [first] = spans[0] ?? [0];
  const bytes = await bytesOf(run);
  return withDescriber(recipe, (describer) =>
    spans.map(([start, end]) => {
      using pixels = decodeWorkingCopy(bytes.subarray(start - first, end - first));
      return describer.describe(pixels, recipe.kinds);
    }),
  );
}

export async function describeQuery(
  blob: Blob,
  region: Region | undefined,
  recipe: Recipe,
  allowance: number,
): Promise<Bytes> {
  using whole = await workingPixels(blob, allowance);
  using part = region && whole.cropped(...region);
  return await withDescriber(recipe, (describer) => describer.describe(part ?? whole, recipe.kinds));
}

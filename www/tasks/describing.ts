// The core's tasks, and turning files into descriptors.
import { transfer } from "comlink";
import * as core from "../generated/lookalike.js";
import { bytesOf } from "../workers/data.ts";
import { host } from "../workers/host.ts";
import { type Bytes, isNamed, messageOf } from "../workers/protocol.ts";
import { makeReadable, readSource, readTogether, type Sendable, workingPixels } from "./reading.ts";

/** A number is the memory that the file needs, on a worker of its own. */
type Outcome = core.Preparation<Bytes> | number;

let shared: core.Runner | undefined;

/** This worker's runner, with the weights that `kinds` need. */
export async function runnerFor(kinds: core.Kind[]): Promise<core.Runner> {
  shared ??= new core.Runner();
  for (const weights of shared.lacks(kinds)) shared.load(weights, await host.asset(weights));
  return shared;
}

export async function run(
  task: core.Task,
  inputs: Sendable[],
  report: ((progress: core.Progress) => unknown) | undefined,
): Promise<Bytes> {
  const [runner, files] = await Promise.all([runnerFor(core.kindsOf(task)), Promise.all(inputs.map(bytesOf))]);
  const output = runner.run(task, files, report);
  return transfer(output, [output.buffer]);
}

async function prepare(arrival: core.Arrival<Sendable>, kinds: core.Kind[], allowance: number): Promise<Outcome> {
  const bytes = await readSource(arrival.source, allowance);
  using file = new core.PictureFile(bytes);
  const hash = file.hash();
  if (arrival.knownHashes.includes(hash)) return { known: hash };
  await makeReadable(file, bytes, allowance);
  const ready = (await runnerFor(kinds)).prepare(file, hash, kinds);
  return { ready: { ...ready, original: arrival.wantsBytes || !ready.workingCopy ? bytes : undefined } };
}

function outcomeOf(error: unknown): Outcome {
  // After a trap this worker cannot be trusted with the other files.
  if (error instanceof WebAssembly.RuntimeError) throw error;
  if (isNamed(error, "NeedsMemory")) return Number(messageOf(error));
  return isNamed(error, "Archive") ? "archive" : { failed: messageOf(error) };
}

export async function prepareAll(
  arrivals: core.Arrival<Sendable>[],
  { kinds }: core.Describing<Sendable>,
  allowance: number,
): Promise<Outcome[]> {
  const contents = await readTogether(arrivals.map(({ source }) => source.data));
  const prepareOne = ({ source, ...rest }: core.Arrival<Sendable>, place: number) =>
    prepare({ ...rest, source: { ...source, data: contents[place] as Sendable } }, kinds, allowance).catch(outcomeOf);
  const outcomes = await Promise.all(arrivals.map(prepareOne));
  const pictures = outcomes.flatMap((one) => (typeof one === "object" && "ready" in one ? [one.ready] : []));
  const files = pictures.flatMap(({ original, workingCopy, thumbnail }) => [original, workingCopy, thumbnail]);
  return transfer(
    outcomes,
    files.flatMap((file) => (file ? [file.buffer] : [])),
  );
}

export async function describeQuery(
  file: Sendable,
  region: core.Region | undefined,
  { kinds, base }: core.Describing<Sendable>,
  allowance: number,
): Promise<Bytes> {
  const [runner, baseFile] = [await runnerFor(kinds), base && (await bytesOf(base))];
  using whole = await workingPixels(file, allowance);
  using part = region && whole.cropped(...region);
  return runner.describe(part ?? whole, kinds, baseFile);
}

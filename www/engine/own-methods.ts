// The user's own methods: making them from code or from vectors, and searching with them.
import { proxy } from "comlink";
import { pMapIterable } from "p-map";
import * as core from "../generated/lookalike.js";
import { bytesOf, portable } from "../workers/data.ts";
import type { Context } from "./background.ts";
import { withOwnWorker } from "./pool.ts";
import { type UserCode, withUserCode } from "./user-code.ts";
import { runOnPicture } from "./workers.ts";

type Examples = core.QueryExample<Blob>[];

/** Enough that the sandbox never waits for the disk, or for a message. */
const CALLS_AHEAD = { concurrency: 4 };

export const ownMethod = (library: core.Library, name: unknown) =>
  library.state().methods.find((method) => method.name === name);

/** The built-in method `name`. If there is none, the error lists the user's own too. */
export function builtInMethod(library: core.Library, name: unknown): core.Method {
  try {
    return core.methodNamed(String(name));
  } catch (error) {
    const own = library.state().methods.map((method) => `“${method.name}”`);
    throw own.length > 0 ? new Error(`${(error as Error).message} Your own are ${own.join(", ")}.`) : error;
  }
}

const nameOf = (library: core.Library, id: core.Id | undefined) =>
  id === undefined ? "the example" : `“${library.image(id).path}”`;
const workingCopy = async (library: core.Library, id: core.Id) =>
  (await portable(await bytesOf(await library.workingCopy(id)))) as Uint8Array;

async function keep({ library, job }: Context, name: string, source: string | undefined, index: Uint8Array) {
  const report = (done: number, total: number) => job.report({ stage: "Linking neighbours", done, total });
  const linked = await withOwnWorker(job.signal, (worker) => worker.linkMethod(index, proxy(report)));
  return library.setMethod(name, source, linked);
}

async function indexByCode({ library, job }: Context, code: UserCode, metric: core.Metric | undefined) {
  if (metric === "own" && !code.hasDistance) throw new Error("The code has no function distance(a, b).");
  const ids = library.browse({})[0];
  using draft = library.draftMethod(code.hasDistance ? "own" : (metric ?? "euclidean"));
  const nameAt = (place: number) => nameOf(library, ids[place]);
  let done = 0;
  job.report({ stage: "Running describe", done, total: ids.length });
  // The files are read ahead, but the code sees the pictures one by one and in order.
  for await (const file of pMapIterable(ids, (id) => workingCopy(library, id), CALLS_AHEAD)) {
    draft.add(ids[done] as core.Id, await code.describe(nameAt(done), file));
    job.report({ stage: "Running describe", done: ++done, total: ids.length });
  }
  if (code.hasDistance) {
    const values = draft.values();
    await code.compareWith(values, values.length / ids.length);
    for (const place of ids.keys()) {
      job.report({ stage: "Running distance", done: place, total: ids.length });
      draft.addDistances(await code.distances(nameAt(place), place, nameAt));
    }
  }
  return draft.finish(ids);
}

/** The examples as the method's index takes them. Its code runs only for those that the index lacks. */
async function resolved({ library, job }: Context, method: core.OwnMethod, like: Examples, unlike: Examples) {
  const lacking = new Set(await library.lackingInMethod(method.name));
  const isKnown = ({ id, region }: Examples[number]) => id !== undefined && !region && !lacking.has(id);
  const stranger = [...like, ...unlike].find((example) => !isKnown(example));
  if (!stranger) return [like, unlike].map((examples) => examples.map(({ id }): core.QueryPicture => ({ id })));
  if (method.source === undefined) {
    const what = stranger.region
      ? "a part of a picture"
      : stranger.file
        ? "a picture from outside"
        : nameOf(library, stranger.id);
    throw new Error(`“${method.name}” came as a file of vectors, and has none for ${what}.`);
  }
  for (const { region } of [...like, ...unlike]) if (region) core.checkRegion(region);
  const describeAll = async (code: UserCode) => {
    const ids = library.browse({})[0].filter((id) => !lacking.has(id));
    if (method.distance === "own") await code.compareWith(await library.methodVectors(method.name), method.dimensions);
    const describe = async (example: Examples[number]): Promise<core.QueryPicture> => {
      const { id, file, region } = example;
      if (isKnown(example)) return { id };
      const copy = await (file
        ? runOnPicture(job.signal, (worker, allowance) => worker.workingCopy(file, allowance))
        : workingCopy(library, id as core.Id));
      const vector = await code.describe(nameOf(library, id), copy, region);
      const nameAt = (place: number) => nameOf(library, ids[place]);
      const row = method.distance === "own" ? await code.distances(nameOf(library, id), vector, nameAt) : vector;
      return { row: new Uint8Array(row.buffer) };
    };
    return Promise.all([like, unlike].map((examples) => Promise.all(examples.map(describe))));
  };
  return withUserCode(method.source, job.signal, () => {}, describeAll);
}

export async function searchOwn(
  context: Context,
  method: core.OwnMethod,
  like: Examples,
  unlike: Examples,
  options: core.SearchOptions,
) {
  const [wanted = [], unwanted = []] = await resolved(context, method, like, unlike);
  const result = await context.library.searchOwn(method.name, wanted, unwanted, options);
  const lacking = (await context.library.lackingInMethod(method.name)).length;
  return { ...result, method: method.name, provisional: false, ...(lacking > 0 && { lacking }) };
}

export async function searchOwnCategories(
  context: Context,
  method: core.OwnMethod,
  like: Examples,
  unlike: Examples,
  options: core.SearchOptions,
) {
  const [wanted = [], unwanted = []] = await resolved(context, method, like, unlike);
  const categories = await context.library.searchOwnCategories(method.name, wanted, unwanted, options);
  const ids = categories[0] ? [...context.library.browse({ category: categories[0].label })[0]] : [];
  return { categories, ids, method: method.name, provisional: false };
}

export const ownMethodOperations = {
  async addCode(context: Context, name: string, source: string, metric: core.Metric | undefined) {
    const { library, background, job } = context;
    await library.refresh();
    library.checkMethod(name, source);
    const printed: string[] = [];
    try {
      const run = (code: UserCode) => indexByCode(context, code, metric);
      const index = await background.yieldTo(() => withUserCode(source, job.signal, (line) => printed.push(line), run));
      return { method: await keep(context, name, source, index), printed };
    } catch (error) {
      job.signal.throwIfAborted();
      return { failure: { name: (error as Error).name as core.ErrorName, message: (error as Error).message }, printed };
    }
  },

  async addVectors(context: Context, name: string, file: Blob, metric: core.Metric) {
    const { library } = context;
    await library.refresh();
    library.checkMethod(name, undefined);
    core.checkVectorsSize(file.size);
    return keep(context, name, undefined, library.readVectors(await bytesOf(file), metric));
  },

  removeMethod: ({ library }: Context, name: string) => library.removeMethod(name),
  lackingInMethod: ({ library }: Context, name: string) => library.lackingInMethod(name),

  async mapOfOwn({ library, job }: Context, name: string) {
    const lacking = new Set(await library.lackingInMethod(name));
    const ids = library.browse({})[0].filter((id) => !lacking.has(id));
    const index = await library.methodFor(name, ids);
    job.report({ stage: "Laying out the map", done: 0, total: 1 });
    return { ids, positions: await withOwnWorker(job.signal, (worker) => worker.mapMethod(index)) };
  },
};

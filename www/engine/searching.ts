// Answering searches.
import type { CategoryResult, Example, SearchOptions, SearchResult } from "../api/types.ts";
import { type Method, methods, type QueryPicture, type SearchRequest } from "../generated/lookalike.js";
import type { Job } from "../workers/protocol.ts";
import type { Library } from "./library.ts";
import { runOnPicture } from "./workers.ts";

type Options = Omit<SearchOptions, "signal" | "onProgress">;

let methodNames: Method[] | undefined;

export function checkMethod(method: Method): Method {
  methodNames ??= methods().map((info) => info.method);
  if (methodNames.includes(method)) return method;
  throw new Error(`There is no method “${method}”. Choose from ${methodNames.join(", ")}.`);
}

export function checkId(id: unknown): number {
  if (Number.isInteger(id) && (id as number) >= 0 && (id as number) < 2 ** 32) return id as number;
  throw new Error(`There is no picture ${String(id)} in this collection`);
}

function checkCount(name: string, count: number | undefined, least: number): void {
  if (count === undefined || (count >= least && Math.floor(count) === count)) return;
  throw new Error(`${name} must be a whole number from ${least} up, not ${count}`);
}

/** A picture's file: an outside one as it is, a stored one as its working copy. */
export function blobOf(library: Library, picture: number | Blob): Blob | Promise<Blob> {
  return picture instanceof Blob ? picture : library.packs.workingCopy(checkId(picture));
}

async function resolve(library: Library, job: Job, example: Example, method: Method): Promise<QueryPicture> {
  const { core, descriptors } = library;
  const isPart = typeof example === "object" && example !== null && !(example instanceof Blob);
  const { picture, region } = isPart ? example : { picture: example, region: undefined };
  const id = picture instanceof Blob || region ? undefined : checkId(picture);
  if (id !== undefined && core.isIndexed(method, id)) return { id };
  const kinds = [...core.kindsFor(method), ...(method === "psnr" ? [core.kinds().feature] : [])];
  const [blob, recipe] = await Promise.all([blobOf(library, picture), descriptors.recipe(kinds)]);
  return {
    id,
    row: await runOnPicture(job.signal, (worker, allowance) => worker.describeQuery(blob, region, recipe, allowance)),
  };
}

async function requestFor(library: Library, job: Job, examples: Example[], options: Options) {
  const { method: wanted = "best", provisional: hurry = false, unlike = [], recall, limit, ...given } = options;
  checkCount("The limit", limit, 0);
  checkCount("The number of probes", options.probes, 1);
  const { method, provisional } = await library.indexes.ready(checkMethod(wanted), hurry, job);
  const resolveAll = (list: Example[]) => Promise.all(list.map((example) => resolve(library, job, example, method)));
  const request = {
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    method,
    limit: Math.min(limit ?? 20, library.core.count()),
    like: await resolveAll(examples),
    unlike: await resolveAll(unlike),
  } satisfies SearchRequest;
  return { request, method, provisional };
}

export function search(library: Library, job: Job, examples: Example[], options: Options): Promise<SearchResult> {
  const { core, indexes } = library;
  return library.steady(async () => {
    const { request, method, provisional } = await requestFor(library, job, examples, options);
    const isProbing = method === "psnr" && options.probes !== undefined;
    if (isProbing) await indexes.clusters(job);
    const start = performance.now();
    const found = core.search(request);
    const milliseconds = performance.now() - start;
    if (!found) return undefined;
    const result: SearchResult = { ...found, method, provisional, milliseconds, total: core.count() };
    if (!isProbing || !options.recall) return result;
    const truth = core.search({ ...request, probes: undefined })?.hits ?? [];
    const kept = new Set(found.hits.map(({ id }) => id));
    return { ...result, recall: (100 * truth.filter(({ id }) => kept.has(id)).length) / Math.max(1, truth.length) };
  });
}

export function searchCategories(
  library: Library,
  job: Job,
  examples: Example[],
  options: Options,
): Promise<CategoryResult> {
  return library.steady(async () => {
    const { request, method, provisional } = await requestFor(library, job, examples, options);
    if (method === "codebook") await library.indexes.categoryCodebooks(job);
    const categories = library.core.searchCategories(request);
    if (!categories) return undefined;
    const [winner] = categories;
    return { categories, method, provisional, ids: winner ? [...library.core.browse({ category: winner.label })] : [] };
  });
}

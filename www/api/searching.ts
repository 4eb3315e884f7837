// Searching, as scripts see it.
import type { CategoryResult, Method, SearchResult, searchOperations } from "../engine/searching.ts";
import type * as core from "../generated/lookalike.js";
import { type Caller, checkId, type JobOptions, takeOptions } from "./calls.ts";

export type { Hit, Match, SearchVerdict } from "../generated/lookalike.js";
export type { CategoryResult, Method, SearchResult };

/** Left, top, width and height, in fractions of the picture's sides. */
export type Region = [number, number, number, number];
/** A stored picture, one from outside, or a part of either. */
export type Example = core.Id | Blob | { picture: core.Id | Blob; region?: Region };

export interface SearchOptions extends JobOptions {
  /** Default `best`. */
  method?: Method;
  /** For `codebook`. Default `euclidean`. */
  distance?: core.Distance;
  /** Default 20. The collection's size ranks all of it. */
  limit?: number;
  /** For `psnr`: search only this many nearest clusters. */
  probes?: number;
  /** With `probes`: also measure what was lost against the exhaustive search. */
  recall?: boolean;
  /** For `psnr` and `codebook`: compare in full with every record. The results are the same. */
  exhaustive?: boolean;
  /** For `best`, `quick` and `vocabulary`: `false` ranks by plain cosine. */
  rerank?: boolean;
  /** For `best`: put first what local features confirm. Default true for an outside picture or a region. */
  confirm?: boolean;
  /** Examples of what is not wanted. */
  unlike?: Example[];
  /** Search only this category. */
  category?: string;
  /** Search only the pictures from this day on, such as `2015-07-31`. */
  from?: string;
  /** Search only those up to this day, which is included. */
  to?: string;
  /** Answer now with the best that is ready, instead of waiting for background work. */
  provisional?: boolean;
}

export interface Searching {
  /** Nearest first; a stored query is its own first hit. `score` is in the method's own unit. */
  search(query: Example | Example[], options?: SearchOptions): Promise<core.Hit[]>;
  /** The same search, with how it went. */
  searchInDetail(query: Example | Example[], options?: SearchOptions): Promise<SearchResult>;
  searchCategories(query: Example | Example[], options?: SearchOptions): Promise<CategoryResult>;
}

const OPTIONS = [
  "method",
  "distance",
  "limit",
  "probes",
  "recall",
  "exhaustive",
  "rerank",
  "confirm",
  "unlike",
  "category",
  "from",
  "to",
  "provisional",
] as const;

export function toExample(example: Example): core.QueryExample<Blob> {
  const isPart = typeof example === "object" && example !== null && !(example instanceof Blob);
  const { picture, region } = isPart ? example : { picture: example, region: undefined };
  if (region !== undefined && !(region?.length === 4 && region.every((value) => typeof value === "number"))) {
    throw new Error("A region must be four numbers: left, top, width and height.");
  }
  return picture instanceof Blob ? { file: picture, region } : { id: checkId(picture), region };
}

export function requestOf(query: Example | Example[], options: SearchOptions) {
  const { unlike = [], ...rest } = takeOptions(options, OPTIONS);
  return [options, [query].flat().map(toExample), unlike.map(toExample), rest] as const;
}

export function searching(call: Caller<typeof searchOperations>): Searching {
  const searchInDetail: Searching["searchInDetail"] = async (query, options = {}) =>
    call("search", ...requestOf(query, options));
  return {
    searchInDetail,
    search: async (query, options) => (await searchInDetail(query, options)).hits,
    searchCategories: async (query, options = {}) => call("searchCategories", ...requestOf(query, options)),
  };
}

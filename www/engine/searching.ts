// Searches.
import type { QueryExample, SearchOptions } from "../generated/lookalike.js";
import type { Context } from "./background.ts";

type Request = [like: QueryExample<Blob>[], unlike: QueryExample<Blob>[], options: SearchOptions];

export const searchOperations = {
  search: ({ library, job }: Context, ...request: Request) => library.search(job, ...request),
  searchCategories: ({ library, job }: Context, ...request: Request) => library.searchCategories(job, ...request),
};

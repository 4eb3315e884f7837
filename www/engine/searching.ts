// Searches.
import type * as core from "../generated/lookalike.js";
import type { Context } from "./background.ts";
import { builtInMethod, ownMethod, searchOwn, searchOwnCategories } from "./own-methods.ts";

/** A built-in method, or the name of one of the user's own. */
export type Method = core.Method | (string & {});

export interface SearchResult extends Omit<core.SearchResult, "method"> {
  /** The method that answered. It differs from the one asked for only in a provisional answer. */
  method: Method;
  /** For a method of the user's: how many pictures came after it, and so cannot be found. */
  lacking?: number;
}

export type CategoryResult = Omit<core.CategoryResult, "method"> & { method: Method };

type Examples = core.QueryExample<Blob>[];
export type Options = Omit<core.SearchOptions, "method"> & { method?: Method };

/** The options as the core takes them, which knows only the built-in methods by name. */
export const checked = (library: core.Library, { method, ...rest }: Options): core.SearchOptions =>
  method === undefined || ownMethod(library, method) ? rest : { ...rest, method: builtInMethod(library, method) };

export const searchOperations = {
  search(context: Context, like: Examples, unlike: Examples, options: Options): Promise<SearchResult> {
    const { library, job } = context;
    const [own, request] = [ownMethod(library, options.method), [like, unlike, checked(library, options)] as const];
    return own ? searchOwn(context, own, ...request) : library.search(job, ...request);
  },
  searchCategories(context: Context, like: Examples, unlike: Examples, options: Options): Promise<CategoryResult> {
    const { library, job } = context;
    const [own, request] = [ownMethod(library, options.method), [like, unlike, checked(library, options)] as const];
    return own ? searchOwnCategories(context, own, ...request) : library.searchCategories(job, ...request);
  },
};

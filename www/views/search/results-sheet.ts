// A search's whole ranking as CSV. Every row names the query and the method, so that several files can be joined.
import type { Collection, Example } from "../../api/types.ts";
import { saveCsv } from "../../exhibits/Table.tsx";
import { DISTANCES, fixed } from "../../parts/format.ts";
import { methodInfo } from "../../shell/state.ts";
import { currentSearch } from "./answer.ts";
import { partsOf } from "./choices.ts";

export async function nameOfExample(collection: Collection, example: Example): Promise<string> {
  const { picture, region } = partsOf(example);
  const name = picture instanceof Blob ? (picture as File).name : (await collection.images([picture]))[0]?.path;
  return `${name ?? "a picture"}${region ? ` (region ${region.map((value) => fixed(value, 3)).join(" ")})` : ""}`;
}

export async function saveResults(collection: Collection, like: Example[], unlike: Example[], confirm: boolean) {
  const { options } = currentSearch(like, unlike);
  const { count, settings } = collection.status;
  const result = await collection.searchInDetail(like, { ...options, confirm, recall: false, limit: count });
  const names = async (examples: Example[]) =>
    (await Promise.all(examples.map((one) => nameOfExample(collection, one)))).join("; ");
  const query = `${await names(like)}${unlike.length > 0 ? `; unlike ${await names(unlike)}` : ""}`;
  const { title, unit, parameters } = methodInfo(result.method);
  const { distance, probes, rerank, category } = options;
  const used = {
    distance: DISTANCES[distance],
    codebookSize: `size ${settings.codebookSize}`,
    probes: probes && `${probes} of ${settings.k} clusters`,
    rerank: rerank ? "re-ranked" : "no re-ranking",
    confirm: confirm && "confirming",
  };
  const details = [
    ...parameters.map((name) => used[name]),
    category && `within ${category}`,
    result.provisional && "provisional",
  ];
  const method = [title, ...details].filter(Boolean).join(", ");
  await saveCsv({
    title: "Search results",
    isExact: true,
    columns: ["Rank", "Path", "Category", `Score (${unit})`, "Query", "Method"],
    rows: result.hits.map((hit, place) => [place + 1, hit.path, hit.label ?? "", hit.score, query, method]),
  });
}

// Running the search that the page shows. A stored picture gets its look-alikes at once, and its matches soon after.
import { computed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Collection, Example, Id, ImageInfo, JobOptions, SearchResult } from "../../api/types.ts";
import { thumbnailsPainted } from "../../parts/Thumbnail.tsx";
import { calmRevision, useTask } from "../../parts/task.tsx";
import { route } from "../../shell/route.ts";
import { methodInfo, status } from "../../shell/state.ts";
import { choices } from "./choices.ts";

interface Answer {
  result: SearchResult;
  /** The confirmed hits, whose shapes their outlines need. */
  images: Map<Id, ImageInfo>;
}

/** Changes when a pass of the background work ends, which refreshes a provisional answer. */
const passesEnded = computed(() => Number(status.value?.quicklyIndexed) + Number(status.value?.indexed));

const indexingStage = computed(() => status.value?.indexing?.stage);

/** The options that the user chose, and what a change of which calls for a new search. */
export function currentSearch(like: Example[], unlike: Example[]) {
  const { target, confirm, ...chosen } = choices.value;
  const { category, from, to } = route.value;
  return {
    options: { ...chosen, unlike, category, from, to, recall: true, provisional: true },
    inputs: [route.value, like.length, unlike.length, choices.value, calmRevision.value, passesEnded.value],
  };
}

/** The look-alikes in the order in which they were painted, with what was confirmed since. */
function inPlace(painted: SearchResult, confirmed: SearchResult): SearchResult {
  const matches = new Map(confirmed.hits.map(({ id, match }) => [id, match]));
  return { ...confirmed, hits: painted.hits.map((hit) => ({ ...hit, match: matches.get(hit.id) })) };
}

/** While the results are in use, by pointer or keyboard, matches that arrive do not move them. */
export function useAnswer(collection: Collection, like: Example[], unlike: Example[], isInUse: () => boolean) {
  const { options, inputs } = currentSearch(like, unlike);
  const { method, confirm } = choices.value;
  const isAllStored = like.every((example) => typeof example === "number");
  // Several stored examples ask for a kind of picture, and not for one thing.
  const confirms = confirm && methodInfo(method).parameters.includes("confirm") && !(isAllStored && like.length > 1);
  const comesLater = confirms && isAllStored;
  const search = async (withMatches: boolean, job: JobOptions): Promise<Answer> => {
    const result = await collection.searchInDetail(like, { ...options, confirm: withMatches, ...job });
    const matched = result.hits.filter((hit) => hit.match).map((hit) => hit.id);
    const images = matched.length > 0 ? await collection.images(matched) : [];
    return { result, images: new Map(images.map((image) => [image.id, image])) };
  };

  const first = useTask((job) => search(confirms && !comesLater, job), inputs);
  // The quick match is ready some stages before its pass ends, and is far better than the histogram that stood in.
  const isRough = first.value?.result.provisional && first.value.result.method === "histogram";
  useEffect(() => void (isRough && !first.running && first.run()), [indexingStage.value]);
  const later = useTask(
    async (job) => {
      if (!comesLater || first.running || !first.value) return undefined;
      // Confirming would take the cores from them.
      await thumbnailsPainted(first.value.result.hits.map((hit) => hit.id));
      return { ...(await search(true, job)), follows: first.value, waits: isInUse() };
    },
    [first.value, first.running],
  );
  const [released, setReleased] = useState<Answer>();
  const confirmed = later.value?.follows === first.value ? later.value : undefined;
  const painted = first.value?.result;
  const wouldMove = confirmed?.result.hits.some((hit, place) => hit.id !== painted?.hits[place]?.id);
  const isHeld = painted && confirmed?.waits && wouldMove && released !== confirmed;
  return {
    task: later.error ? later : first,
    result: isHeld ? inPlace(painted, confirmed.result) : (confirmed ?? first.value)?.result,
    images: (confirmed ?? first.value)?.images ?? new Map<Id, ImageInfo>(),
    confirms,
    /** Whether the scores on show are those of a confirming search. */
    isConfirmed: confirms && !isHeld && (!comesLater || confirmed !== undefined),
    showMatchesFirst: isHeld && confirmed.result.verdict?.found ? () => setReleased(confirmed) : undefined,
  };
}

import type { Collection, Id } from "../../api/types.ts";
import { optionsOf, Tabs } from "../../parts/fields.tsx";
import { useTask, Working } from "../../parts/task.tsx";
import { refine, route } from "../../shell/route.ts";
import { attempt } from "../../shell/state.ts";
import { KMeansLesson } from "./KMeansLesson.tsx";
import { LbgLesson } from "./LbgLesson.tsx";
import { startLab } from "./lab.ts";
import { WhyLesson } from "./WhyLesson.tsx";
import { WordsLesson } from "./WordsLesson.tsx";

const LESSONS = { kmeans: "K-means", lbg: "LBG", match: "Visual words", why: "Why this result" };

/** The first picture and the one nearest to it, for a lesson that was opened without any. */
async function firstPair(collection: Collection): Promise<[Id, Id]> {
  const [first = 0] = await collection.browse();
  return [first, (await collection.search(first, { method: "codebook", limit: 2 })).at(-1)?.id ?? first];
}

export function Learn({ collection }: { collection: Collection }) {
  const { lesson = "kmeans", pair: given, region } = route.value;
  const fallback = useTask(() => firstPair(collection), []);
  const pair = given ?? fallback.value;
  return (
    <div class="view">
      <div class="heading">
        <h1>Learn</h1>
        <Tabs
          label="Lesson"
          options={optionsOf(LESSONS)}
          value={lesson}
          onChange={(next) => refine({ lesson: next })}
        />
        <button type="button" onClick={() => attempt(startLab)}>
          Start the lab
        </button>
      </div>
      {lesson === "kmeans" ? <KMeansLesson collection={collection} /> : !pair && <Working task={fallback} />}
      {lesson === "lbg" && pair && <LbgLesson collection={collection} pair={pair} />}
      {lesson === "why" && pair && <WhyLesson collection={collection} pair={pair} region={region} />}
      {lesson === "match" && pair && <WordsLesson collection={collection} pair={pair} region={region} />}
    </div>
  );
}

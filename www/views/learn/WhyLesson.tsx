// Why a search gave a result, in the terms of the method that ranked it.
import type { Method } from "../../api/types.ts";
import { Select } from "../../parts/fields.tsx";
import { refine, route } from "../../shell/route.ts";
import { methodInfo, methods } from "../../shell/state.ts";
import { choices } from "../search/choices.ts";
import { GraphReasons } from "./GraphReasons.tsx";
import { conclusion, finalDrawing, MatchedPair, type PairProps, useMatchLesson } from "./MatchedPair.tsx";
import { PapersMeasures } from "./PapersMeasures.tsx";
import { PairChoice } from "./PictureChoice.tsx";

const PAPERS_METHODS: Method[] = ["psnr", "codebook"];
const GRAPH_METHODS: Method[] = ["best", "quick", "vocabulary"];

function MatchedPoints(props: PairProps) {
  const { value: lesson } = useMatchLesson(props);
  // The explanation beside it says why a picture cannot be read.
  if (!lesson) return null;
  return (
    <figure class="exhibit">
      <figcaption class="heading">
        <h2>Matched points</h2>
        <button type="button" class="small" onClick={() => refine({ lesson: "match" })}>
          Step through it
        </button>
      </figcaption>
      <MatchedPair lesson={lesson} drawing={finalDrawing(lesson)} label="Lines join the points that agree" />
      <p class="note">{conclusion(lesson)}</p>
    </figure>
  );
}

function Reasons({ method, confirm, ...props }: PairProps & { method: Method; confirm?: boolean }) {
  const [, hit] = props.pair;
  if (PAPERS_METHODS.includes(method)) return <PapersMeasures {...props} />;
  if (!GRAPH_METHODS.includes(method)) return <p class="explanation">{methodInfo(method).summary}</p>;
  if (hit instanceof Blob)
    return <p class="empty">A picture from a file has no rank. Choose a stored one as the hit.</p>;
  return <GraphReasons {...props} {...{ hit, method, confirm }} />;
}

export function WhyLesson(props: PairProps) {
  const { method, confirm } = route.value.ranking ?? { method: choices.value.method, confirm: undefined };
  return (
    <>
      <div class="row">
        <PairChoice {...props} />
        <Select
          label="Ranked by"
          options={methods.value.map((info): [Method, string] => [info.method, info.title])}
          value={method}
          onChange={(next) => refine({ ranking: { method: next } })}
        />
      </div>
      {confirm && <MatchedPoints {...props} />}
      <Reasons {...props} {...{ method, confirm }} />
      {!confirm && method === "best" && <MatchedPoints {...props} />}
    </>
  );
}

// Why a search gave a result, in the terms of the method that ranked it.
import type { MatchLesson, Method } from "../../api/types.ts";
import { Frame } from "../../exhibits/Frame.tsx";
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

function MatchedPoints({ lesson }: { lesson: MatchLesson }) {
  return (
    <Frame
      title="Matched points"
      buttons={
        <button type="button" class="small" onClick={() => refine({ lesson: "match" })}>
          Step through it
        </button>
      }
    >
      <MatchedPair lesson={lesson} drawing={finalDrawing(lesson)} label="Lines join the points that agree" />
      <p class="note">{conclusion(lesson)}</p>
    </Frame>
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
  // The reasons say why a picture cannot be read. They wait for a match, which would push them down the page.
  const { value, running } = useMatchLesson(props);
  const [matching, isWaiting] = method === "best" ? [value, running && !value] : [];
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
      {matching?.proof.found && <MatchedPoints lesson={matching} />}
      {!isWaiting && <Reasons {...props} {...{ method, confirm }} />}
      {matching && !matching.proof.found && <MatchedPoints lesson={matching} />}
    </>
  );
}

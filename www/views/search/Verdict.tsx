// What confirming adds to the results: the verdict above them, and the outline on each match.
import type { ImageInfo, Match, SearchVerdict } from "../../api/types.ts";
import { plural } from "../../parts/format.ts";
import "./verdict.css";

const RELATIONS: Record<Match["relation"], string> = {
  same: "The same picture",
  contains: "Contains it",
  part: "A crop or part of it",
  scene: "The same scene",
};

export function relationOf({ relation, mirrored }: Match): string {
  if (!mirrored) return RELATIONS[relation];
  return relation === "same" ? "A mirror image" : `Mirrored: ${RELATIONS[relation].toLowerCase()}`;
}

function wordsFor({ answer, found, more }: SearchVerdict, isStored: boolean): [string, string] {
  const picture = isStored ? "other picture" : "picture";
  switch (answer) {
    case "found":
      return [`Found in ${more ? "at least " : ""}${plural(found, picture)}.`, "Each match is outlined."];
    case "absent":
      return [`No ${picture} here contains this.`, "These look alike."];
    case "featureless":
      return ["This has too little detail to tell whether a picture here contains it.", "These look alike."];
    case "unfinished":
      return ["Indexing is not finished, so it is too early to tell.", "These look alike."];
  }
}

interface VerdictProps {
  /** Absent while the search is still checking. */
  verdict: SearchVerdict | undefined;
  /** Whether the query is itself in the collection. */
  isStored: boolean;
  /** Given while the matches wait behind the look-alikes. */
  onShowFirst: (() => void) | undefined;
}

export function Verdict({ verdict, isStored, onShowFirst }: VerdictProps) {
  const [answer, rest] = verdict ? wordsFor(verdict, isStored) : ["", "Checking which pictures contain this…"];
  return (
    <div class={`banner search-verdict ${verdict?.answer ?? ""}`}>
      <p aria-live="polite">
        <strong>{answer}</strong> {!onShowFirst && rest}
      </p>
      {onShowFirst && (
        <button type="button" class="small" onClick={onShowFirst}>
          Show matches first
        </button>
      )}
    </div>
  );
}

/** Lies on a thumbnail that is shown whole in a square. */
export function Outline({ match, image: { width, height } }: { match: Match; image: ImageInfo }) {
  const points = match.outline.map(([x, y]) => `${x * width},${y * height}`).join(" ");
  return (
    <svg class="match-outline" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      <polygon points={points} />
      <polygon points={points} />
    </svg>
  );
}

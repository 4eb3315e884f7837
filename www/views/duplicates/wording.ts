// What the review says of a picture, in the user's words.
import type { Difference, Reduction, Standing } from "../../api/duplicates.ts";
import type { DuplicateKind, Id } from "../../api/types.ts";

export const KINDS: Record<DuplicateKind, [title: string, meaning: string]> = {
  identical: ["Identical", "These files have the same bytes."],
  copy: ["Copies", "Versions of one picture. Only one that can be made again from another is marked for you."],
  similar: [
    "Similar",
    "Other shots of the same thing, the sharpest first. None is listed for deletion unless you mark it.",
  ],
};

const REDUCTIONS: Record<Reduction, string> = {
  smaller: "a smaller copy",
  coarser: "a copy of lower quality",
  resaved: "a re-save with no more detail",
  enlarged: "an enlargement with no more detail",
  stripped: "a copy with less metadata",
};

const DIFFERENCES: Record<Difference, (other: string) => string> = {
  framing: (other) => `Cropped or framed differently from ${other}.`,
  turn: (other) => `Turned or mirrored, compared with ${other}.`,
  tone: (other) => `Differs from ${other} in brightness or colour.`,
  transparency: (other) => `Differs from ${other} in transparency.`,
  detail: (other) => `Differs from ${other} in fine detail.`,
  captureTime: (other) => `Taken at another time than ${other}.`,
  metadata: (other) => `Looks like ${other}, but their metadata, bit depth or colour range differs.`,
  unclear: (other) => `Looks like ${other}, and nothing shows which came first.`,
  unchecked: (other) => `Looks like ${other}, but the two originals could not be compared.`,
};

/** Why a picture is suggested for keeping or deleting, or why it is not. Pictures are named by their place in `ids`. */
export function reason(standing: Standing | undefined, ids: Id[]): string | undefined {
  const place = standing ? ids.indexOf(standing.of) : -1;
  if (!standing || place < 0) return undefined;
  const other = `no. ${place + 1}`;
  switch (standing.is) {
    case "source":
      return `The source: ${other} is ${REDUCTIONS[standing.how]}.`;
    case "reduction":
      return `Made from ${other}: ${REDUCTIONS[standing.how]}.`;
    case "twin":
      return `The same bytes as ${other}.`;
    case "version":
      return DIFFERENCES[standing.difference](other);
  }
}

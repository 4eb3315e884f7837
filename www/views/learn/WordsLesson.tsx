// Local features, step by step: keypoints, visual words, votes and RANSAC.
import { dot } from "@observablehq/plot";
import { useMemo } from "preact/hooks";
import type { MatchLesson } from "../../api/types.ts";
import type { FigureData } from "../../exhibits/exhibit.ts";
import { Figure } from "../../exhibits/Figure.tsx";
import { Frame } from "../../exhibits/Frame.tsx";
import { colourOf, drawPlot } from "../../exhibits/plots.ts";
import { count, plural } from "../../parts/format.ts";
import { Working } from "../../parts/task.tsx";
import { conclusion, type Drawing, finalDrawing, MatchedPair, type PairProps, useMatchLesson } from "./MatchedPair.tsx";
import { PairChoice } from "./PictureChoice.tsx";
import { useStepper } from "./Stepper.tsx";

interface Step extends Drawing {
  title: string;
  text: string;
  figure?: FigureData;
}

type Vote = MatchLesson["proof"]["votes"][number];

function votePlot(votes: Vote[]): FigureData {
  const fill = ({ wins }: Vote) => colourOf(wins ? 2 : 3);
  return {
    title: "Votes by turn and change of scale",
    note: "Green votes are in the fullest bin. Votes of chance scatter.",
    draw: (width) =>
      drawPlot(width, {
        x: { label: "Turn (degrees)", domain: [-180, 180] },
        y: { label: "Scale", type: "log", base: 2, domain: [1 / 16, 16], clamp: true },
        marks: [dot(votes, { x: "turn", y: "scale", fill, fillOpacity: 0.5 })],
      }),
  };
}

function stepsOf(lesson: MatchLesson): Step[] {
  const { keypoints, votes, tentative, trials } = lesson.proof;
  const links = (some: Vote[]) => some.map(({ link }) => link);
  const [winning, losing] = [votes.filter(({ wins }) => wins), votes.filter(({ wins }) => !wins)];
  const trialSteps = trials.map(
    ({ number, drawn, inliers }): Step => ({
      title: `RANSAC, trial ${number}`,
      text: `Three pairs drawn at random (yellow) fix a map from one picture to the other. It is fitted again to the pairs that agree with it, and then ${count(inliers.length)} do (green). No earlier trial did as well.`,
      lines: [
        { links: tentative.filter(([, hit]) => inliers.every(([, other]) => other !== hit)), kind: "faint" },
        { links: inliers, kind: "agreeing" },
        { links: drawn, kind: "drawn" },
      ],
    }),
  );
  return [
    {
      title: "Keypoints",
      text: `A keypoint is a spot that is lighter or darker than its surroundings. Its size and direction follow the picture when that is shrunk or turned. The query has ${count(keypoints[0].length)} and the hit ${count(keypoints[1].length)}; the strongest are drawn.`,
      lines: [],
      showsKeypoints: true,
    },
    {
      title: "Visual words",
      text: `The patch around each keypoint is replaced by the nearest codevector of a codebook that K-means learnt: its visual word, one of 16,384. Each line joins two keypoints with the same word and nearly the same signature, and each word has its colour. There are ${count(votes.length)}.`,
      lines: [{ links: links(votes), kind: "agreeing", colourOf: (place) => colourOf(votes[place]?.word ?? 0) }],
    },
    {
      title: "Votes",
      text: `An inverted index lists the pictures that have each word, and each shared word is a vote for one of them. In a true match all keypoints are turned and scaled alike, so only votes that agree on both count: here ${count(winning.length)} of ${count(votes.length)}.`,
      lines: [
        { links: links(losing), kind: "faint" },
        { links: links(winning), kind: "agreeing" },
      ],
      figure: votePlot(votes),
    },
    {
      title: "Pairs",
      text: `The pictures with the most votes get a closer look. Each keypoint of the hit is paired with the most alike in the query, unless another is nearly as alike. ${tentative.length > 0 ? `That leaves ${plural(tentative.length, "pair")}, some of them wrong.` : "Here no four of these pairs agree."}`,
      lines: [{ links: tentative, kind: "faint" }],
    },
    ...trialSteps,
    {
      title: "The verdict",
      text: `The best map brings in the keypoints that it lays on each other, and each place counts once. ${conclusion(lesson)}`,
      ...finalDrawing(lesson),
    },
  ];
}

function Steps({ lesson }: { lesson: MatchLesson }) {
  const { step, controls } = useStepper(useMemo(() => stepsOf(lesson), [lesson]));
  const guide = (
    <>
      {controls}
      <p class="matching-step" aria-live="polite">
        <strong>{step.title}.</strong> {step.text}
      </p>
    </>
  );
  return (
    <>
      {guide}
      <Frame title="The two pictures" controls={guide}>
        <MatchedPair lesson={lesson} drawing={step} label={step.title} />
      </Frame>
      {step.figure && <Figure {...step.figure} controls={guide} />}
    </>
  );
}

export function WordsLesson(props: PairProps) {
  const task = useMatchLesson(props);
  return (
    <>
      <PairChoice {...props} />
      <Working task={task} />
      {task.value && <Steps lesson={task.value} />}
      <div class="explanation">
        <p>
          The second paper describes a picture by a codebook of its small windows. Let all pictures share one codebook,
          cut the windows where the picture itself marks a spot, and remember where each lay. Then the codevectors can
          prove that two pictures show the very same thing.
        </p>
      </div>
    </>
  );
}

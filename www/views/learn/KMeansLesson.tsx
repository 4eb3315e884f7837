import { dot, link } from "@observablehq/plot";
import { useState } from "preact/hooks";
import type { Collection, KMeansLesson as Lesson } from "../../api/types.ts";
import { Figure } from "../../exhibits/Figure.tsx";
import { centroidMarks, drawPsnrPlane } from "../../exhibits/plane.ts";
import { colourOf, linePlot } from "../../exhibits/plots.ts";
import { Table } from "../../exhibits/Table.tsx";
import { NumberField, Switch } from "../../parts/fields.tsx";
import { count, fixed, plural } from "../../parts/format.ts";
import { calmRevision, settings, useTask, Working } from "../../parts/task.tsx";
import { useStepper } from "./Stepper.tsx";

function narrate({ phase, iteration, moved, criterion }: Lesson["steps"][number], isRandom: boolean): string {
  if (phase === "start") {
    return isRandom
      ? "Start: k records drawn at random are the centroids."
      : "Start: sorted by PSNR-min, every (n div k)th record is a centroid.";
  }
  const what =
    phase === "update"
      ? "update: each centroid moves to the mean of its records"
      : `assignment: ${plural(moved, "record")} moved`;
  return `Iteration ${iteration}, ${what}. J = ${fixed(criterion)}.${phase === "assign" && moved === 0 ? " K-means has ended." : ""}`;
}

function Steps({ lesson: { points, steps, records, leftOut }, isRandom }: { lesson: Lesson; isRandom: boolean }) {
  const { step, place, controls } = useStepper(steps);
  const before = steps[place - 1]?.centroids ?? step.centroids;
  const plane = (width: number) => {
    const fill = (_: unknown, at: number) => (step.phase === "start" ? "#8a90a0" : colourOf(step.clusters[at] ?? 0));
    const moves = link(step.centroids, {
      x1: (_, at) => before[at]?.[0],
      y1: (_, at) => before[at]?.[1],
      x2: "0",
      y2: "1",
      strokeWidth: 2,
    });
    return drawPsnrPlane(width, points, [
      dot(points, { r: 3.2, fill, fillOpacity: 0.8 }),
      moves,
      centroidMarks(step.centroids),
    ]);
  };
  const criterion = (width: number) => {
    const all = steps.map((one, at): [number, number] => [at + 1, one.criterion]).slice(1);
    const [x, y] = [
      { label: "Step", domain: [1, steps.length], tickFormat: "d", interval: 1 },
      { label: "Criterion J", domain: [0, all[0]?.[1] || 1], nice: true },
    ];
    return linePlot(width, [{ name: "J", points: all.slice(0, place), colour: 0, dots: true }], {
      x: { ...x, type: "linear" },
      y,
    });
  };
  const notes = [
    points.length < records && `${plural(points.length, "record")} of ${count(records)} are drawn.`,
    leftOut > 0 && `${plural(leftOut, "record")} left out: the base image or a copy of it.`,
  ];
  const guide = (
    <>
      {controls}
      <p class="narration" role="status">
        {narrate(step, isRandom)}
      </p>
    </>
  );
  return (
    <>
      {guide}
      <div class="exhibits">
        <Figure
          title="K-means on the PSNR plane"
          draw={plane}
          controls={guide}
          note={notes.filter(Boolean).join(" ")}
        />
        <Figure title="The criterion" draw={criterion} controls={guide} />
        <Table
          title={`The centroids at step ${place + 1}`}
          isExact
          controls={guide}
          note="In dB. The CSV has them unrounded."
          pageSize={8}
          columns={["Cluster", ["PSNR-min", 4], ["PSNR-max", 4]]}
          rows={step.centroids.map((centroid, at) => [at + 1, ...centroid])}
        />
      </div>
    </>
  );
}

export function KMeansLesson({ collection }: { collection: Collection }) {
  const [k, setK] = useState(settings.value.k);
  const [seed, setSeed] = useState<number>();
  const task = useTask((job) => collection.kmeansLesson({ ...job, k, seed }), [k, seed, calmRevision.value]);
  return (
    <>
      <div class="explanation">
        <p>
          Each picture is a point: its lowest and its highest PSNR against the base image. K-means puts each point with
          its nearest centroid, then moves each centroid to the mean of its points, until no point moves. Neither step
          can raise the criterion J.
        </p>
        <p class="formula">
          <i>J</i> = Σ<sub>j</sub> Σ
          <sub>
            x ∈ S<sub>j</sub>
          </sub>{" "}
          ‖<i>x</i> − <i>c</i>
          <sub>j</sub>‖² &emsp; <i>c</i>
          <sub>j</sub> = mean of <i>S</i>
          <sub>j</sub>
        </p>
      </div>
      <div class="row">
        <NumberField label="Clusters (k)" max={256} value={k} onChange={setK} />
        <Switch
          label="Random initial centroids"
          value={seed !== undefined}
          onChange={(isOn) => setSeed(isOn ? 1 : undefined)}
        />
        {seed !== undefined && <NumberField label="Seed" min={0} max={1e9} value={seed} onChange={setSeed} />}
      </div>
      <Working task={task} />
      {task.value && <Steps lesson={task.value} isRandom={seed !== undefined} />}
    </>
  );
}

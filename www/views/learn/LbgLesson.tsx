import { dot } from "@observablehq/plot";
import { useState } from "preact/hooks";
import type { Collection, Id, LbgLesson as Lesson } from "../../api/types.ts";
import { Figure } from "../../exhibits/Figure.tsx";
import { Frame } from "../../exhibits/Frame.tsx";
import { centroidMarks } from "../../exhibits/plane.ts";
import { colourOf, drawPlot } from "../../exhibits/plots.ts";
import { Table } from "../../exhibits/Table.tsx";
import { numberOptions, Select, Switch } from "../../parts/fields.tsx";
import { CODEBOOK_SIZES, count, fixed, plural } from "../../parts/format.ts";
import { BlobImage } from "../../parts/Thumbnail.tsx";
import { settings, useTask, Working } from "../../parts/task.tsx";
import { refine } from "../../shell/route.ts";
import { Codevector } from "./Codevector.tsx";
import { PictureChoice } from "./PictureChoice.tsx";
import { useStepper } from "./Stepper.tsx";

const COMPONENTS = [1, 2, 3, 4].flatMap((pixel) => ["R", "G", "B"].map((channel) => `${channel}${pixel}`));

function Steps({ lesson: { picture, points, windows, steps }, subject }: { lesson: Lesson; subject: Id | Blob }) {
  const { step, place, controls } = useStepper(steps, subject);
  const size = step.codevectors.length;
  const cloud = (width: number) =>
    drawPlot(width, {
      x: { label: "Mean level", nice: true },
      y: { label: "Red − blue", nice: true },
      marks: [
        dot(points, { r: 2.4, fill: (_, at) => colourOf(step.clusters[at] ?? 0), fillOpacity: 0.6 }),
        centroidMarks(step.centroids, size <= 16),
      ],
    });
  const guide = (
    <>
      {controls}
      <p class="narration" role="status">
        {place === 0
          ? `Start: one codevector, the centroid of all ${count(windows)} windows.`
          : `Split ${place}: ${plural(size, "codevector")}.`}{" "}
        Rebuilt at {fixed(step.psnr)} dB and {fixed(step.bitsPerPixel)} bits per pixel.
      </p>
    </>
  );
  return (
    <>
      {guide}
      <div class="exhibits">
        <Figure
          title="The windows"
          draw={cloud}
          controls={guide}
          note="Two of each window’s twelve dimensions. The paper’s splits all run across the first."
        />
        <Frame title="The picture, and rebuilt from its codebook" controls={guide}>
          <div class="pair">
            <BlobImage class="pixels" blob={picture} alt="The picture as LBG sees it" />
            <BlobImage class="pixels" blob={step.rebuilt} alt={`Rebuilt from ${plural(size, "codevector")}`} />
          </div>
          <div class="codebook">
            {step.codevectors.map((values, at) => (
              <Codevector key={at} values={values} />
            ))}
          </div>
        </Frame>
        <Table
          title="Quality against size"
          note="The original takes 24 bits per pixel. The codebook is counted at one byte a number."
          columns={["Codevectors", ["PSNR (dB)", 2], ["Bits per pixel, indices", 2], ["With the codebook", 2]]}
          rows={steps.map((one) => [one.codevectors.length, one.psnr, one.indexBits, one.bitsPerPixel])}
        />
        <Table
          title="The codevectors"
          controls={guide}
          isWide
          isExact
          note="Red, green and blue of a window’s four pixels, in reading order. The CSV has them unrounded."
          pageSize={8}
          columns={["Codevector", ...COMPONENTS.map((name): [string, number] => [name, 2])]}
          rows={step.codevectors.map((values, at) => [at + 1, ...values])}
        />
      </div>
    </>
  );
}

export function LbgLesson({ collection, pair }: { collection: Collection; pair: [Id | Blob, Id | Blob] }) {
  const [picture, hit] = pair;
  const setPicture = (next: Id | Blob) => refine({ pair: [next, hit] });
  const [size, setSize] = useState(settings.value.codebookSize);
  const [lloyd, setLloyd] = useState(false);
  const task = useTask((job) => collection.lbgLesson(picture, { ...job, size, lloyd }), [picture, size, lloyd]);
  return (
    <>
      <div class="explanation">
        <p>
          The picture is cut into 2×2 windows of twelve numbers. LBG starts from their centroid, splits every cluster
          between centroid + 1 and centroid − 1, and takes the new centroids, until the codebook is full. Lloyd
          iterations after each split rebuild the picture better, but scramble the order by which two codebooks are
          compared.
        </p>
        <p class="formula">
          <i>x</i> joins <i>c</i> + 1 if ‖<i>x</i> − (<i>c</i> + 1)‖ ≤ ‖<i>x</i> − (<i>c</i> − 1)‖, and else <i>c</i> −
          1
        </p>
      </div>
      <div class="row">
        <PictureChoice collection={collection} name="picture" picture={picture} onChange={setPicture} />
        <Select label="Codebook size" options={numberOptions(CODEBOOK_SIZES)} value={size} onChange={setSize} />
        <Switch label="Lloyd iterations" value={lloyd} onChange={setLloyd} />
      </div>
      <Working task={task} />
      {task.value && <Steps lesson={task.value} subject={picture} />}
    </>
  );
}

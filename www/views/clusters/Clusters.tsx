// The first paper's cluster table.
import { dot, pointer } from "@observablehq/plot";
import { useMemo, useState } from "preact/hooks";
import type { ClusterReport, Collection, Id, SettingsChange } from "../../api/types.ts";
import type { FigureData, TableData } from "../../exhibits/exhibit.ts";
import { Figure } from "../../exhibits/Figure.tsx";
import { describeBase, record, type Study, studyKind } from "../../exhibits/findings.ts";
import { centroidMarks, drawPsnrPlane } from "../../exhibits/plane.ts";
import { colourOf } from "../../exhibits/plots.ts";
import { ReportButton } from "../../exhibits/report.tsx";
import { Table } from "../../exhibits/Table.tsx";
import { FileButton, NumberField } from "../../parts/fields.tsx";
import { count, fixed, plural } from "../../parts/format.ts";
import { pickPicture, showPictures } from "../../parts/Grid.tsx";
import { BlobImage, Thumbnail } from "../../parts/Thumbnail.tsx";
import { calmRevision, settings, useTask, Working } from "../../parts/task.tsx";
import { searchWith } from "../../shell/route.ts";
import { attempt } from "../../shell/state.ts";

type Row = ClusterReport["records"][number];

const MOST_DOTS = 4000;

function scatter({ records, clusters }: ClusterReport): FigureData {
  const ordinary = records.filter(({ nearBase }) => !nearBase);
  const finite = ordinary.filter(({ max }) => Number.isFinite(max));
  const stride = Math.ceil(finite.length / MOST_DOTS);
  const drawn = finite.filter((_, place) => place % stride === 0);
  const leftOut = records.length - ordinary.length;
  const notes = [
    "PSNR at 512×512 against the base image.",
    stride > 1 && `One record in ${stride} is drawn.`,
    leftOut > 0 &&
      `${plural(leftOut, "record")} of the base image or a copy of it: left out of the fit and the plot, and assigned afterwards.`,
    finite.length < ordinary.length &&
      `${plural(ordinary.length - finite.length, "record")} with an infinite PSNR-max: fitted at 100 dB, and not drawn.`,
  ];
  const marks = () => [
    dot(drawn, {
      x: "min",
      y: "max",
      r: drawn.length > 1000 ? 2 : 3.2,
      fill: ({ cluster }: Row) => colourOf(cluster),
      fillOpacity: 0.8,
    }),
    centroidMarks(clusters.map(({ min, max }) => [min, max])),
    dot(drawn, pointer({ x: "min", y: "max", r: 6, stroke: "currentColor", strokeWidth: 2 })),
  ];
  return {
    title: "The PSNR plane",
    hint: "Point at a dot for its picture, and click for its cluster.",
    note: notes.filter(Boolean).join(" "),
    draw: (width) =>
      drawPsnrPlane(
        width,
        [...drawn, ...clusters].map(({ min, max }) => [min, max]),
        marks(),
      ),
  };
}

const clusterTable = ({ clusters, iterations }: ClusterReport): TableData => ({
  title: "Clusters",
  note: "As the paper’s Table II: each cluster’s centroid in dB.",
  hint: "Click a number for its pictures.",
  columns: ["Cluster", ["PSNR-min", 4], ["PSNR-max", 4], "Records", "Iterations"],
  rows: clusters.map(({ min, max, count: size }, place) => [place + 1, min, max, size, iterations]),
});

type Report = ClusterReport & { paths: Record<Id, string> };

const recordTable = ({ records, paths }: Report): TableData => ({
  title: "Records",
  isWide: true,
  note: "As the paper’s Table I, in dB at 512×512.",
  columns: ["Picture", ["PSNR-min", 4], ["PSNR-max", 4], ["Range", 4], "Cluster"],
  rows: records.map(({ id, min, max, cluster }) => [paths[id] ?? "", min, max, max - min || 0, cluster + 1]),
});

const KIND = studyKind("Cluster table", (report: Report) => [
  clusterTable(report),
  scatter(report),
  recordTable(report),
]);

const study = (collection: Collection): Study<Report> => ({
  ...KIND,
  async work(job) {
    const report = await collection.clusters(job);
    return { ...report, paths: Object.fromEntries((await collection.images()).map(({ id, path }) => [id, path])) };
  },
  settings: (_, ofCollection) => [`k = ${ofCollection.k}`, describeBase(ofCollection)],
});

function Plane({ report, openCluster }: { report: ClusterReport; openCluster(cluster: number): void }) {
  const [pointed, setPointed] = useState<Row>();
  const figure = useMemo(() => scatter(report), [report]);
  const onDrawn = (svg: SVGSVGElement & { value?: unknown }) => {
    svg.addEventListener("input", () => setPointed((svg.value as Row | null) ?? undefined));
    // Plot would take a click as pinning the pointer.
    svg.addEventListener("pointerdown", (event) => event.stopImmediatePropagation(), { capture: true });
    svg.addEventListener("click", () => svg.value && openCluster((svg.value as Row).cluster));
  };
  return (
    <Figure {...figure} onDrawn={onDrawn}>
      {pointed && (
        <div class="pointed">
          <Thumbnail id={pointed.id} />
          {fixed(pointed.min)} to {fixed(pointed.max)} dB
        </div>
      )}
    </Figure>
  );
}

function BaseImage({ collection }: { collection: Collection }) {
  const { base } = settings.value;
  const image = useTask(() => collection.baseImage(), [base?.hash]).value;
  const use = (next: SettingsChange["base"]) => attempt(() => collection.configure({ base: next }));
  return (
    <>
      {image && <BlobImage class="base-image" blob={image} alt="" />}
      <span>Base image: {base?.name ?? "the default"}</span>
      <button type="button" onClick={() => attempt(() => pickPicture(collection, "Choose the base image", use))}>
        From the collection
      </button>
      <FileButton name="base" onFiles={([file]) => use(file)}>
        From a file
      </FileButton>
      {base && (
        <button type="button" onClick={() => use("default")}>
          Back to the default
        </button>
      )}
    </>
  );
}

export function Clusters({ collection }: { collection: Collection }) {
  const task = useTask((job) => record(collection, study(collection), job), [calmRevision.value]);
  const report = task.value;
  const openCluster = (cluster: number) => {
    const members = report?.records.filter((row) => row.cluster === cluster) ?? [];
    const ids = members.map(({ id }) => id);
    showPictures(collection, `Cluster ${count(cluster + 1)}`, ids);
  };
  return (
    <div class="view">
      <div class="heading">
        <h1>Cluster table</h1>
        <ReportButton collection={collection} />
      </div>
      <div class="row">
        <NumberField
          label="Clusters (k)"
          max={256}
          value={settings.value.k}
          onChange={(k) => attempt(() => collection.configure({ k }))}
        />
        <BaseImage collection={collection} />
      </div>
      <Working task={task} label="Clustering" />
      {report && (
        <div class="exhibits">
          <Plane report={report} openCluster={openCluster} />
          <Table {...clusterTable(report)} pageSize={12} onRow={openCluster} />
          <Table {...recordTable(report)} pageSize={10} onRow={(row) => searchWith((report.records[row] as Row).id)} />
        </div>
      )}
    </div>
  );
}

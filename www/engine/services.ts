// The two tables of what the scripting API can ask: of the whole app, and of one collection.
import pMap from "p-map";
import * as core from "../generated/lookalike.js";
import { bytesOf } from "../workers/data.ts";
import type { Status } from "../workers/protocol.ts";
import type { Background, Context } from "./background.ts";
import { courseOperations } from "./course.ts";
import { duplicateOperations } from "./duplicates.ts";
import { evaluationOperations } from "./evaluation.ts";
import { explainingOperations } from "./explaining.ts";
import { csvOf, labelOperations } from "./labels.ts";
import { operations } from "./operations.ts";
import { ownMethodOperations } from "./own-methods.ts";
import { endRehearsal } from "./rehearsal.ts";
import { searchOperations } from "./searching.ts";
import { studyOperations } from "./studies.ts";
import { bulk, express, runOnPicture } from "./workers.ts";

export interface Opened {
  library: number;
  status: Status;
}

export interface PickedFile {
  file: Blob;
  path: string;
  unfiled: boolean;
}

type Job = core.Job;

/** Qrels of a million lines take about half of this. */
const LARGEST_TEXT_MEGABYTES = 90;

export function services(catalogue: core.Catalogue, follow: (library: core.Library) => Background) {
  const opened = (library: core.Library): Opened => ({ library: library.number, status: follow(library).announce() });
  return {
    collections: () => catalogue.list(),
    canStore: () => catalogue.canStore(),
    open: (_: Job, name: string, access: core.Access, create: boolean) =>
      catalogue.open(name, access, create).then(opened),
    rename: (_: Job, name: string, newName: string) => catalogue.rename(name, newName),
    delete: (_: Job, name: string) => catalogue.delete(name),
    eraseEverything: () => catalogue.eraseEverything(),
    isBackup: (job: Job, file: Blob) => catalogue.isBackup(job, file),
    restore(job: Job, archive: Blob, name: string | undefined, access: core.Access): Promise<Opened> {
      endRehearsal();
      return catalogue.restore(job, archive, name, access).then(opened);
    },
    storedCourse: (_: Job, id: string) => catalogue.storedCourse(id),
    addCourse(job: Job, id: string, name: string, archive: Blob): Promise<string> {
      endRehearsal();
      return catalogue.addCourse(job, id, name, archive);
    },

    async text(_: Job, file: Blob): Promise<string> {
      if (file.size > LARGEST_TEXT_MEGABYTES * 1e6)
        throw new Error(`The file is too large: the limit is ${LARGEST_TEXT_MEGABYTES} MB.`);
      return core.readText(await bytesOf(file));
    },
    methods: () => core.methods(),
    csv: (_: Job, rows: core.Cell[][]) => csvOf(rows),
    psnr: ({ signal }: Job, a: Blob, b: Blob) =>
      runOnPicture(signal, (worker, allowance) => worker.psnr(a, b, allowance)),
    codebook: ({ signal }: Job, image: Blob, size: number) =>
      runOnPicture(signal, (worker, allowance) => worker.codebook(image, size, allowance)),
    view: ({ signal }: Job, image: Blob, longest: number | undefined) =>
      runOnPicture(signal, (worker, allowance) => worker.viewable(image, allowance, longest)),
    kmeans: (_: Job, points: Float32Array, dimensions: number, centroids: Float32Array) =>
      express.run((worker) => worker.kmeans(points, dimensions, centroids)),
    sample({ signal, report, lanes }: Job): Promise<File[]> {
      endRehearsal();
      const paths = core.samplePaths();
      const draw = async (path: string, index: number) => {
        const png = await bulk.run((worker) => worker.samplePicture(index));
        report({ stage: "Drawing the sample", done: index + 1, total: paths.length });
        return new File([png], path, { type: "image/png", lastModified: 0 });
      };
      return pMap(paths, draw, { concurrency: lanes, signal });
    },
  };
}

export function collectionOperations(catalogue: core.Catalogue) {
  return {
    ...operations,
    ...searchOperations,
    ...explainingOperations,
    ...labelOperations,
    ...studyOperations,
    ...evaluationOperations,
    ...ownMethodOperations,
    ...courseOperations,
    ...duplicateOperations,
    seal: ({ library, background, job }: Context, passphrase: string) =>
      background.yieldTo(() => catalogue.seal(job, library, passphrase)),
    async add({ library, background, job }: Context, files: PickedFile[], options: core.ImportOptions) {
      endRehearsal();
      const picked = files.map(({ file, ...rest }) => ({
        ...rest,
        source: { data: file },
        modified: (file as File).lastModified ?? 0,
      }));
      const [result, error] = await background.yieldTo(() => catalogue.add(job, library, picked, options));
      return { result, stopped: error && { name: error.name as core.ErrorName, message: error.message } };
    },
  };
}

export type Services = ReturnType<typeof services>;
export type CollectionOperations = ReturnType<typeof collectionOperations>;

// The engine worker: it owns the collections and the database, and answers the scripting API.
import { expose } from "comlink";
import type { Progress, Status } from "../api/types.ts";
import { type Cell, methods, samplePaths, writeCsv } from "../generated/lookalike.js";
import { type Job, messageOf, type News, namedError, nameOf } from "../workers/protocol.ts";
import { Catalogue } from "./catalogue.ts";
import { importFiles, type PickedFile } from "./importing.ts";
import type { Library } from "./library.ts";
import { type Operations, operations } from "./operations.ts";
import { inLanes } from "./pool.ts";
import { endRehearsal, noteIdle } from "./rehearsal.ts";
import { type Destination, restore } from "./restoring.ts";
import { bulk, express, runOnPicture } from "./workers.ts";

export interface Opened {
  handle: string;
  status: Status;
}

const REPORT_EVERY_MILLISECONDS = 50;

const opened = (library: Library): Opened => ({ handle: library.handle, status: library.status() });

function services(catalogue: Catalogue) {
  return {
    methods: () => methods(),
    collections: () => catalogue.list(),
    canStore: () => catalogue.canStore(),
    open: async (_: Job, name: string, temporary: boolean, create: boolean) =>
      opened(await catalogue.open(name, temporary, create)),
    rename: (_: Job, name: string, newName: string) => catalogue.rename(name, newName),
    delete: (_: Job, name: string) => catalogue.delete(name),
    eraseEverything: () => catalogue.eraseEverything(),
    restore: async (job: Job, archive: Blob, to: Destination) => opened(await restore(catalogue, job, archive, to)),
    csv: (_: Job, rows: Cell[][]) => new Blob([writeCsv(rows)], { type: "text/csv;charset=utf-8" }),
    psnr: ({ signal }: Job, a: Blob, b: Blob) =>
      runOnPicture(signal, (worker, allowance) => worker.psnr(a, b, allowance)),
    codebook: ({ signal }: Job, image: Blob, size: number) =>
      runOnPicture(signal, (worker, allowance) => worker.codebook(image, size, allowance)),
    view: ({ signal }: Job, image: Blob, longest: number | undefined) =>
      runOnPicture(signal, (worker, allowance) => worker.viewable(image, allowance, longest)),
    kmeans: (_: Job, points: Float32Array, dimensions: number, centroids: Float32Array) =>
      express.run((worker) => worker.kmeans(points, dimensions, centroids)),
    sample({ signal, report }: Job): Promise<File[]> {
      endRehearsal();
      const paths = samplePaths();
      return inLanes(paths.entries(), bulk.capacity, async ([index, path]) => {
        signal.throwIfAborted();
        const png = await bulk.run((worker) => worker.samplePicture(index));
        report({ stage: "Drawing the sample", done: index + 1, total: paths.length });
        return new File([png], path, { type: "image/png", lastModified: 0 });
      });
    },
  };
}

function collectionServices(catalogue: Catalogue) {
  return {
    ...operations,
    /** Imports files. A backup among them fills this collection if it is empty, and else becomes a new one. */
    async add(library: Library, job: Job, files: PickedFile[], keepOriginals: boolean) {
      endRehearsal();
      const { backups, ...outcome } = await importFiles(library, job, files, keepOriginals);
      for (const { path, blob } of outcome.stopped ? [] : backups) {
        const to = { name: library.core.count() === 0 ? library.name : undefined, temporary: library.temporary };
        const restored = await restore(catalogue, job, blob, to).catch((error) => {
          outcome.skipped.push({ path, reason: messageOf(error) });
        });
        if (restored) outcome.restored.push(restored.name);
        if (restored === library) outcome.added += library.core.count();
      }
      return outcome;
    },
  } satisfies Operations & Record<string, unknown>;
}

export type Services = ReturnType<typeof services>;
export type CollectionServices = ReturnType<typeof collectionServices>;

export interface Engine {
  /** Calls a service or, given a handle, a collection's service. */
  call(job: number, handle: string | undefined, name: string, args: unknown[]): Promise<unknown>;
  cancel(job: number): void;
  /** Sends part of a long list of files ahead of its `add`, so that the page never blocks on one huge message. */
  stage(job: number, files: PickedFile[]): void;
}

export function serveEngine(port: MessagePort): void {
  const tell = (news: News) => port.postMessage(news);
  const catalogue = new Catalogue(
    () => tell({ news: "catalogue" }),
    (handle, status) => tell({ news: "status", handle, status }),
  );
  type Table = Record<string, (...args: never[]) => unknown>;
  const [general, ofCollection]: [Table, Table] = [services(catalogue), collectionServices(catalogue)];
  const running = new Map<number, AbortController>();
  const staged = new Map<number, PickedFile[]>();

  function reporter(job: number): Job["report"] {
    let last = 0;
    return (progress: Progress) => {
      if (progress.done < progress.total && performance.now() - last < REPORT_EVERY_MILLISECONDS) return;
      last = performance.now();
      tell({ news: "progress", job, progress });
    };
  }

  const engine: Engine = {
    async call(number, handle, name, given) {
      const controller = new AbortController();
      running.set(number, controller);
      noteIdle(false);
      const library = handle === undefined ? undefined : catalogue.libraries.get(handle);
      const signal = library ? AbortSignal.any([controller.signal, library.signal]) : controller.signal;
      const job = { signal, report: reporter(number) };
      const args = staged.has(number) ? [staged.get(number), ...given.slice(1)] : given;
      try {
        signal.throwIfAborted();
        const service = (library ? ofCollection : general)[name] as (...args: unknown[]) => unknown;
        return await (library ? service(library, job, ...args) : service(job, ...args));
      } catch (thrown) {
        const error: unknown = signal.aborted ? signal.reason : thrown;
        throw nameOf(error) === "QuotaExceededError" && !messageOf(error)
          ? namedError(nameOf(error), "The browser's storage is full.")
          : error;
      } finally {
        running.delete(number);
        staged.delete(number);
        noteIdle(running.size === 0);
      }
    },
    cancel: (job) => running.get(job)?.abort(),
    stage: (job, files) => void (staged.get(job)?.push(...files) ?? staged.set(job, files)),
  };
  expose(engine, port);
  bulk.start();
  express.start();
}

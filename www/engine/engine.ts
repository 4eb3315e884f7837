// The engine worker: it holds this tab's catalogue and libraries, and answers the scripting API.
import { expose } from "comlink";
import type { Library } from "../generated/lookalike.js";
import type { News } from "../workers/protocol.ts";
import { Background } from "./background.ts";
import { noteCall } from "./deep-workers.ts";
import { newJob } from "./job.ts";
import { openCatalogue } from "./platform.ts";
import { noteIdle } from "./rehearsal.ts";
import { collectionOperations, type PickedFile, services } from "./services.ts";
import { bulk, express } from "./workers.ts";

export interface Engine {
  /** Calls a service or, given a library's number, an operation on that. */
  call(job: number, library: number | undefined, name: string, args: unknown[]): Promise<unknown>;
  cancel(job: number): void;
  /** Sends part of a long list of files ahead of its `add`, so that the page never blocks on one huge message. */
  stage(job: number, files: PickedFile[]): void;
}

export function serveEngine(port: MessagePort): void {
  const tell = (news: News) => port.postMessage(news);
  const backgrounds = new Map<number, Background>();
  const catalogue = openCatalogue((library) =>
    library === undefined ? tell({ news: "catalogue" }) : backgrounds.get(library)?.announce(),
  );
  function follow(opened: Library): Background {
    const library = opened.number;
    const background =
      backgrounds.get(library) ?? new Background(opened, (status) => tell({ news: "status", library, status }));
    backgrounds.set(library, background);
    return background;
  }
  type Table = Record<string, (...args: never[]) => unknown>;
  const [general, ofCollection]: [Table, Table] = [services(catalogue, follow), collectionOperations(catalogue)];
  const running = new Map<number, AbortController>();
  const staged = new Map<number, PickedFile[]>();

  const engine: Engine = {
    async call(number, library, name, given) {
      const controller = new AbortController();
      running.set(number, controller);
      noteIdle(undefined);
      noteCall();
      const background = library === undefined ? undefined : backgrounds.get(library);
      const signal = background ? AbortSignal.any([controller.signal, background.signal]) : controller.signal;
      const job = newJob("foreground", signal, (progress) => tell({ news: "progress", job: number, progress }));
      const args = staged.has(number) ? [staged.get(number), ...given.slice(1)] : given;
      try {
        signal.throwIfAborted();
        const service = (background ? ofCollection : general)[name] as (...args: unknown[]) => unknown;
        return await service(background ? { library: background.library, background, job } : job, ...args);
      } catch (error) {
        throw signal.aborted ? signal.reason : error;
      } finally {
        running.delete(number);
        staged.delete(number);
        if (running.size === 0) noteIdle(catalogue);
      }
    },
    cancel: (job) => running.get(job)?.abort(),
    stage: (job, files) => void (staged.get(job)?.push(...files) ?? staged.set(job, files)),
  };
  expose(engine, port);
  bulk.start();
  express.start();
  // What it cannot delete now stays noted, for the next visit.
  catalogue.sweep().catch(() => tell({ news: "catalogue" }));
}

// The page's line to the engine. The page also starts every worker, as not all browsers let a worker do that.
import { expose, transfer, wrap } from "comlink";
import type { Engine } from "../engine/engine.ts";
import type { PickedFile } from "../engine/services.ts";
import { openSandbox } from "../sandbox/sandbox.ts";
import EntryWorker from "../workers/entry.ts?worker&inline";
import type { Host, News, Start } from "../workers/protocol.ts";
import { asset, breathe } from "./assets.ts";
import type { JobOptions } from "./calls.ts";
import { compileCore } from "./core.ts";

/** Posting a file makes the page wait for the disk. */
const FILES_PER_MESSAGE = 25;

export class Connection {
  /** Rejects, with the cause, if the engine cannot start. */
  readonly ready: Promise<void>;
  private readonly channel = new MessageChannel();
  private readonly engine = wrap<Engine>(this.channel.port1);
  private readonly watchers = new Map<number, JobOptions["onProgress"]>();
  private jobs = 0;

  constructor(onNews: (news: News) => void) {
    this.channel.port1.addEventListener("message", ({ data }: MessageEvent<News>) => {
      if (data.news === "progress") this.watchers.get(data.job)?.(data.progress);
      else if (data.news) onNews(data);
    });
    this.ready = compileCore().then((module) => this.start(module));
  }

  private start(module: WebAssembly.Module): Promise<void> {
    const workers = new Map<number, Pick<Worker, "terminate">>();
    let started = 0;
    const launch = (role: Start["role"], port: MessagePort) => {
      const worker = new EntryWorker({ name: role });
      worker.postMessage({ role, module, port } satisfies Start, [port]);
      expose(host, worker);
      workers.set(++started, worker);
      return started;
    };
    const host: Host = {
      asset: (name) => asset(name).then((bytes) => transfer(bytes, [bytes.buffer])),
      read: (blob) => blob.arrayBuffer().then((buffer) => transfer(buffer, [buffer])),
      scriptUrl: async (name) => URL.createObjectURL(new Blob([await asset(name)], { type: "text/javascript" })),
      spawn: (port) => launch("tasks", port),
      async sandbox(source, port) {
        const sandbox = await openSandbox(source, port);
        workers.set(++started, sandbox);
        return started;
      },
      terminate(number) {
        workers.get(number)?.terminate();
        workers.delete(number);
      },
    };
    const engine = workers.get(launch("engine", this.channel.port2)) as Worker;
    return new Promise((resolve, reject) => {
      engine.addEventListener("error", ({ message }) =>
        reject(new Error(`The browser refused to start a worker. ${message ?? ""}`)),
      );
      this.engine.cancel(0).then(resolve, reject);
    });
  }

  /** `files` take the place of the first argument, and are sent ahead in parts. */
  async call(
    library: number | undefined,
    name: string,
    args: unknown[],
    options: JobOptions,
    files?: Iterable<PickedFile>,
  ) {
    const { signal, onProgress } = options;
    const job = ++this.jobs;
    const cancel = () => void this.engine.cancel(job);
    await this.ready;
    signal?.throwIfAborted();
    if (files) await this.stage(job, files);
    this.watchers.set(job, onProgress);
    const answer = this.engine.call(job, library, name, args);
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await answer;
    } finally {
      this.watchers.delete(job);
      signal?.removeEventListener("abort", cancel);
    }
  }

  private async stage(job: number, files: Iterable<PickedFile>): Promise<void> {
    const part: PickedFile[] = [];
    for (const file of files) {
      if (part.push(file) < FILES_PER_MESSAGE) continue;
      void this.engine.stage(job, part.splice(0));
      await breathe();
    }
    void this.engine.stage(job, part);
  }
}

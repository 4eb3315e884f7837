// Loading each method's index when it is first used, and keeping it, the cluster table and the graphs up to date.
import { proxy } from "comlink";
import { graphVersion, Index, type Method } from "../generated/lookalike.js";
import { type Gathered, toRows } from "../tasks/gathered.ts";
import type { Job } from "../workers/protocol.ts";
import type { Library } from "./library.ts";
import { chunks, inLanes, withOwnWorker } from "./pool.ts";
import { bulk } from "./workers.ts";

/** Which index answers, and whether a better answer is coming. */
export interface Readiness {
  method: Method;
  provisional: boolean;
}

interface StoredGraph {
  stamp: string;
  bytes: Uint8Array;
}

/** So few pictures are described, or indexed, faster than a user would notice. */
const FEW_PICTURES = 48;
/** From this size on, a search uses a graph that lacks a few pictures, with those added, instead of waiting. */
const LARGE_COLLECTION = 2000;
const SEGMENTS_PER_READ = 32;
/** The best method whose descriptors an import computes at once. */
const STAND_IN: Method = "histogram";

export class Indexes {
  /** For each method: the state of the collection that its index in memory covers. */
  private readonly covered = new Map<Method, string>();
  /** For each method: the stamp of the graph that is in memory. */
  private readonly loaded = new Map<Method, string>();
  private readonly building = new Map<Method, Promise<void>>();
  private hasReadClusters = false;
  private hasReadCategoryCodebooks = false;

  constructor(private readonly library: Library) {}

  private state(method: Method): string {
    const { core, head } = this.library;
    return `${core.stamp()} ${graphVersion(method) ?? head.settings.codebookSize}`;
  }

  /** Frees the indexes without a graph, which would otherwise keep what was purged. */
  dropPlain(): void {
    for (const method of this.covered.keys()) {
      if (graphVersion(method)) continue;
      this.library.core.dropIndex(method);
      this.covered.delete(method);
    }
  }

  /** Readies the index of `method` or, if `hurry` and that would take long, the best that can answer now. */
  async ready(method: Method, hurry: boolean, job: Job): Promise<Readiness> {
    const { core, descriptors } = this.library;
    const state = this.state(method);
    if (!graphVersion(method)) {
      if (this.covered.get(method) !== state || !core.hasIndex(method)) await this.extend(method, job);
      return { method, provisional: false };
    }
    if (this.loaded.get(method) === state) return { method, provisional: false };
    await this.loadGraph(method);
    if (this.loaded.get(method) === state) return { method, provisional: false };

    const [count, lacking] = [core.count(), core.unindexed(method)];
    const undescribed = await descriptors.incomplete(core.kindsFor(method), core.segmentsOf(lacking));
    const describesQuickly = undescribed.flatMap((segment) => [...core.idsIn(segment)]).length <= FEW_PICTURES;
    const hasGraph = this.loaded.has(method) && lacking.length <= count / 2;
    if (hurry && count > FEW_PICTURES && !(hasGraph && describesQuickly)) {
      if (!hasGraph) await this.ready(STAND_IN, false, job);
      return { method: hasGraph ? method : STAND_IN, provisional: true };
    }
    const canPatch = hurry
      ? count > FEW_PICTURES
      : hasGraph && count >= LARGE_COLLECTION && lacking.length <= count / 20;
    if (!canPatch) {
      await this.settle(method, job);
      await this.loadGraph(method);
    }
    await this.extend(method, job);
    return { method, provisional: this.loaded.get(method) !== this.state(method) };
  }

  private async extend(method: Method, job: Job): Promise<void> {
    const { core, descriptors } = this.library;
    const [state, kinds, lacking] = [this.state(method), core.kindsFor(method), core.unindexed(method)];
    const wanted = new Set(lacking);
    const segments = [...core.segmentsOf(lacking)];
    await descriptors.ensure(kinds, segments, job);
    const groups = segments.length > 0 ? chunks(segments, SEGMENTS_PER_READ) : [[]];
    await inLanes(groups, 2, async (group) => {
      const ids = group.flatMap((segment) => [...core.idsIn(segment)]).filter((id) => wanted.has(id));
      using rows = toRows(await descriptors.gather(ids, kinds, job));
      if (String(kinds) === String(core.kindsFor(method))) core.extendIndex(method, rows);
    });
    if (core.unindexed(method).length === 0) this.covered.set(method, state);
  }

  /** The stamp of the stored graph, unless an older version of the app made it. */
  private async storedStamp(method: Method): Promise<string | undefined> {
    const stamp = await this.library.readOne<string>(`graph-stamp/${method}`);
    return stamp?.endsWith(` ${graphVersion(method)}`) ? stamp : undefined;
  }

  private async loadGraph(method: Method): Promise<void> {
    const stamp = await this.storedStamp(method);
    if (!stamp || stamp === this.loaded.get(method)) return;
    const graph = await this.library.readOne<StoredGraph>(`graph/${method}`);
    if (graph && graph.stamp === this.loaded.get(method)) return;
    this.library.core.dropIndex(method);
    this.loaded.delete(method);
    const index = graph && Index.load(graph.bytes);
    if (!graph || !index) return this.library.cache([[`graph-stamp/${method}`, undefined]]);
    this.library.core.setIndex(method, index);
    this.loaded.set(method, graph.stamp);
  }

  /** Makes the stored graph what a fresh import of today's pictures would give. */
  async settle(method: Method, job: Job): Promise<void> {
    const { core, descriptors } = this.library;
    await descriptors.ensure(core.kindsFor(method), core.segmentsOf(core.order()), job);
    for (let other = this.building.get(method); other; other = this.building.get(method)) await other;
    const work = this.build(method, job).finally(() => this.building.delete(method));
    this.building.set(
      method,
      work.catch(() => {}),
    );
    await work;
  }

  private async build(method: Method, job: Job): Promise<void> {
    const { core, descriptors } = this.library;
    if ((await this.storedStamp(method)) === this.state(method)) return;
    const stamp = this.state(method);
    const bytes = await this.buildGraph(
      method,
      await descriptors.gather(core.order(), core.kindsFor(method), job),
      job,
    );
    await this.library.cache([
      [`graph/${method}`, { stamp, bytes } satisfies StoredGraph],
      [`graph-stamp/${method}`, stamp],
    ]);
  }

  buildGraph(method: Method, descriptors: Gathered, { signal, report }: Job): Promise<Uint8Array> {
    const total = descriptors.ids.length;
    const onProgress = (fraction: number) =>
      report({ stage: "Linking neighbours", done: Math.round(fraction * total), total });
    // A small graph is built sooner than a worker starts, and leaves no memory worth giving back.
    if (total < LARGE_COLLECTION) return bulk.run((worker) => worker.buildGraph(method, descriptors, undefined));
    return withOwnWorker(signal, (worker) => worker.buildGraph(method, descriptors, proxy(onProgress)));
  }

  /** The settled graph, for work in another worker. */
  async graph(method: Method, job: Job): Promise<Uint8Array> {
    await this.settle(method, job);
    return (await this.library.readOne<StoredGraph>(`graph/${method}`))?.bytes ?? new Uint8Array();
  }

  /** Brings the cluster table up to date. It may be outdated again by the time this resolves. */
  async clusters(job: Job): Promise<void> {
    const { core, descriptors } = this.library;
    if (!this.hasReadClusters) {
      const stored = await this.library.readOne<Uint8Array>("clusters");
      if (stored && !core.hasClusters()) core.loadClusters(stored);
      this.hasReadClusters = true;
    }
    if (core.hasClusters()) return;
    const { feature } = core.kinds();
    using features = toRows(await descriptors.gather(core.order(), [feature], job));
    const table = feature === core.kinds().feature && core.fitClusters(features);
    if (table) void this.library.cache([["clusters", table]]).catch(() => {});
  }

  /** Brings the categories' global codebooks up to date. */
  async categoryCodebooks(job: Job): Promise<void> {
    const { core, head } = this.library;
    if (!this.hasReadCategoryCodebooks) {
      core.loadCategoryCodebooks((await this.library.readOne<Uint8Array>("category-codebooks")) ?? new Uint8Array());
      this.hasReadCategoryCodebooks = true;
    }
    if (head !== this.library.head) return this.categoryCodebooks(job);
    const missing = core.missingCategoryCodebooks();
    if (missing.length === 0) return;
    const { codebookSize, variant } = head.settings;
    let done = 0;
    await inLanes(missing, bulk.capacity, async ([stamp, codebooks]) => {
      job.signal.throwIfAborted();
      core.addCategoryCodebook(
        stamp,
        await bulk.run((worker) => worker.globalCodebook(codebooks, codebookSize, variant)),
      );
      job.report({ stage: "Making category codebooks", done: ++done, total: missing.length });
    });
    await this.library.cache([["category-codebooks", core.saveCategoryCodebooks()]]);
  }
}

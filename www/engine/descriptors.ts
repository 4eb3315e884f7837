// Stored descriptors: one row for each kind and segment. A segment never gains pictures, so a row is always whole.
import { descriptorBytes, type Id } from "../generated/lookalike.js";
import type { Recipe } from "../tasks/describing.ts";
import type { DescriptorRow, Gathered } from "../tasks/gathered.ts";
import type { Job } from "../workers/protocol.ts";
import type { Library, Row } from "./library.ts";
import { chunks, inLanes } from "./pool.ts";
import { bulk, PATIENCE_SECONDS } from "./workers.ts";

const PREFIX = "descriptors/";
/** Small enough that an import waits a tenth of a second at most for a worker. */
const PICTURES_PER_TASK = 8;

const keyOf = (kind: string, segment: number) => `${PREFIX}${kind}/${segment}`;
export const baseKey = (hash: string) => `base/${hash}`;

/** A segment's rows, from each picture's descriptors of `kinds` one after another. */
export function descriptorRows(segment: number, kinds: string[], pictures: [Id, Uint8Array][]): Row[] {
  const ids = Uint32Array.from(pictures, ([id]) => id);
  let offset = 0;
  return kinds.map((kind) => {
    const width = descriptorBytes(kind) ?? 0;
    const values = new Uint8Array(ids.length * width);
    for (const [place, [, row]] of pictures.entries()) values.set(row.subarray(offset, offset + width), place * width);
    offset += width;
    return [keyOf(kind, segment), { ids, values } satisfies DescriptorRow];
  });
}

export class Descriptors {
  /** The keys known to be stored. Another tab may have stored more. */
  private stored = new Set<string>();
  private readonly inProgress = new Map<number, Promise<unknown>>();

  constructor(private readonly library: Library) {}

  noteStored(rows: Row[]): void {
    for (const [key] of rows) this.stored.add(key);
  }

  /** Another tab may have thrown rows away, as when it changed the base image. */
  forgetStored(): void {
    this.stored.clear();
  }

  async recipe(kinds: string[]): Promise<Recipe> {
    const { core, head } = this.library;
    const { feature, network } = core.kinds();
    const hash = head.settings.base?.hash;
    const workingCopy = hash && (await this.library.readOne<Blob>(baseKey(hash)));
    const outdated = kinds.some((kind) => kind.startsWith("feature") && kind !== feature);
    if (outdated || (hash && !workingCopy)) throw new Error("The base image changed meanwhile. Try again.");
    return {
      kinds,
      needsNetwork: kinds.includes(network),
      base: hash && workingCopy ? { hash, workingCopy } : undefined,
    };
  }

  private lacking(kinds: string[], segment: number): string[] {
    return kinds.filter((kind) => !this.stored.has(keyOf(kind, segment)));
  }

  /** Those of `segments` that lack any of `kinds`. */
  async incomplete(kinds: string[], segments: Iterable<number>): Promise<number[]> {
    const filter = () => [...segments].filter((segment) => this.lacking(kinds, segment).length > 0);
    if (filter().length === 0) return [];
    for (const key of await this.library.keys(PREFIX)) this.stored.add(key);
    return filter();
  }

  /** Computes what `segments` lack of `kinds`, on all cores. */
  async ensure(kinds: string[], segments: Iterable<number>, { signal, report }: Job): Promise<void> {
    const { core } = this.library;
    const pending = await this.incomplete(kinds, segments);
    const total = pending.reduce((sum, segment) => sum + core.idsIn(segment).length, 0);
    let done = 0;
    const advance = (count: number) => {
      done += count;
      report({ stage: "Describing pictures", done, total });
    };
    if (total > 0) advance(0);
    await inLanes(pending, bulk.capacity, async (segment) => {
      for (let other = this.inProgress.get(segment); other; other = this.inProgress.get(segment)) await other;
      signal.throwIfAborted();
      const lacking = this.lacking(kinds, segment);
      if (lacking.length === 0) return advance(core.idsIn(segment).length);
      const work = this.describe(lacking, segment, signal, advance).finally(() => this.inProgress.delete(segment));
      this.inProgress.set(
        segment,
        work.catch(() => {}),
      );
      await work;
    });
  }

  private async describe(kinds: string[], segment: number, signal: AbortSignal, advance: (count: number) => void) {
    const [pack, recipe] = await Promise.all([this.library.packs.of(segment), this.recipe(kinds)]);
    if (!pack) return;
    const described = await inLanes(chunks([...pack.parts], PICTURES_PER_TASK), bulk.capacity, async (pictures) => {
      const spans = pictures.map(([, parts]) => parts.workingCopy);
      const rows = await bulk.run(async (worker) => {
        signal.throwIfAborted();
        return worker.describePacked(pack.blob.slice(spans[0]?.[0], spans.at(-1)?.[1]), spans, recipe);
      }, PATIENCE_SECONDS);
      advance(rows.length);
      return pictures.map(([id], place): [Id, Uint8Array] => [id, rows[place] as Uint8Array]);
    });
    const rows = descriptorRows(segment, kinds, described.flat());
    await this.library.cache(rows);
    this.noteStored(rows);
  }

  /** The descriptors of `ids`, computed first if need be. */
  async gather(ids: Uint32Array | Id[], kinds: string[], job: Job): Promise<Gathered> {
    const segments = [...this.library.core.segmentsOf(Uint32Array.from(ids))];
    await this.ensure(kinds, segments, job);
    const read = (kind: string) => this.library.read<DescriptorRow>(segments.map((segment) => keyOf(kind, segment)));
    const columns = await Promise.all(kinds.map(read));
    return { ids, kinds, columns: columns.map((rows) => rows.filter((row) => row !== undefined)) };
  }

  /** The rows of a segment, without the descriptors of the pictures that are `gone`. */
  async without(segment: number, gone: Id[]): Promise<Row[]> {
    await this.inProgress.get(segment);
    const keys = (await this.library.keys(PREFIX)).filter((key) => key.endsWith(`/${segment}`));
    const rows = await this.library.read<DescriptorRow>(keys);
    return keys.flatMap((key, place): Row[] => {
      const { ids = new Uint32Array(), values = new Uint8Array() } = rows[place] ?? {};
      const width = values.length / ids.length;
      const pictures = [...ids].map((id, at): [Id, Uint8Array] => [id, values.subarray(at * width, (at + 1) * width)]);
      const staying = pictures.filter(([id]) => !gone.includes(id));
      return staying.length > 0 ? descriptorRows(segment, [key.split("/")[1] as string], staying) : [[key, undefined]];
    });
  }

  /** Throws away the descriptors of older versions and other base images. */
  async prune(): Promise<void> {
    const keys = await this.library.keys(PREFIX);
    const { feature } = this.library.core.kinds();
    const kindOf = (key: string) => key.split("/")[1] as string;
    const isOutdated = (kind: string) => !descriptorBytes(kind) || (kind.startsWith("feature") && kind !== feature);
    const outdated = new Set([...new Set(keys.map(kindOf))].filter(isOutdated));
    if (outdated.size === 0) return;
    await this.library.cache(keys.filter((key) => outdated.has(kindOf(key))).map((key) => [key, undefined]));
    this.forgetStored();
  }
}

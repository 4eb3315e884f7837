// Everything that a pool worker can be asked to do.
import * as core from "../generated/lookalike.js";
import { bytesOf } from "../workers/data.ts";
import type { Bytes } from "../workers/protocol.ts";
import { copyTasks } from "./copies.ts";
import { describeQuery, prepareAll, run } from "./describing.ts";
import { explainingTasks } from "./explaining.ts";
import { type Sendable, withFile, workingPixels } from "./reading.ts";
import { studyTasks } from "./studies.ts";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const SCREEN_PIXELS = 4096;

export const tasks = {
  ...copyTasks,
  ...explainingTasks,
  ...studyTasks,
  run,
  prepareAll,
  describeQuery,
  kmeans: core.kmeans,

  /** Reads only the parts that list the files, unless this worker cannot read Blobs. */
  async listArchive(archive: Blob): Promise<core.ArchiveEntry[]> {
    const whole = await archive
      .slice(0, 1)
      .arrayBuffer()
      .then(
        () => undefined,
        () => bytesOf(archive),
      );
    const readPart = (start: number, end: number) =>
      whole?.subarray(start, end) ?? new Uint8Array(new FileReaderSync().readAsArrayBuffer(archive.slice(start, end)));
    return core.listArchive(archive.size, readPart);
  },

  workingCopy: (data: Sendable, allowance: number) => withFile(data, allowance, (file) => file.workingCopy()),

  /** A JPEG that any browser shows upright and in the right colours. */
  async viewable(blob: Sendable | undefined, allowance: number, longest = SCREEN_PIXELS): Promise<Blob> {
    using pixels = blob
      ? await withFile(blob, allowance, (file) => file.decodeToShow(longest))
      : core.Pixels.defaultBase();
    return new Blob([pixels.jpeg(92)], { type: "image/jpeg" });
  },

  async psnr(first: Blob, second: Blob, allowance: number): Promise<core.Psnr> {
    using a = await withFile(first, allowance, (file) => file.decode());
    using b = await withFile(second, allowance, (file) => file.decode());
    return a.psnr(b);
  },

  async codebook(blob: Blob, size: number, allowance: number): Promise<number[][]> {
    using pixels = await workingPixels(blob, allowance);
    return pixels.codebook(size);
  },

  samplePicture(index: number): Bytes {
    using pixels = core.Pixels.sample(index);
    return pixels.png();
  },

  scene(width: number, height: number): Blob {
    using pixels = core.Pixels.scene(0, width, height);
    return new Blob([pixels.jpeg(85)]);
  },
};

export type Tasks = typeof tasks;

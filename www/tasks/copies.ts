// What a pool worker does in the search for copies.
import * as core from "../generated/lookalike.js";
import { bytesOf } from "../workers/data.ts";
import { decodeWorkingCopy, type Sendable } from "./reading.ts";

export const copyTasks = {
  suspects: core.suspects,

  async verifyCopies(candidates: core.Candidate[], workingCopies: Map<core.Id, Sendable>): Promise<core.Candidate[]> {
    const decoding = [...workingCopies].map(
      async ([id, blob]) => [id, decodeWorkingCopy(await bytesOf(blob))] as const,
    );
    const pictures = new Map(await Promise.all(decoding));
    const copies = candidates.filter(({ first, second, alignment }) => {
      const [a, b] = [pictures.get(first), pictures.get(second)];
      return a && b && a.isCopy(b, alignment);
    });
    for (const pixels of pictures.values()) pixels.free();
    return copies;
  },
};

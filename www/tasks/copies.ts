// What a pool worker does in the search for copies. A check whose files cannot be read has no outcome.
import * as core from "../generated/lookalike.js";
import { bytesOf } from "../workers/data.ts";
import { decodeWorkingCopy, type Sendable, withFile } from "./reading.ts";

const readOriginal = (data: Sendable) => withFile(data, Number.POSITIVE_INFINITY, (file) => new core.Original(file));

export const copyTasks = {
  suspects: core.suspects,

  async verifyCopies(checks: core.Check[], workingCopies: Map<core.Id, Sendable>) {
    const pictures = new Map<core.Id, core.Pixels>();
    const decode = async ([id, data]: [core.Id, Sendable]) => {
      const bytes = await bytesOf(data).catch(() => undefined);
      if (bytes) pictures.set(id, decodeWorkingCopy(bytes));
    };
    await Promise.all([...workingCopies].map(decode));
    const outcomes = checks.map(({ first, second, alignment }) => {
      const [a, b] = [pictures.get(first), pictures.get(second)];
      return a && b && alignment && core.verifyCopy(a, b, alignment);
    });
    for (const pixels of pictures.values()) pixels.free();
    return outcomes;
  },

  async compareOriginals(first: Sendable, second: Sendable): Promise<core.Relation> {
    using a = await readOriginal(first);
    using b = await readOriginal(second);
    return a.compare(b);
  },
};

// What all parts of the scripting API share: typed calls to the engine, and checks of what scripts pass.
import type { Id, Progress } from "../generated/lookalike.js";

/** Every long call takes these. A cancelled call rejects with an `AbortError`. */
export interface JobOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

// biome-ignore lint/suspicious/noExplicitAny: any list of parameters
type Operations = Record<string, (context: never, ...args: any) => unknown>;
type OwnArguments<F> = F extends (context: never, ...own: infer Own) => unknown ? Own : never;

/** Calls one of the engine's `Table` of operations. */
export type Caller<Table extends Operations> = <Name extends keyof Table & string>(
  name: Name,
  job: JobOptions,
  ...args: OwnArguments<Table[Name]>
) => Promise<Awaited<ReturnType<Table[Name]>>>;

/** The options with these `names` that have a value. Any other is refused, as it would be ignored without a word. */
export function takeOptions<T extends object, Name extends keyof T & string>(
  options: T,
  names: readonly Name[],
): Pick<T, Name> {
  const { signal: _signal, onProgress: _onProgress, ...rest } = options as JobOptions;
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  const [unknown] = given.find(([name]) => !names.includes(name as Name)) ?? [];
  if (unknown === undefined) return Object.fromEntries(given) as Pick<T, Name>;
  throw new Error(
    `There is no option “${unknown}” here.${names.length > 0 ? ` Choose from ${names.join(", ")}.` : ""}`,
  );
}

export function checkId(id: unknown): Id {
  if (Number.isInteger(id) && (id as number) >= 0 && (id as number) < 2 ** 32) return id as Id;
  throw new Error(`There is no picture ${String(id)} in this collection`);
}

export const checkIds = (ids: Iterable<Id>) => Uint32Array.from(ids, checkId);
export const checkPicture = (picture: Id | Blob) => (picture instanceof Blob ? picture : checkId(picture));

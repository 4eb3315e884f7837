// Running the user's code in its sandbox, and saying where it failed.
import { transfer, wrap } from "comlink";
import type { Region } from "../generated/lookalike.js";
import type { Outcome, Runtime } from "../sandbox/runtime.ts";
import { host } from "../workers/host.ts";

/** Each call takes the names by which a failure speaks of its pictures. */
export interface UserCode {
  hasDistance: boolean;
  describe(name: string, workingCopy: Uint8Array, region?: Region): Promise<Float32Array>;
  compareWith(values: Float32Array, dimensions: number): Promise<void>;
  distances(name: string, from: Float32Array | number, nameAt: (place: number) => string): Promise<Float32Array>;
}

/** Gives `work` the running code. Ending the sandbox is how it is cancelled. */
export async function withUserCode<T>(
  source: string,
  signal: AbortSignal,
  onPrint: (line: string) => void,
  work: (code: UserCode) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const { port1, port2 } = new MessageChannel();
  const [runtime, ending] = [wrap<Runtime>(port1), new AbortController()];
  const cancelled = new Promise<never>((_, reject) =>
    signal.addEventListener("abort", () => reject(signal.reason), { signal: ending.signal }),
  );
  async function settled<Value>(call: Promise<Outcome<Value>>, subject: (other?: number) => string): Promise<Value> {
    const outcome = await Promise.race([call, cancelled]);
    for (const line of outcome.printed) onPrint(String(line));
    if ("value" in outcome) return outcome.value;
    const { message, line, other } = outcome.failure;
    const place = [line && `line ${line}`, subject(other)].filter(Boolean).join(", ");
    throw new Error(`${place ? `${place[0]?.toUpperCase()}${place.slice(1)}: ` : ""}${message.replace(/\.$/, "")}.`);
  }
  const sandbox = host.sandbox(source, transfer(port2, [port2]));
  try {
    const [core] = await Promise.race([Promise.all([host.asset("core"), sandbox]), cancelled]);
    return await work({
      hasDistance: await settled(runtime.load(core, source.split(/\r\n|[\r\n\u2028\u2029]/).length), () => ""),
      describe: (name, workingCopy, region) => settled(runtime.describe(workingCopy, region), () => `with ${name}`),
      compareWith: (values, dimensions) => Promise.race([runtime.compareWith(values, dimensions), cancelled]),
      distances: (name, from, nameAt) =>
        settled(runtime.distances(from), (other = 0) => `comparing ${name} with ${nameAt(other)}`),
    });
  } finally {
    ending.abort();
    port1.close();
    // A sandbox that could not start has said so above, and has ended itself.
    void Promise.allSettled([sandbox.then((number) => host.terminate(number))]);
  }
}

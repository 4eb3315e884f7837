// Runs and their results, which outlive the view that started them.
import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Collection, JobOptions, Settings } from "../api/types.ts";
import { count } from "../parts/format.ts";
import { Runner, type Task } from "../parts/task.tsx";
import { notify } from "../shell/notices.ts";
import type { Exhibit } from "./exhibit.ts";

export interface Study<T> {
  title: string;
  seed?: number;
  work(job: JobOptions): Promise<T>;
  exhibits(result: T): Exhibit[];
  /** The settings that the run used, which need not be the collection's. */
  settings(result: T, ofCollection: Settings): (string | false)[];
}

/** One run, with the state of the collection that it was made on. */
export interface Finding<T = unknown> {
  result: T;
  seed?: number;
  exhibits: Exhibit[];
  facts: [string, string][];
  revision: number;
}

const findings = signal(new Map<Collection, Map<string, Finding>>());
const runners = new WeakMap<Collection, Map<string, Runner<unknown>>>();
const onShow = new Set<Runner<unknown>>();

export const findingsOf = (collection: Collection) => findings.value.get(collection) ?? new Map<string, Finding>();
export const describeBase = ({ base }: Settings) => `base image: ${base?.name ?? "default"}`;

/** Runs a study, and keeps its result for the view and the report. */
export async function record<T>(collection: Collection, study: Study<T>, job: JobOptions): Promise<T> {
  const { name, count: pictures, settings, revision } = collection.status;
  const { title, seed } = study;
  const fingerprint = await collection.fingerprint();
  const result = await study.work(job);
  const facts: Finding["facts"] = [
    ["Collection", `${name}, ${count(pictures)} pictures`],
    ["Fingerprint", fingerprint],
    ["Settings", study.settings(result, settings).filter(Boolean).join("; ") || "none that these methods take"],
    ["Seed", seed === undefined ? "none: nothing here is random" : String(seed)],
  ];
  const finding = { result, seed, exhibits: study.exhibits(result), facts, revision };
  findings.value = new Map(findings.value).set(collection, new Map(findingsOf(collection)).set(title, finding));
  return result;
}

/** A study that the user starts. It goes on while they look elsewhere, and then says how it ended. */
export function useStudy<T>(collection: Collection, study: Study<T>): [Task<unknown>, Finding<T> | undefined] {
  const { title } = study;
  const own = runners.get(collection) ?? new Map<string, Runner<unknown>>();
  const runner = own.get(title) ?? new Runner();
  runners.set(collection, own.set(title, runner));
  useLayoutEffect(() => {
    onShow.add(runner);
    return () => void onShow.delete(runner);
  }, [runner]);
  const run = async () => {
    await runner.run((job) => record(collection, study, job));
    const { error } = runner.state.value;
    if (onShow.has(runner)) return;
    notify({ text: error ? `“${title}” failed. ${error}` : `“${title}” has finished.`, isError: Boolean(error) });
  };
  const task = { ...runner.state.value, run, cancel: () => runner.cancel() };
  return [task, findingsOf(collection).get(title) as Finding<T> | undefined];
}

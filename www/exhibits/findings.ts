// Runs and their results, which are kept in the collection's notes.
import { useLayoutEffect } from "preact/hooks";
import { lookalike } from "../api/lookalike.ts";
import type { Collection, JobOptions, Settings } from "../api/types.ts";
import { count } from "../parts/format.ts";
import { Runner, type Task } from "../parts/task.tsx";
import { notify } from "../shell/notices.ts";
import type { Exhibit } from "./exhibit.ts";
import { notebookOf, parsed, useNotes } from "./notes.ts";

interface StudyKind<T> {
  title: string;
  exhibits(result: T): Exhibit[];
}

export interface Study<T> extends StudyKind<T> {
  seed?: number;
  /** Its result is stored as JSON. */
  work(job: JobOptions): Promise<T>;
  /** The settings that the run used, which need not be the collection's. */
  settings(result: T, ofCollection: Settings): (string | false)[];
  /** The methods that it used, where the user's own may be among them. */
  methods?(result: T): string[];
}

/** One run, with the state of the collection that it was made on. */
export interface Finding<T = unknown> {
  result: T;
  seed?: number;
  exhibits: Exhibit[];
  facts: [string, string][];
  version: string;
  /** All that its figures depend on: the fingerprint, the settings, and the hash of each own method that it used. */
  basis: { fingerprint: string; settings: string; methods: [name: string, hash: string][] };
}

const NOTE = "finding/";
const kinds = new Map<string, StudyKind<never>>();
const runners = new WeakMap<Collection, Map<string, Runner<unknown>>>();
const onShow = new Set<Runner<unknown>>();
/** A finding stays the same object until its note changes, so that its plots are not drawn again. */
const known = new WeakMap<Collection, Map<string, { text: string; finding: Finding | undefined }>>();

/** Declares how a study's results are shown, so that the report has them before its view was ever opened. */
export function studyKind<T>(title: string, exhibits: (result: T) => Exhibit[]): StudyKind<T> {
  kinds.set(title, { title, exhibits });
  return { title, exhibits };
}

// The PSNR of two equal pictures is infinite, which JSON has no word for.
const keepInfinity = (_: string, value: unknown) => (value === Number.POSITIVE_INFINITY ? { isInfinite: true } : value);
const reviveInfinity = (_: string, value: unknown) =>
  (value as { isInfinite?: true } | null)?.isInfinite ? Number.POSITIVE_INFINITY : value;

function read({ exhibits }: StudyKind<never>, text: string): Finding | undefined {
  try {
    const stored = parsed<Finding<never>>(text, reviveInfinity);
    return stored?.basis.methods && { ...stored, exhibits: exhibits(stored.result) };
  } catch {
    // It is of another version, or a script wrote it. Running the study again replaces it.
    return undefined;
  }
}

/** By title, as far as the notes have been read. */
export function findingsOf(collection: Collection): Map<string, Finding> {
  const [texts, own] = [notebookOf(collection).texts.value, known.get(collection) ?? new Map()];
  known.set(collection, own);
  const findings = new Map<string, Finding>();
  for (const [title, kind] of kinds) {
    const text = texts?.[NOTE + title] ?? "";
    if (own.get(title)?.text !== text) own.set(title, { text, finding: read(kind, text) });
    if (own.get(title).finding) findings.set(title, own.get(title).finding);
  }
  return findings;
}

export const describeBase = ({ base }: Settings) => `base image: ${base?.name ?? "default"}`;

export async function isOutdated(collection: Collection, { basis }: Finding): Promise<boolean> {
  const [fingerprint, { settings, methods }] = [await collection.fingerprint(), collection.status];
  const isKept = ([name, hash]: string[]) => methods.some((method) => method.name === name && method.hash === hash);
  return (
    basis.fingerprint !== fingerprint || basis.settings !== JSON.stringify(settings) || !basis.methods.every(isKept)
  );
}

/** Runs a study, and keeps its result for the view and the report. */
export async function record<T>(collection: Collection, study: Study<T>, job: JobOptions): Promise<T> {
  const { name, count: pictures, settings, methods } = collection.status;
  const { title, seed } = study;
  const fingerprint = await collection.fingerprint();
  const result = await study.work(job);
  const facts: Finding["facts"] = [
    ["Collection", `${name}, ${count(pictures)} pictures`],
    ["Fingerprint", fingerprint],
    ["Settings", study.settings(result, settings).filter(Boolean).join("; ") || "none that these methods take"],
    ["Seed", seed === undefined ? "none: nothing here is random" : String(seed)],
  ];
  const used = methods.filter((method) => study.methods?.(result).includes(method.name));
  const basis = {
    fingerprint,
    settings: JSON.stringify(settings),
    methods: used.map(({ name, hash }) => [name, hash]),
  };
  const finding = { result, seed, facts, version: lookalike.version, basis };
  await notebookOf(collection).write(NOTE + title, JSON.stringify(finding, keepInfinity));
  return result;
}

/** A study that the user starts. It goes on while they look elsewhere, and then says how it ended. */
export function useStudy<T>(collection: Collection, study: Study<T>): [Task<unknown>, Finding<T> | undefined] {
  const { title } = study;
  useNotes(collection);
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

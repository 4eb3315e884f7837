// Notes and course files, as scripts see them.
import type { courseOperations } from "../engine/course.ts";
import { type Caller, type JobOptions, takeOptions } from "./calls.ts";
import { coursePage, coursePageSize } from "./course-page.ts";

export interface CourseOptions extends JobOptions {
  /** What the collection is called in the file. Default: as here. */
  name?: string;
  /** What the students are to answer. Default: those that are kept with the collection. */
  questions?: string[];
  /** `false` leaves only the working copies of large pictures, which give the same figures. Default `true`. */
  originals?: boolean;
  /** `false` leaves out the user's own methods. Default `true`. */
  methods?: boolean;
}

export interface Courses {
  /** The texts that are kept with the collection and its backup, by name. Only those that start with `prefix`. */
  notes(prefix?: string): Promise<Record<string, string>>;
  /** An empty text deletes the note. */
  setNote(name: string, text: string): Promise<void>;
  /** One HTML file with the app and this collection, once that is indexed. It holds no results and no answers. */
  courseFile(options?: CourseOptions): Promise<Blob>;
  /** Its length in bytes. This too waits for the indexes, unless it is `provisional`: it then counts those so far. */
  courseFileSize(options?: CourseOptions & { provisional?: boolean }): Promise<number>;
}

/** The notes that belong to the course, and not to one student. Both hold JSON. */
export const QUESTIONS_NOTE = "course/questions";
export const BENCHMARK_NOTE = "course/benchmark";
const COURSE_NOTES = "course/";

/** A browser holds the whole page in memory while it opens it. */
export const LARGEST_COURSE_BYTES = 500e6;

export function checkCourseSize(bytes: number, hasOriginals: boolean): void {
  if (bytes <= LARGEST_COURSE_BYTES) return;
  const remedy = hasOriginals ? "Leave out the originals, or use fewer pictures." : "Use fewer pictures.";
  throw new Error(
    `The course file would take ${Math.ceil(bytes / 1e6)} MB, and the limit is ${LARGEST_COURSE_BYTES / 1e6} MB. ${remedy}`,
  );
}

type Operations = typeof courseOperations & { indexed(context: never, deep: boolean): Promise<void> };

export function courses(call: Caller<Operations>, ownName: () => string): Courses {
  async function plan(options: CourseOptions) {
    const given = takeOptions(options, ["name", "questions", "originals", "methods"]);
    const { name = ownName(), questions, originals = true, methods = true } = given;
    if (questions !== undefined && !(Array.isArray(questions) && questions.every((one) => typeof one === "string"))) {
      throw new TypeError("The questions must be a list of texts.");
    }
    const notes = await call("notes", {}, COURSE_NOTES);
    if (questions) notes[QUESTIONS_NOTE] = JSON.stringify(questions);
    const id = crypto.getRandomValues(new BigUint64Array(2)).join("-");
    const [mark, contents] = [
      { id, name: typeof name === "string" ? name : "" },
      { originals, methods, notes },
    ];
    const size = async () => coursePageSize(mark, await call("courseSize", options, mark.name, contents));
    const indexed = () => {
      options.onProgress?.({ stage: "Waiting for the indexes", done: 0, total: 1 });
      const { signal } = options;
      const cancelled = new Promise((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
      return Promise.race([call("indexed", options, true), cancelled]);
    };
    return { mark, contents, size, indexed };
  }
  return {
    notes: (prefix = "") => call("notes", {}, String(prefix)),
    setNote: (name, text) => call("setNote", {}, String(name), String(text)),
    async courseFileSize({ provisional, ...options } = {}) {
      const { size, indexed } = await plan(options);
      // Indexing takes long, and only adds to a size that is past the limit already.
      const least = await size();
      return provisional || least > LARGEST_COURSE_BYTES ? least : indexed().then(size);
    },
    async courseFile(options = {}) {
      const { mark, contents, size, indexed } = await plan(options);
      checkCourseSize(await size(), contents.originals);
      await indexed();
      checkCourseSize(await size(), contents.originals);
      return coursePage(mark, await call("course", options, contents), (done, total) => {
        options.signal?.throwIfAborted();
        options.onProgress?.({ stage: "Writing the page", done, total });
      });
    },
  };
}

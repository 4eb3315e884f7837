// Notes, and what a course file carries.
import type { CourseContents } from "../generated/lookalike.js";
import { checkCollectionName } from "../generated/lookalike.js";
import type { Context } from "./background.ts";
import { joinedBlob } from "./operations.ts";

export const courseOperations = {
  notes: async ({ library }: Context, prefix: string) => Object.fromEntries(await library.notes(prefix)),
  setNote: ({ library }: Context, name: string, text: string) => library.setNote(name, text),

  courseSize({ library, job }: Context, name: string, contents: CourseContents): Promise<number> {
    checkCollectionName(name);
    return library.courseSize(job, contents);
  },
  course: async ({ library, job }: Context, contents: CourseContents) =>
    joinedBlob(await library.course(job, contents), "application/zip"),
};

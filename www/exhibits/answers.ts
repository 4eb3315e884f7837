// The lecturer's questions, and what a student has answered.
import { QUESTIONS_NOTE } from "../api/course.ts";
import { parsed } from "./notes.ts";

export const STUDENT_NOTE = "answer/student";
export const answerNote = (place: number) => `answer/${place + 1}`;

export function questionsIn(notes: Record<string, string> | undefined): string[] {
  const questions = parsed<unknown>(notes?.[QUESTIONS_NOTE]);
  return Array.isArray(questions) ? questions.map(String) : [];
}

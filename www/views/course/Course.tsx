// The course: its questions and a student's answers, and the lecturer's way to hand it all out.
import { useState } from "preact/hooks";
import { QUESTIONS_NOTE } from "../../api/course.ts";
import type { Collection } from "../../api/types.ts";
import { answerNote, questionsIn, STUDENT_NOTE } from "../../exhibits/answers.ts";
import { notebookOf, useNotes } from "../../exhibits/notes.ts";
import { ReportButton } from "../../exhibits/report.tsx";
import { plural } from "../../parts/format.ts";
import { calmRevision, useTask } from "../../parts/task.tsx";
import { status } from "../../shell/state.ts";
import { CourseFile } from "./CourseFile.tsx";
import "./course.css";

interface NotesProps {
  collection: Collection;
  notes: Record<string, string>;
}

function Answers({ collection, notes }: NotesProps) {
  const field = (name: string) => ({
    value: notes[name] ?? "",
    // Browsers write a form's values to disk, which a sealed collection's answers must not be.
    autocomplete: "off",
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      void notebookOf(collection).write(name, currentTarget.value),
  });
  return (
    <section class="exhibit">
      <h2>Questions</h2>
      <p class="note">
        {status.value?.temporary
          ? "This collection is not kept, so save the report before you close the page."
          : "Your answers are kept as you type. They go into the report, with your methods and results."}
      </p>
      <label class="field">
        <span>Your name</span>
        <input {...field(STUDENT_NOTE)} />
      </label>
      <ol class="questions">
        {questionsIn(notes).map((question, place) => (
          <li key={place}>
            <p id={`question-${place}`}>{question}</p>
            <textarea
              rows={2}
              aria-label={`Answer ${place + 1}`}
              aria-describedby={`question-${place}`}
              {...field(answerNote(place))}
            />
          </li>
        ))}
      </ol>
    </section>
  );
}

function QuestionsField({ collection, notes }: NotesProps) {
  const [text, setText] = useState(() => questionsIn(notes).join("\n\n"));
  const change = (typed: string) => {
    const questions = typed.split(/\n\s*\n/).map((question) => question.trim());
    setText(typed);
    void notebookOf(collection).write(QUESTIONS_NOTE, JSON.stringify(questions.filter(Boolean)));
  };
  return (
    <label class="stack">
      <span class="muted">Your questions, with an empty line between two</span>
      <textarea rows={8} autocomplete="off" value={text} onInput={({ currentTarget }) => change(currentTarget.value)} />
    </label>
  );
}

export function Course({ collection }: { collection: Collection }) {
  const notes = useNotes(collection);
  const fingerprint = useTask(() => collection.fingerprint(), [calmRevision.value]).value;
  const [isPreparing, setPreparing] = useState<boolean>();
  const hasQuestions = questionsIn(notes).length > 0;
  const isOpen = isPreparing ?? !hasQuestions;
  return (
    <div class="view narrow">
      <div class="heading">
        <h1>Course</h1>
        <ReportButton collection={collection} />
      </div>
      <p class="muted">
        {status.value?.name}: {plural(status.value?.count ?? 0, "picture")}.
        {fingerprint && ` Fingerprint ${fingerprint}.`}
      </p>
      {notes && (
        <>
          <details class="exhibit" open={isOpen} onToggle={({ currentTarget }) => setPreparing(currentTarget.open)}>
            <summary>For the lecturer: set the questions, and save a course file</summary>
            {isOpen && (
              <div class="stack">
                <QuestionsField collection={collection} notes={notes} />
                <CourseFile collection={collection} />
              </div>
            )}
          </details>
          {hasQuestions && <Answers collection={collection} notes={notes} />}
        </>
      )}
    </div>
  );
}

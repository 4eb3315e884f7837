// The one self-contained report that holds the results of all runs.
import { render } from "preact";
import type { Collection } from "../api/types.ts";
import { download } from "../parts/download.ts";
import { summaryOf } from "../parts/own-methods.ts";
import { revision, useTask } from "../parts/task.tsx";
import { attempt, ownMethods } from "../shell/state.ts";
import { answerNote, questionsIn, STUDENT_NOTE } from "./answers.ts";
import { forPrint } from "./Figure.tsx";
import { type Finding, findingsOf, isOutdated } from "./findings.ts";
import { notebookOf, useNotes } from "./notes.ts";
import { PlainTable } from "./PlainTable.tsx";

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #111; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse } th, td { padding: .2rem .6rem; border-bottom: 1px solid #ccc; text-align: left }
.number { text-align: right; font-variant-numeric: tabular-nums } .published { font-style: italic; background: #f6f0e2 }
figure { margin: 1.5rem 0; break-inside: avoid; overflow-x: auto } figcaption { font-weight: 600 } svg { max-width: 100%; height: auto }
li p, pre { white-space: pre-wrap; overflow-wrap: anywhere } .answer, pre { padding: .4rem .8rem; background: #f3f3f0 }`;

export const useIsOutdated = (collection: Collection, finding: Finding | undefined) =>
  useTask(async () => finding && isOutdated(collection, finding), [finding, revision.value]).value;

export function Outdated({ collection, finding }: { collection: Collection; finding: Finding | undefined }) {
  if (!useIsOutdated(collection, finding)) return null;
  return (
    <p class="banner warning">
      The collection, its settings or a method changed after this run. Run it again for current figures.
    </p>
  );
}

function Section({ title, finding, isOld }: { title: string; finding: Finding; isOld: boolean }) {
  const { facts, exhibits, version } = finding;
  return (
    <section>
      <h2>{title}</h2>
      {isOld && (
        <p>
          <strong>Outdated:</strong> the collection, its settings or a method changed after this run.
        </p>
      )}
      <PlainTable table={{ title, columns: ["Made with", `Lookalike ${version}`], rows: facts }} />
      {exhibits.map((one) => (
        <figure key={one.title}>
          <figcaption>{one.title}</figcaption>
          {"draw" in one ? <div ref={(holder) => holder?.append(forPrint(one))} /> : <PlainTable table={one} />}
          {one.note && <p>{one.note}</p>}
        </figure>
      ))}
    </section>
  );
}

function Answers({ notes }: { notes: Record<string, string> }) {
  const questions = questionsIn(notes);
  if (questions.length === 0) return null;
  return (
    <section>
      <h2>Answers</h2>
      <ol>
        {questions.map((question, place) => (
          <li key={place}>
            <p>{question}</p>
            <p class="answer">{notes[answerNote(place)] || <em>Not answered.</em>}</p>
          </li>
        ))}
      </ol>
    </section>
  );
}

function OwnMethods({ collection }: { collection: Collection }) {
  const { methods } = collection.status;
  if (methods.length === 0) return null;
  return (
    <section>
      <h2>Own methods</h2>
      {methods.map((method) => (
        <figure key={method.name}>
          <figcaption>{method.name}</figcaption>
          <p>{summaryOf(method)}</p>
          {method.source && <pre>{method.source}</pre>}
        </figure>
      ))}
    </section>
  );
}

/** Built as a document and then serialised, so that a label is never read as markup. */
async function saveReport(collection: Collection): Promise<void> {
  const notes = await notebookOf(collection).read();
  const title = `Lookalike report: ${collection.status.name}`;
  const page = document.implementation.createHTMLDocument();
  render(
    <>
      <meta charset="utf-8" />
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
      <title>{title}</title>
      <style>{STYLE}</style>
    </>,
    page.head,
  );
  const sections = await Promise.all(
    [...findingsOf(collection)].map(async ([name, finding]) => (
      <Section key={name} title={name} finding={finding} isOld={await isOutdated(collection, finding)} />
    )),
  );
  render(
    <>
      <h1>{title}</h1>
      {notes[STUDENT_NOTE] && <p>By {notes[STUDENT_NOTE]}</p>}
      <Answers notes={notes} />
      <OwnMethods collection={collection} />
      {sections}
    </>,
    page.body,
  );
  page.documentElement.lang = "en";
  download(new Blob([`<!doctype html>\n${page.documentElement.outerHTML}`], { type: "text/html" }), title, "html");
}

export function ReportButton({ collection }: { collection: Collection }) {
  const titles = [
    ...(questionsIn(useNotes(collection)).length > 0 ? ["Answers"] : []),
    ...(ownMethods.value.length > 0 ? ["Own methods"] : []),
    ...findingsOf(collection).keys(),
  ];
  return (
    <button
      type="button"
      disabled={titles.length === 0}
      title={titles.join(", ")}
      onClick={() => attempt(() => saveReport(collection))}
    >
      Save the report
    </button>
  );
}

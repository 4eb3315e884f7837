// The one self-contained report that holds the results of all runs.
import { render } from "preact";
import { lookalike } from "../api/lookalike.ts";
import type { Collection } from "../api/types.ts";
import { download } from "../parts/download.ts";
import { revision } from "../parts/task.tsx";
import { attempt } from "../shell/state.ts";
import { forPrint } from "./Figure.tsx";
import { type Finding, findingsOf } from "./findings.ts";
import { PlainTable } from "./PlainTable.tsx";

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #111; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse } th, td { padding: .2rem .6rem; border-bottom: 1px solid #ccc; text-align: left }
.number { text-align: right; font-variant-numeric: tabular-nums } .published { font-style: italic; background: #f6f0e2 }
figure { margin: 1.5rem 0; break-inside: avoid; overflow-x: auto } figcaption { font-weight: 600 } svg { max-width: 100%; height: auto }`;

export function Outdated({ finding }: { finding: Finding | undefined }) {
  if (!finding || finding.revision === revision.value) return null;
  return (
    <p class="banner warning">
      The collection or its settings changed after this run. Run it again for current figures.
    </p>
  );
}

function Section({ title, finding }: { title: string; finding: Finding }) {
  const { facts, exhibits } = finding;
  return (
    <section>
      <h2>{title}</h2>
      {finding.revision !== revision.value && (
        <p>
          <strong>Outdated:</strong> the collection or its settings changed after this run.
        </p>
      )}
      <PlainTable table={{ title, columns: ["Made with", `Lookalike ${lookalike.version}`], rows: facts }} />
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

/** Built as a document and then serialised, so that a label is never read as markup. */
function saveReport(collection: Collection): void {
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
  const sections = [...findingsOf(collection)].map(([name, finding]) => (
    <Section key={name} title={name} finding={finding} />
  ));
  render([<h1 key="title">{title}</h1>, sections], page.body);
  page.documentElement.lang = "en";
  download(new Blob([`<!doctype html>\n${page.documentElement.outerHTML}`], { type: "text/html" }), title, "html");
}

export function ReportButton({ collection }: { collection: Collection }) {
  const titles = [...findingsOf(collection).keys()];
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

// Results that outlive their view, and the one self-contained report that holds them all.
import { signal } from "@preact/signals";
import { render } from "preact";
import { lookalike } from "../api/lookalike.ts";
import type { Collection, Settings } from "../api/types.ts";
import { download } from "../parts/download.ts";
import { count } from "../parts/format.ts";
import { revision } from "../parts/task.tsx";
import { attempt } from "../shell/state.ts";
import type { Exhibit } from "./exhibit.ts";
import { forPrint } from "./Figure.tsx";
import { PlainTable } from "./PlainTable.tsx";

/** One run, with the state of the collection that it was made on. */
export interface Finding<T = unknown> {
  result: T;
  exhibits: Exhibit[];
  facts: [string, string][];
  revision: number;
}

const findings = signal(new Map<Collection, Map<string, Finding>>());

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #111; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse } th, td { padding: .2rem .6rem; border-bottom: 1px solid #ccc; text-align: left }
.number { text-align: right; font-variant-numeric: tabular-nums } .published { font-style: italic; background: #f6f0e2 }
figure { margin: 1.5rem 0; break-inside: avoid; overflow-x: auto } figcaption { font-weight: 600 } svg { max-width: 100%; height: auto }`;

function describeSettings({ k, base, codebookSize, variant }: Settings): string {
  return `k = ${k}; base image: ${base?.name ?? "default"}; codebook size ${codebookSize}; ${variant} global codebooks`;
}

/** Runs `work`, and keeps its result for the view and the report. */
export async function record<T>(
  collection: Collection,
  title: string,
  seed: number | undefined,
  work: () => Promise<T>,
  exhibit: (result: T) => Exhibit[],
) {
  const { name, count: pictures, settings, revision } = collection.status;
  const facts: Finding["facts"] = [
    ["Collection", `${name}, ${count(pictures)} pictures`],
    ["Fingerprint", await collection.fingerprint()],
    ["Settings", describeSettings(settings)],
    ["Seed", seed === undefined ? "none: nothing here is random" : String(seed)],
  ];
  const result = await work();
  const own = new Map(findings.value.get(collection)).set(title, {
    result,
    exhibits: exhibit(result),
    facts,
    revision,
  });
  findings.value = new Map(findings.value).set(collection, own);
  return result;
}

export const findingOf = <T,>(collection: Collection, title: string) =>
  findings.value.get(collection)?.get(title) as Finding<T> | undefined;

export function Outdated({ finding }: { finding: Finding | undefined }) {
  if (!finding || finding.revision === revision.value) return null;
  return (
    <p class="banner warning">
      The collection or its settings changed after this run. Run it again for current figures.
    </p>
  );
}

function Section({ title, finding: { facts, exhibits } }: { title: string; finding: Finding }) {
  return (
    <section>
      <h2>{title}</h2>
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
  const sections = [...(findings.value.get(collection) ?? [])].map(([name, finding]) => (
    <Section key={name} title={name} finding={finding} />
  ));
  render([<h1 key="title">{title}</h1>, sections], page.body);
  page.documentElement.lang = "en";
  download(new Blob([`<!doctype html>\n${page.documentElement.outerHTML}`], { type: "text/html" }), title, "html");
}

export function ReportButton({ collection }: { collection: Collection }) {
  const titles = [...(findings.value.get(collection)?.keys() ?? [])];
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

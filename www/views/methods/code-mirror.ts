// The code editor. It travels as an asset, and so shares no module with the page.
import { indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { linter } from "@codemirror/lint";
import { keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import type { SyntaxFault } from "../../sandbox/syntax.ts";

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.number, tags.bool, tags.string], color: "var(--danger)" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "700" },
]);

const THEME = EditorView.theme({
  "&": { height: "100%", background: "var(--surface)" },
  ".cm-gutters, .cm-panels, .cm-tooltip": {
    background: "var(--page)",
    color: "var(--muted)",
    borderColor: "var(--line)",
  },
  ".cm-activeLine, .cm-activeLineGutter": { background: "#8881" },
  ".cm-cursor": { borderLeftColor: "var(--text)" },
  ".cm-selectionBackground": { background: "#6a8fe850 !important" },
});

interface Wiring {
  faultIn(source: string): SyntaxFault | undefined;
  onChange(source: string): void;
  onRun(): void;
}

export function createEditor(parent: HTMLElement, source: string, { faultIn, onChange, onRun }: Wiring) {
  const run = () => {
    onRun();
    return true;
  };
  const syntaxCheck = linter(({ state }) => {
    const fault = faultIn(state.doc.toString());
    return fault ? [{ from: fault.position, to: fault.position, severity: "error", message: fault.message }] : [];
  });
  const view = new EditorView({
    doc: source,
    parent,
    extensions: [
      keymap.of([{ key: "Mod-Enter", run }, indentWithTab]),
      basicSetup,
      javascript(),
      syntaxHighlighting(COLOURS),
      syntaxCheck,
      THEME,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Code", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
  return {
    /** In one step, which can be undone. */
    replace(text: string): void {
      const { doc } = view.state;
      if (doc.toString() !== text) view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
    },
    selectLine(number: number): void {
      if (number > view.state.doc.lines) return;
      const { from, to } = view.state.doc.line(number);
      view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    },
    destroy: () => view.destroy(),
  };
}

import { useLayoutEffect, useRef } from "preact/hooks";
import { scriptAsset } from "../../api/assets.ts";
import { useTask, Working } from "../../parts/task.tsx";
import { loadSyntax } from "../../sandbox/sandbox.ts";
import type * as codeMirror from "./code-mirror.ts";

interface EditorProps {
  source: string;
  /** This line is selected whenever it changes. */
  faultyLine?: { number: number };
  onChange(source: string): void;
  onRun(): void;
}

export function Editor(props: EditorProps) {
  const { source, faultyLine } = props;
  const [holder, latest] = [useRef<HTMLDivElement>(null), useRef(props)];
  const editor = useRef<ReturnType<typeof codeMirror.createEditor>>(undefined);
  latest.current = props;
  const loading = useTask(() => Promise.all([scriptAsset<typeof codeMirror>("editor"), loadSyntax()]), []);
  useLayoutEffect(() => {
    if (!loading.value) return;
    const [{ createEditor }, { syntaxFault }] = loading.value;
    editor.current = createEditor(holder.current as HTMLElement, source, {
      faultIn: syntaxFault,
      onChange: (typed) => latest.current.onChange(typed),
      onRun: () => latest.current.onRun(),
    });
    return editor.current.destroy;
  }, [loading.value]);
  useLayoutEffect(() => editor.current?.replace(source), [source]);
  useLayoutEffect(() => faultyLine && editor.current?.selectLine(faultyLine.number), [faultyLine]);
  return (
    <>
      {loading.error && <Working task={loading} />}
      <div ref={holder} class="editor" />
    </>
  );
}

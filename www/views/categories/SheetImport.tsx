// Importing a sheet of labels: first what it would change, then the change, then a way back.
import { useState } from "preact/hooks";
import type { Collection, LabelSheet, SheetOptions } from "../../api/types.ts";
import { Table } from "../../exhibits/Table.tsx";
import { closeDialogs, inform } from "../../parts/dialogs.tsx";
import { type Options, Select, Switch } from "../../parts/fields.tsx";
import { count, plural } from "../../parts/format.ts";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { attempt } from "../../shell/state.ts";
import { announceLabels } from "./labelling.ts";

const ENCODINGS: Options<string> = [
  ["windows-1252", "Western (Windows)"],
  ["macintosh", "Western (Mac Roman)"],
  ["windows-1250", "Central European (Windows)"],
  ["windows-1251", "Cyrillic (Windows)"],
  ["x-mac-cyrillic", "Cyrillic (Mac)"],
  ["windows-1253", "Greek"],
  ["windows-1254", "Turkish"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["windows-1257", "Baltic"],
  ["windows-874", "Thai"],
  ["Shift_JIS", "Japanese"],
  ["GBK", "Chinese (simplified)"],
  ["Big5", "Chinese (traditional)"],
  ["EUC-KR", "Korean"],
  ["UTF-8", "Unicode (UTF-8)"],
  ["UTF-16LE", "Unicode (UTF-16)"],
];

function Questions({
  sheet,
  options,
  onChange,
}: {
  sheet: LabelSheet;
  options: SheetOptions;
  onChange(next: SheetOptions): void;
}) {
  const { encoding, encodingGuessed, bareNumbers, otherFolders } = sheet;
  return (
    <>
      {encodingGuessed && (
        <p class="banner warning">
          The file does not say how its text is encoded, so {encoding} is a guess. If the labels look wrong, choose
          another encoding.
        </p>
      )}
      {bareNumbers > 0 && (
        <Switch
          label={`The bare numbers in ${plural(bareNumbers, "row")} are file names: 7 is 7.jpg`}
          value={options.numbers ?? false}
          onChange={(numbers) => onChange({ ...options, numbers })}
        />
      )}
      {otherFolders > 0 && (
        <Switch
          label={`Match ${plural(otherFolders, "row")} by file name alone, although the folders differ`}
          value={options.ignoreFolders ?? false}
          onChange={(ignoreFolders) => onChange({ ...options, ignoreFolders })}
        />
      )}
    </>
  );
}

function Changes({ changes, labelled, unmatched }: LabelSheet) {
  const same = labelled - changes.length;
  return (
    <>
      <p role="status">
        <strong>
          {changes.length > 0 ? `This changes ${plural(changes.length, "label")}.` : "This changes nothing."}
        </strong>
        {same > 0 && ` ${count(same)} already ${same === 1 ? "agrees" : "agree"}.`}
        {unmatched.length > 0 && ` ${plural(unmatched.length, "row")} cannot be used.`}
      </p>
      {changes.length > 0 && (
        <Table
          title="Changes"
          pageSize={6}
          columns={["Picture", "Category now", "New label"]}
          rows={changes.map(({ path, from, to }) => [path, from, to])}
        />
      )}
      {unmatched.length > 0 && (
        <Table
          title="Rows that are not used"
          pageSize={4}
          columns={["Line", "Path", "Reason"]}
          rows={unmatched.map(({ line, path, reason }) => [line, path, reason])}
        />
      )}
    </>
  );
}

function SheetImport({ collection, file }: { collection: Collection; file: File }) {
  const [options, setOptions] = useState<SheetOptions>({});
  const preview = useTask(() => collection.previewLabels(file, options), [options, calmRevision.value]);
  const sheet = preview.value;
  const apply = async () => {
    closeDialogs();
    const { changes } = await collection.importLabels(file, options);
    announceLabels(collection, `Changed ${plural(changes.length, "label")}.`, changes);
  };
  return (
    <>
      <Working task={preview} label="Reading the sheet" />
      {sheet && <Questions sheet={sheet} options={options} onChange={setOptions} />}
      {(sheet?.encodingGuessed || options.encoding) && (
        <Select
          label="Encoding"
          options={[[undefined, "Guess"], ...ENCODINGS]}
          value={options.encoding}
          onChange={(encoding) => setOptions({ ...options, encoding })}
        />
      )}
      {sheet && <Changes {...sheet} />}
      <div class="row end">
        <button type="button" onClick={closeDialogs}>
          Cancel
        </button>
        <button
          type="button"
          class="main"
          disabled={preview.running || !sheet?.changes.length}
          onClick={() => attempt(apply)}
        >
          Apply these labels
        </button>
      </div>
    </>
  );
}

export function importSheet(collection: Collection, file: File): void {
  inform(`Import labels from ${file.name}`, <SheetImport collection={collection} file={file} />);
}

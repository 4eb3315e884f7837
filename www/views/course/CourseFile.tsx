import { computed } from "@preact/signals";
import { useState } from "preact/hooks";
import { checkCourseSize, LARGEST_COURSE_BYTES } from "../../api/course.ts";
import type { Collection } from "../../api/types.ts";
import { notebookOf } from "../../exhibits/notes.ts";
import { choose } from "../../parts/dialogs.tsx";
import { download } from "../../parts/download.ts";
import { Switch } from "../../parts/fields.tsx";
import { bytes } from "../../parts/format.ts";
import { calmRevision, useTask, Working } from "../../parts/task.tsx";
import { watched } from "../../shell/activity.ts";
import { attempt, ownMethods, status } from "../../shell/state.ts";

const isIndexed = computed(() => status.value?.indexed);

export function CourseFile({ collection }: { collection: Collection }) {
  const [name, setName] = useState(collection.status.name);
  const [originals, setOriginals] = useState(true);
  const [methods, setMethods] = useState(true);
  const size = useTask(
    async (job) => {
      const found = await collection.courseFileSize({ originals, methods, provisional: true, ...job });
      checkCourseSize(found, originals);
      return found;
    },
    [originals, methods, calmRevision.value, isIndexed.value],
  );
  const save = async () => {
    const { sealed, temporary } = collection.status;
    const warning = (
      <p>Anyone who has it can see its pictures, and a browser that opens it keeps them without protection.</p>
    );
    if (sealed || temporary) await choose("A course file is not sealed", warning, { ok: "Save it" });
    // The last keys of a question may still be on their way to the disk.
    await notebookOf(collection).read();
    const options = { name: name.trim(), originals, methods };
    download(await watched("Packing", (job) => collection.courseFile({ ...options, ...job })), options.name, "html");
  };
  return (
    <>
      <p class="note">
        One HTML file with the app, these pictures, their labels, settings and indexes, the questions and any benchmark.
        It opens straight into this collection, and gives every student the same figures. Your results and answers stay
        here.
      </p>
      <div class="row">
        <label class="field">
          <span>Course name</span>
          <input
            value={name}
            maxLength={200}
            autocomplete="off"
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </label>
        <Switch label="With the originals" value={originals} onChange={setOriginals} />
        {ownMethods.value.length > 0 && (
          <Switch label="With my own methods and their code" value={methods} onChange={setMethods} />
        )}
      </div>
      <Working task={size} label="Working out the size" />
      <div class="row">
        <button type="button" class="main" disabled={Boolean(size.error)} onClick={() => attempt(save)}>
          Save as a course file
        </button>
        <span class="muted" role="status">
          {size.value !== undefined &&
            !size.running &&
            (isIndexed.value
              ? `It will take ${bytes(size.value)}. `
              : `It takes ${bytes(size.value)} so far, and is saved once indexing has ended. `)}
          The limit is {bytes(LARGEST_COURSE_BYTES)}.
        </span>
      </div>
    </>
  );
}

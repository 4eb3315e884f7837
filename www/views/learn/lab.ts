import sheet from "../../../docs/lab.md?raw";
import { QUESTIONS_NOTE } from "../../api/course.ts";
import { lookalike } from "../../api/lookalike.ts";
import type { Collection } from "../../api/types.ts";
import { choose } from "../../parts/dialogs.tsx";
import { loadSample } from "../../shell/importing.tsx";
import { notify } from "../../shell/notices.ts";
import { go } from "../../shell/route.ts";
import { freeName, LAB, refreshCollections, show, trouble } from "../../shell/state.ts";
import { evaluationChoices, FIRST_CHOICES } from "../evaluate/choices.ts";
import { choices, DEFAULT_CHOICES } from "../search/choices.ts";

/** Tells the lab from a collection that only has its name. */
const LAB_NOTE = "lab";

/** The sheet's numbered items, as plain text. */
const QUESTIONS = [...sheet.matchAll(/^\d+\. (.+(?:\n +.+)*)/gm)].map(([, text = ""]) =>
  text.replace(/\s+/g, " ").replace(/\*\*|`/g, ""),
);

async function earlierLab(): Promise<Collection | undefined> {
  for (const { name, sealed } of await lookalike.collections().catch(() => [])) {
    const found = name.startsWith(LAB) && !sealed && (await lookalike.open(name, { create: false }));
    if (found && LAB_NOTE in (await found.notes(LAB_NOTE))) return found;
  }
  return undefined;
}

/** Whether the user wants to go on with `lab`. They are asked only if it holds work of theirs. */
async function goesOn(lab: Collection): Promise<boolean> {
  const notes = Object.keys(await lab.notes()).filter((name) => name !== LAB_NOTE && name !== QUESTIONS_NOTE);
  const { methods } = lab.status;
  if (notes.length === 0 && methods.length === 0) return false;
  const warning =
    "Starting again erases the lab’s results, answers and methods. To hand them in, save the report first.";
  return (
    (await choose("The lab has work in it", warning, { again: "Erase it and start again", on: "Go on with it" })) ===
    "on"
  );
}

/** The lab sheet's preset: a fresh copy of the sample, with the papers' settings and the sheet's questions. */
export async function startLab(): Promise<void> {
  const earlier = await earlierLab();
  if (earlier && (await goesOn(earlier))) {
    show(earlier);
    return go({ view: "course" });
  }
  if (earlier) {
    show(undefined);
    await lookalike.delete(earlier.status.name);
  }
  await refreshCollections();
  const [name, temporary] = [freeName(LAB), Boolean(trouble.value)];
  const lab = await lookalike.open(name, { temporary });
  await lab.setNote(LAB_NOTE, "yes");
  await lab.setNote(QUESTIONS_NOTE, JSON.stringify(QUESTIONS));
  await loadSample(name);
  choices.value = { ...DEFAULT_CHOICES, method: "codebook" };
  // The first part must not wait for the deep pass, which only `best` needs.
  evaluationChoices.value = { ...FIRST_CHOICES, methods: ["quick", "vocabulary", "codebook", "psnr", "histogram"] };
  await lab.configure({ k: 8, base: "default", codebookSize: 16, variant: "pooled", labelling: { from: "parent" } });
  go({ view: "pictures" });
  notify({
    text: `The lab is ready, and its questions are under Course. Fingerprint ${await lab.fingerprint()}.`,
  });
}

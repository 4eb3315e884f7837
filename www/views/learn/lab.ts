import { lookalike } from "../../api/lookalike.ts";
import { findingsOf } from "../../exhibits/findings.ts";
import { choose } from "../../parts/dialogs.tsx";
import { loadSample } from "../../shell/importing.tsx";
import { notify } from "../../shell/notices.ts";
import { go } from "../../shell/route.ts";
import { collections, freeName, LAB } from "../../shell/state.ts";
import { evaluationChoices, FIRST_CHOICES } from "../evaluate/choices.ts";
import { choices, DEFAULT_CHOICES } from "../search/choices.ts";

/** The lab sheet's preset: a fresh copy of the sample that is never written to disk, with the papers' settings. */
export async function startLab(): Promise<void> {
  if (collections.value.some(({ name, temporary }) => name === LAB && temporary)) {
    const results = [...findingsOf(await lookalike.open(LAB)).keys()];
    const warning = `This clears the lab’s results so far: ${results.join("; ")}. To keep them, save the report first.`;
    if (results.length > 0) await choose("Start the lab again?", warning, { again: "Clear them and start again" });
    await lookalike.delete(LAB);
  }
  const isNameKept = collections.value.some(({ name, temporary }) => name === LAB && !temporary);
  const lab = await loadSample(isNameKept ? freeName(LAB) : LAB, true);
  await lab.configure({ k: 8, base: "default", codebookSize: 16, variant: "pooled", labelling: { from: "parent" } });
  choices.value = { ...DEFAULT_CHOICES, method: "codebook" };
  evaluationChoices.value = FIRST_CHOICES;
  go({ view: "pictures" });
  notify({
    text: `The lab is ready: LBG codebooks of 16, Euclidean distance, k = 8. Fingerprint ${await lab.fingerprint()}.`,
  });
}

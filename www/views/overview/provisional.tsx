// The map and the groups are provisional until the deep pass ends. The user says when the final ones replace them.
import { computed } from "@preact/signals";
import type { JobOptions } from "../../api/types.ts";
import { useTask } from "../../parts/task.tsx";
import { status } from "../../shell/state.ts";

const isIndexed = computed(() => status.value?.indexed);

/** Like `useTask`, with a banner for a result that was asked for too early. */
export function useProvisional<T>(work: (job: JobOptions) => Promise<T>, inputs: unknown[]) {
  const task = useTask(async (job) => ({ isFinal: isIndexed.peek(), result: await work(job) }), inputs);
  const banner = task.value && !task.value.isFinal && !task.running && (
    <div class="banner" role="status">
      <span class="grows">
        {isIndexed.value
          ? "Indexing has ended, so there may be a better arrangement."
          : "This is provisional until indexing ends."}
      </span>
      <button type="button" class="small" disabled={!isIndexed.value} onClick={task.run}>
        Arrange again
      </button>
    </div>
  );
  return { task: { ...task, value: task.value?.result }, banner };
}

import { useEffect, useState } from "preact/hooks";
import { IconButton } from "../../parts/Icon.tsx";

const STEP_MILLISECONDS = 900;

/** The step on show among `steps`, and the controls that move it. It starts over when `subject` changes. */
export function useStepper<Step>(steps: Step[], subject: unknown = steps) {
  const [state, setState] = useState({ subject, place: 0, isPlaying: false });
  const last = steps.length - 1;
  const place = state.subject === subject ? Math.min(state.place, last) : 0;
  const isPlaying = state.subject === subject && state.isPlaying && place < last;
  const goTo = (next: number, plays = false) => setState({ subject, place: next, isPlaying: plays && next < last });
  useEffect(() => {
    const timer = isPlaying ? setTimeout(() => goTo(place + 1, true), STEP_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [place, isPlaying]);
  const controls = (
    <div class="row stepper">
      <IconButton icon="back" label="Step back" onClick={() => goTo(Math.max(0, place - 1))} />
      <IconButton
        icon={isPlaying ? "pause" : "play"}
        label={isPlaying ? "Pause" : "Play"}
        onClick={() => goTo(place === last ? 0 : place, !isPlaying)}
      />
      <IconButton icon="forward" label="Step forward" onClick={() => goTo(Math.min(last, place + 1))} />
      <input
        type="range"
        aria-label="Step"
        max={last}
        value={place}
        onInput={({ currentTarget }) => goTo(currentTarget.valueAsNumber)}
      />
      <span class="numbers">
        Step {place + 1} of {steps.length}
      </span>
    </div>
  );
  return { step: steps[place] as Step, place, controls };
}

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../parts/Icon.tsx";
import { attempt } from "../shell/state.ts";

interface FrameProps {
  title: string;
  isWide?: boolean;
  /** Beside the title. */
  buttons?: ComponentChildren;
  /** Shown above it on the full screen, where the rest of the page is hidden. */
  controls?: ComponentChildren;
  onFullScreen?(isOn: boolean): void;
  children: ComponentChildren;
}

/** What every exhibit stands in: its title, and the way to the full screen. */
export function Frame({ title, isWide, buttons, controls, onFullScreen, children }: FrameProps) {
  const frame = useRef<HTMLElement>(null);
  const [isFullScreen, setFullScreen] = useState(false);
  useLayoutEffect(() => {
    const follow = () => setFullScreen(document.fullscreenElement === frame.current);
    document.addEventListener("fullscreenchange", follow);
    return () => document.removeEventListener("fullscreenchange", follow);
  }, []);
  useLayoutEffect(() => onFullScreen?.(isFullScreen), [isFullScreen]);
  return (
    <figure ref={frame} class={isWide ? "exhibit full" : "exhibit"}>
      <figcaption class="heading">
        <h2>{title}</h2>
        {buttons}
        {document.fullscreenEnabled && (
          <IconButton
            icon={isFullScreen ? "close" : "expand"}
            label={isFullScreen ? "Leave the full screen" : `Full screen: ${title}`}
            onClick={() =>
              attempt(() => (isFullScreen ? document.exitFullscreen() : frame.current?.requestFullscreen()))
            }
          />
        )}
      </figcaption>
      {isFullScreen && controls && <div class="controls">{controls}</div>}
      {children}
    </figure>
  );
}

// People double-click on pictures. The first click changes the page, so the second would hit something they never saw.
import { type Route, route } from "./route.ts";

/** Ignores the later clicks of a double click, unless they land where the first did. */
export function ignoreStrayClicks(): void {
  let first: { control: Element; route: Route } | undefined;
  let isStray = false;
  const swallow = (event: MouseEvent) => {
    if (!isStray || event.detail < 2) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const onPress = (event: MouseEvent) => {
    const target = event.target as Element;
    const control = target.closest("button, a, label") ?? target;
    if (event.detail < 2) first = { control, route: route.peek() };
    isStray = control !== first?.control || route.peek() !== first.route;
    swallow(event);
  };
  addEventListener("mousedown", onPress, { capture: true });
  addEventListener("click", swallow, { capture: true });
}

import { render } from "preact";
import { lookalike } from "./api/lookalike.ts";
import { App } from "./shell/App.tsx";
import { ignoreStrayClicks } from "./shell/double-clicks.ts";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/gallery.css";
import "./styles/search.css";
import "./styles/viewer.css";
import "./styles/map.css";
import "./styles/phone.css";
import "./styles/classroom.css";

window.lookalike = lookalike;
ignoreStrayClicks();
render(<App />, document.getElementById("app") as HTMLElement);

// Only the site has a manifest. The single file makes no request, wherever it is opened.
if (document.querySelector("link[rel=manifest]") && location.protocol !== "file:") {
  navigator.serviceWorker?.register("./sw.js").catch(() => {});
}

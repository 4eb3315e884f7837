import { computed } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Collection } from "../api/types.ts";
import { Dialogs } from "../parts/dialogs.tsx";
import { Icon, IconButton, type IconName, Logo } from "../parts/Icon.tsx";
import { useTask } from "../parts/task.tsx";
import { Categories } from "../views/categories/Categories.tsx";
import { Clusters } from "../views/clusters/Clusters.tsx";
import { Course } from "../views/course/Course.tsx";
import { Duplicates } from "../views/duplicates/Duplicates.tsx";
import { Evaluate } from "../views/evaluate/Evaluate.tsx";
import { Gallery } from "../views/gallery/Gallery.tsx";
import { Learn } from "../views/learn/Learn.tsx";
import { Methods } from "../views/methods/Methods.tsx";
import { Overview } from "../views/overview/Overview.tsx";
import { Papers } from "../views/papers/Papers.tsx";
import { Search } from "../views/search/Search.tsx";
import { newCollection, Storage } from "../views/storage/Storage.tsx";
import { Locked } from "../views/welcome/Locked.tsx";
import { AddButtons, Welcome } from "../views/welcome/Welcome.tsx";
import { Banners } from "./Banners.tsx";
import { DropTarget } from "./DropTarget.tsx";
import { finishSample } from "./importing.tsx";
import { useKeptScroll } from "./memory.ts";
import { go, hasMoved, isRecalled, route, VIEWS, type View } from "./route.ts";
import { StatusBar } from "./StatusBar.tsx";
import { attempt, collection, collections, locked, start, status, switchTo } from "./state.ts";

const PAGES: Record<View, [title: string, IconName, ComponentType<{ collection: Collection }>]> = {
  pictures: ["Pictures", "grid", Gallery],
  search: ["Search", "search", Search],
  categories: ["Categories", "tag", Categories],
  overview: ["Overview", "map", Overview],
  duplicates: ["Duplicates", "copies", Duplicates],
  clusters: ["Clusters", "dots", Clusters],
  learn: ["Learn", "steps", Learn],
  evaluate: ["Evaluate", "chart", Evaluate],
  methods: ["Own methods", "code", Methods],
  papers: ["Papers", "paper", Papers],
  course: ["Course", "course", Course],
  storage: ["Storage", "disk", Storage],
};

const hasPictures = computed(() => Boolean(status.value?.count));
const name = computed(() => status.value?.name ?? locked.value);
const isSealed = computed(() => status.value?.sealed);
const view = computed(() => route.value.view);

function Navigation() {
  const link = (target: View) => {
    const [title, icon] = PAGES[target];
    const follow = (event: Event) => {
      event.preventDefault();
      go({ view: target });
    };
    return (
      <a key={target} href={`#${target}`} aria-current={target === view.value ? "page" : undefined} onClick={follow}>
        <Icon name={icon} />
        {title}
      </a>
    );
  };
  const classroom = VIEWS.indexOf("clusters");
  return (
    <nav aria-label="Views">
      {VIEWS.slice(0, classroom).map(link)}
      <h2 class="group">Classroom</h2>
      {VIEWS.slice(classroom).map(link)}
    </nav>
  );
}

function Header() {
  return (
    <header>
      <span class="brand">
        <Logo />
        <span>Lookalike</span>
      </span>
      {collections.value.length > 0 && (
        <span class="row switcher">
          {/* Browsers write a form's values to disk, so these are numbers and never a temporary collection's name. */}
          <select
            aria-label="Collection"
            autocomplete="off"
            value={collections.value.findIndex((one) => one.name === name.value)}
            onChange={({ currentTarget }) =>
              attempt(() => switchTo(collections.value[currentTarget.selectedIndex]?.name ?? ""))
            }
          >
            {collections.value.map((one, place) => (
              <option key={one.name} value={place}>
                {one.temporary ? `${one.name} (not kept)` : one.name}
              </option>
            ))}
          </select>
          {isSealed.value && (
            <IconButton icon="lock" label="Lock" onClick={() => attempt(() => collection.value?.close())} />
          )}
          <button type="button" onClick={() => attempt(newCollection)}>
            New
          </button>
        </span>
      )}
      {hasPictures.value && <AddButtons />}
    </header>
  );
}

function Page() {
  const [title, , Content] = PAGES[view.value];
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    document.title = `${title} · Lookalike`;
    // The control that led here is gone, and the keyboard would start over from the top.
    if (document.activeElement === document.body && hasMoved) main.current?.focus();
  }, [route.value]);
  useKeptScroll(main, { name: "page" });
  const current = collection.value;
  useEffect(() => void attempt(finishSample), [current]);
  return (
    <main ref={main} tabIndex={-1}>
      <Banners />
      {view.value === "storage" ? (
        <Storage />
      ) : locked.value ? (
        <Locked key={locked.value} name={locked.value} />
      ) : current && hasPictures.value ? (
        isRecalled.value && <Content key={current} collection={current} />
      ) : (
        <Welcome />
      )}
    </main>
  );
}

export function App() {
  const { error, running, progress } = useTask(start, []);
  if (error) {
    return (
      <main class="welcome">
        <h1>Lookalike cannot run here</h1>
        <p role="alert">{error}</p>
      </main>
    );
  }
  return (
    <div class="app" aria-busy={running}>
      <Header />
      <Navigation />
      {!running && <Page />}
      {running && progress && (
        <main class="welcome">
          <h1>{progress.stage}</h1>
          <progress aria-label={progress.stage} max={progress.total} value={progress.done} />
        </main>
      )}
      <StatusBar />
      <DropTarget />
      <Dialogs />
    </div>
  );
}

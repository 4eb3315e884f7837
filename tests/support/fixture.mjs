// The `app` of every page test: the built page in a real Chromium, offline, with a profile on disk.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { preview } from "vite";
import { findBrowser, needBrowser } from "../../scripts/browsers.mjs";
import { root } from "../../scripts/shell.mjs";
import { launch, pick, SINGLE_FILE } from "./browser.mjs";
import { writeTree } from "./pictures.mjs";

export const DATA = process.env.LOOKALIKE_DATA;

class App {
  scratch = mkdtempSync(join(tmpdir(), "lookalike-"));
  errors = [];
  requests = [];

  constructor(executablePath) {
    this.executablePath = executablePath;
  }

  async start(url = SINGLE_FILE, options = {}) {
    this.context = await launch(join(this.scratch, "profile"), { executablePath: this.executablePath, ...options });
    this.context.setDefaultTimeout(180_000);
    this.context.on("request", (request) => /^(blob|data):/.test(request.url()) || this.requests.push(request.url()));
    this.page = await this.tab(url);
    return this.page;
  }

  async tab(url = SINGLE_FILE) {
    const page = await this.context.newPage();
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    await page.goto(url);
    return page;
  }

  async restart(...args) {
    await this.context.close();
    return this.start(...args);
  }

  folder(name, files) {
    return writeTree(join(this.scratch, name), files);
  }

  /** Imports through the scripting API, and leaves the collection in `window.collection`. */
  async add(name, folderOrFiles, options, page = this.page) {
    await pick(page, folderOrFiles);
    return page.evaluate(
      async ([name, options]) => {
        window.collection = await lookalike.open(name);
        return collection.add(files, options);
      },
      [name, options],
    );
  }

  /** As `add`, with the first `poses` of each of the sample's first `objects`. All of it takes long to index. */
  addSample(name, { objects = 12, poses = 24 }) {
    return this.page.evaluate(
      async ([name, objects, poses]) => {
        window.collection = await lookalike.open(name);
        const isWanted = (_, place) => place < 24 * objects && place % 24 < poses;
        return collection.add((await lookalike.sample()).filter(isWanted));
      },
      [name, objects, poses],
    );
  }

  button(name, page = this.page) {
    return page.getByRole("button", { name, exact: typeof name === "string" });
  }

  go(view) {
    return this.page.getByRole("link", { name: view, exact: true }).click();
  }

  /** Answers the question of how to keep pictures. */
  keepUnprotected() {
    return this.button("Keep without protection").click();
  }

  /** Clicks a button that opens the file picker, and picks. */
  async choose(button, folderOrFiles) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).first().click()]);
    await chooser.setFiles(folderOrFiles);
  }

  /** Drags files and folders from the disk onto the page, and lets go at `x`. */
  async drop(paths, x = 300) {
    const session = await this.context.newCDPSession(this.page);
    const drag = (type) =>
      session.send("Input.dispatchDragEvent", {
        type,
        x,
        y: 400,
        data: { items: [], files: paths, dragOperationsMask: 1 },
      });
    await drag("dragEnter");
    await drag("dragOver");
    await this.page.getByText("Add to the collection").waitFor();
    await drag("dragOver");
    await drag("drop");
  }

  /** Clicks a button that saves a file, and gives the file's path and content. */
  async save(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    const path = join(this.scratch, download.suggestedFilename());
    await download.saveAs(path);
    return { path, bytes: readFileSync(path), text: readFileSync(path, "utf8") };
  }

  results() {
    return this.page.getByRole("list", { name: "Results" }).getByRole("listitem");
  }

  /** The rows of the table with this title, as text. */
  async table(title) {
    const rows = this.page
      .locator("figure", { has: this.page.getByRole("heading", { name: title }) })
      .locator("tbody tr");
    await rows.first().waitFor();
    return rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  }
}

export const test = base.extend({
  /** The headless shell is the same engine, and starts in a quarter of the time. Some tests need all of the browser. */
  wholeBrowser: [false, { option: true }],
  app: async ({ wholeBrowser }, use) => {
    const app = new App((!wholeBrowser && findBrowser("shell")) || needBrowser("chromium"));
    await app.start();
    await use(app);
    await app.context.close();
    rmSync(app.scratch, { recursive: true, force: true, maxRetries: 5 });
    expect(app.errors).toEqual([]);
  },
  /** dist/ under a sub-path, served from this machine. */
  site: async ({ app }, use) => {
    const server = await preview({
      root,
      configFile: false,
      base: "/some/path/",
      logLevel: "silent",
      preview: { host: "127.0.0.1", port: 0 },
    });
    await use({ url: server.resolvedUrls.local[0], close: () => server.close() });
    // A page that outlived the server could fail to fetch the deep network.
    await app.context.close();
    await server.close();
  },
});

export { expect, pick };

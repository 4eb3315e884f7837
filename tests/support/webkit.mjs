// Safari's engine, as WebKitGTK on a virtual screen. Each kind of session gives `run(script)` and `close()`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { findBrowser } from "../../scripts/browsers.mjs";
import { LONGEST_SCRIPT_MILLISECONDS, SINGLE_FILE } from "./browser.mjs";

export const WEBKIT_DRIVER = findBrowser("webkitdriver");

function miniBrowser() {
  // Distributions keep it off the PATH. The driver knows where it is, and so has the path among its strings.
  return readFileSync(WEBKIT_DRIVER, "latin1").match(/\/[\w./-]+\/MiniBrowser/)[0];
}

/** Starts a program, and gives the function that ends it with all its children. */
function startOnScreen(command, args, home) {
  const folders = { XDG_DATA_HOME: home, XDG_CACHE_HOME: home, XDG_CONFIG_HOME: home };
  const env = { ...process.env, ...folders, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const child = spawn("xvfb-run", ["--auto-servernum", command, ...args], { env, detached: true, stdio: "ignore" });
  return async () => {
    process.kill(-child.pid);
    await once(child, "exit");
  };
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Turns a rejection into a value, so that its message crosses to the test. */
const guarded = (script) =>
  `Promise.resolve().then(() => ${script}).then((value) => ({ value }), (error) => ({ failure: String(error) }))`;

function unwrapped({ value, failure }) {
  if (failure) throw new Error(`In WebKit: ${failure}`);
  return value;
}

/** A private window on the single file. WebDriver can open no other kind. */
export async function privateWindow(home, url = SINGLE_FILE) {
  const spare = createServer();
  const port = await listen(spare);
  await once(spare.close(), "close");
  const close = startOnScreen(WEBKIT_DRIVER, [`--port=${port}`], home);
  const ask = async (path, body) => {
    const response = await fetch(
      `http://127.0.0.1:${port}${path}`,
      body && { method: "POST", body: JSON.stringify(body) },
    );
    const { value } = await response.json();
    return response.ok ? value : Promise.reject(new Error(`WebDriver: ${value.error} ${value.message}`));
  };
  for (let tries = 0; tries < 300 && !(await ask("/status").catch(() => false)); tries++) await sleep(200);
  const { sessionId } = await ask("/session", {
    capabilities: { alwaysMatch: { timeouts: { script: LONGEST_SCRIPT_MILLISECONDS } } },
  });
  const command = (path, body) => ask(`/session/${sessionId}${path}`, body);
  const reload = () => command("/url", { url });
  await reload();
  return {
    close,
    reload,
    command,
    run: async (script) =>
      unwrapped(await command("/execute/async", { script: `${guarded(script)}.then(arguments[0])`, args: [] })),
  };
}

/** An ordinary window, whose storage lasts across `restart()`. The page asks this server for scripts to run. */
export async function lastingWindow(home) {
  const poll = `for (let answer; ; ) answer = JSON.stringify(await eval(await (await fetch("/next", { method: "POST", body: answer })).text()));`;
  const page = readFileSync(new URL(SINGLE_FILE), "utf8")
    .replace(/<meta http-equiv="Content-Security-Policy"[^>]*>/, "")
    .concat(`<script type="module">${poll}</script>`);
  const server = createServer(async (request, response) => {
    if (request.url === "/next") server.emit("ready", response, await text(request));
    else response.setHeader("Content-Type", "text/html").end(page);
  });
  const port = await listen(server);
  let [end, waiting] = [];
  async function start() {
    end = startOnScreen(miniBrowser(), [`http://127.0.0.1:${port}/`], home);
    [waiting] = await once(server, "ready");
  }
  await start();
  return {
    async run(script) {
      waiting.setHeader("Content-Type", "text/plain; charset=utf-8").end(guarded(script));
      const [response, answer] = await once(server, "ready");
      waiting = response;
      return unwrapped(JSON.parse(answer));
    },
    restart: () => end().then(start),
    close: () => end().then(() => server.close().closeAllConnections()),
  };
}

// The peers' pages. onnxruntime-web fetches its parts, so it needs a server, which listens on this machine only.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, preview } from "vite";
import { root } from "../../scripts/shell.mjs";
import { smallNetwork } from "./network.mjs";

export const PLAIN = pathToFileURL(join(root, "benches/peers/plain-browser.html")).href;

/** The plain page, with the network run on each thumbnail. Like Lookalike's workers, these start when the page does. */
function withNetwork() {
  const changes = [
    [
      "const canvas =",
      'const embedding = import(origin + "/benches/peers/embedder.js").then((module) => module.loadEmbedder());\n$&',
    ],
    [
      "postMessage({ width, height,",
      "const { input, run } = await embedding;\n$& embedding: await run(input(canvas)),",
    ],
  ];
  const apply = (page, [from, to]) => {
    if (!page.includes(from)) throw new Error(`The plain page no longer has "${from}"`);
    return page.replace(from, to);
  };
  return changes.reduce(apply, readFileSync(new URL(PLAIN), "utf8"));
}

async function bundledKmeans() {
  const lib = { entry: join(root, "node_modules/ml-kmeans/lib/index.js"), formats: ["es"] };
  const [{ output }] = await build({ configFile: false, logLevel: "silent", build: { lib, write: false } });
  return output[0].code;
}

/** `more` maps addresses to their type and content. */
export async function servePeers(more = {}) {
  const made = {
    ...more,
    "/network.onnx": ["application/octet-stream", await smallNetwork()],
    "/with-network.html": ["text/html", withNetwork()],
    "/blank.html": ["text/html", "<!doctype html>"],
    "/ml-kmeans.js": ["text/javascript", await bundledKmeans()],
  };
  const answer = ({ url }, response, next) =>
    made[url] ? response.setHeader("Content-Type", made[url][0]).end(made[url][1]) : next();
  const plugins = [{ name: "peers", configurePreviewServer: ({ middlewares }) => void middlewares.use(answer) }];
  const server = await preview({
    root,
    configFile: false,
    logLevel: "silent",
    plugins,
    build: { outDir: "." },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

// The Vite plug-in that finishes the page: embeds its assets, sets its policy, and writes the single file.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { constants, gzipSync } from "node:zlib";
import { build } from "vite";
import { assetMarkup } from "../www/api/asset-markup.ts";
import { noteBundledPackages, notices } from "./notices.mjs";
import { root } from "./shell.mjs";

const ASSETS = {
  core: "www/generated/lookalike_bg.wasm",
  network: "www/generated/network.safetensors",
  "heif-glue": "node_modules/libheif-js/libheif-wasm/libheif.js",
  "heif-wasm": "node_modules/libheif-js/libheif-wasm/libheif.wasm",
};
const DEEP_WEIGHTS = "www/generated/deep.safetensors";
/** Modules that most visits never need. Each is bundled as a classic script, which `scriptAsset` runs. */
const SCRIPTS = {
  editor: "www/views/methods/code-mirror.ts",
  syntax: "www/sandbox/syntax.ts",
  sandbox: "www/sandbox/runtime.ts",
};
const MANIFEST_LINK = /<link rel="manifest"[^>]*>/;

function policy(html, isSite) {
  const scripts = [...html.matchAll(/<script type="module"[^>]*>(.*?)<\/script>/gs)];
  // The sandbox's frame inherits this policy.
  const allowed = [...scripts.map(([, script]) => script), readFileSync(join(root, "www/sandbox/frame.js"), "utf8")];
  const hashes = allowed.map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  const self = isSite ? " 'self'" : "";
  const directives = [
    "default-src 'none'",
    `script-src ${hashes.join(" ")} 'wasm-unsafe-eval' blob:`,
    `worker-src blob:${self}`,
    `img-src blob: data:${self}`,
    `connect-src blob: data:${self}`,
    ...(isSite ? ["manifest-src 'self'"] : []),
    "style-src 'unsafe-inline'",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<meta http-equiv="Content-Security-Policy" content="${directives.join("; ")}" />`;
}

async function bundled([name, path]) {
  const output = { format: "iife", name: `${name}Asset` };
  const rolldownOptions = { input: join(root, path), preserveEntrySignatures: "strict", output };
  const options = { write: false, target: "es2022", modulePreload: false, rolldownOptions };
  const built = await build({
    configFile: false,
    publicDir: false,
    logLevel: "error",
    plugins: [noteBundledPackages()],
    build: options,
  });
  return [name, built.output[0].code];
}

export function finishPage() {
  let scripts;
  return {
    name: "finish-page",
    async buildStart() {
      scripts = await Promise.all(Object.entries(SCRIPTS).map(bundled));
    },
    writeBundle({ dir }) {
      const licences = notices();
      const parts = [
        ...Object.entries(ASSETS).map(([name, path]) => [name, readFileSync(join(root, path))]),
        ...scripts,
        ["notices", licences],
      ];
      const tag = (name, packed) => assetMarkup(name, packed.toString("base64"));
      const tags = parts.map(([name, bytes]) => tag(name, gzipSync(bytes, { level: 9 }))).join("");
      // Short repeats in weights are chance, and cost more than they save.
      const deep = gzipSync(readFileSync(join(root, DEEP_WEIGHTS)), { level: 9, strategy: constants.Z_FILTERED });
      // A page never gets the weights of another version, and no server takes the name for a hint to unpack them.
      const address = `deep-${createHash("sha256").update(deep).digest("hex").slice(0, 12)}.bin`;
      const deepTag = (isSite) =>
        isSite ? `<div hidden id="asset-deep" data-address="${address}"></div>` : tag("deep", deep);
      const built = readFileSync(join(dir, "index.html"), "utf8");
      const finished = (html, isSite) =>
        html
          .replace("<!-- policy -->", () => policy(html, isSite))
          .replace("<!-- assets -->", () => tags + deepTag(isSite));
      writeFileSync(join(dir, address), deep);
      writeFileSync(join(dir, "index.html"), finished(built, true));
      writeFileSync(join(dir, "lookalike.html"), finished(built.replace(MANIFEST_LINK, ""), false));
      writeFileSync(join(dir, "notices.txt"), licences);
    },
  };
}

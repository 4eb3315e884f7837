// Collects the licence texts of everything that ships in the page.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.mjs";
import { TARGET } from "./toolchain.mjs";

const read = (...path) => readFileSync(join(...path), "utf8");

function crates() {
  const args = ["metadata", "--locked", "--format-version=1", `--filter-platform=${TARGET}`];
  const { packages, resolve } = JSON.parse(execFileSync("cargo", args, { cwd: root, maxBuffer: 1 << 28 }));
  const shipped = new Set([resolve.root]);
  for (const id of shipped) {
    const { deps } = resolve.nodes.find((node) => node.id === id);
    for (const { pkg, dep_kinds } of deps) if (dep_kinds.some(({ kind }) => kind === null)) shipped.add(pkg);
  }
  return packages
    .filter(({ id }) => shipped.has(id) && id !== resolve.root)
    .map(({ name, version, license, manifest_path }) => ({
      name,
      version,
      license,
      folder: join(manifest_path, ".."),
    }));
}

/** Workbox's parts lie in the service worker, which has a build of its own. */
const bundledFolders = new Set(
  ["libheif-js", "workbox-core", "workbox-precaching", "workbox-routing", "workbox-strategies"].map((name) =>
    join(root, "node_modules", name),
  ),
);

/** The Vite plug-in that notes the npm packages whose code is in a bundle. */
export function noteBundledPackages() {
  return {
    name: "note-bundled-packages",
    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) {
        const [folder] = id.match(/^[^\0].*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/) ?? [];
        if (folder) bundledFolders.add(folder);
      }
    },
  };
}

function npmPackages() {
  return [...bundledFolders].sort().map((folder) => ({ ...JSON.parse(read(folder, "package.json")), folder }));
}

/** Lookalike's licence, the summary of third-party parts, and each distinct licence text with its users. */
export function notices() {
  const users = new Map();
  const heif = {
    name: "libheif 1.23.7 and libde265",
    version: "1.0.15",
    license: "LGPL-3.0",
    folder: join(root, "node_modules/libheif-js/libheif-wasm"),
  };
  for (const { name, version, license, folder } of [heif, ...crates(), ...npmPackages()]) {
    const files = readdirSync(folder).filter(
      (file) => /^(licen[cs]e|copying|notice)/i.test(file) && statSync(join(folder, file)).isFile(),
    );
    const texts = files.map((file) => read(folder, file).trim());
    for (const text of texts.length > 0
      ? texts
      : ["These come without a text of their own; their licence is named above."]) {
      users.set(text, [...(users.get(text) ?? []), `${name} ${version} (${license ?? "see text"})`]);
    }
  }
  const sections = [...users].map(([text, names]) => `${names.join("\n")}\n\n${text}`);
  return [read(root, "LICENSE"), read(root, "THIRD-PARTY.md"), ...sections].join(`\n\n${"=".repeat(80)}\n\n`);
}

// Gets the networks' weights, checks them and shrinks them. They are never committed.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readTensors, writeTensors } from "./safetensors.mjs";
import { shrinkDeepNetwork, shrinkSmallNetwork } from "./shrinking.mjs";

/** `file` is the name of the download, in the cache and in LOOKALIKE_WEIGHTS. */
const MODELS = {
  network: {
    repository: "timm/mobilenetv3_small_100.lamb_in1k",
    file: "model.safetensors",
    sha256: "46d2c063b18125884c48937afa4c49e18128869e52e8db96df48bf0a4d7ff697",
    shrink: shrinkSmallNetwork,
  },
  deep: {
    repository: "facebook/dinov2-small",
    file: "dinov2-small.safetensors",
    sha256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    shrink: shrinkDeepNetwork,
  },
};
const TIMEOUT_SECONDS = 900;

const folder = fileURLToPath(new URL("../.tools/weights/", import.meta.url));

/**
 * Makes sure that the shrunk weights are there.
 * @returns {Promise<string[]>} their paths
 */
export async function ensureWeights() {
  await mkdir(folder, { recursive: true });
  const ensure = async ([name, model]) => {
    const path = join(folder, `${name}.safetensors`);
    await writeWhole(path, writeTensors(model.shrink(await publishedTensors(name))));
    return path;
  };
  return Promise.all(Object.entries(MODELS).map(ensure));
}

/** The tensors of `network` or `deep`, in full precision. */
export async function publishedTensors(name) {
  const model = MODELS[name];
  const path = join(folder, model.file);
  let bytes = existsSync(path) ? await readFile(path) : undefined;
  if (!bytes || sha256(bytes) !== model.sha256) {
    bytes = await obtain(model);
    await writeWhole(path, bytes);
  }
  return readTensors(bytes);
}

async function obtain({ repository, file, sha256: expected }) {
  const address = `https://huggingface.co/${repository}/resolve/main/model.safetensors`;
  const named = process.env.LOOKALIKE_WEIGHTS;
  const source = named ? join(named, file) : address;
  const advice = `Save ${address} as ${file} in a folder, and name that folder in LOOKALIKE_WEIGHTS.`;
  const bytes = await (named ? readFile(source) : download(address)).catch((cause) => {
    throw new Error(`Could not get a network's weights from ${source} (${cause.message}). ${advice}`, { cause });
  });
  if (sha256(bytes) !== expected) throw new Error(`${source} does not have the SHA-256 ${expected}. ${advice}`);
  return bytes;
}

async function download(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

function sha256(bytes) {
  return createHash("sha256").update(bytes).digest("hex");
}

/** Neither an interrupted run nor one alongside ever sees half a file. */
async function writeWhole(path, bytes) {
  const partial = `${path}.${process.pid}`;
  await writeFile(partial, bytes);
  await rename(partial, path);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  try {
    console.log((await ensureWeights()).join("\n"));
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}

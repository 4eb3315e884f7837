// Gets the network's weights, checks them and shrinks them. They are never committed.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ADDRESS = "https://huggingface.co/timm/mobilenetv3_small_100.lamb_in1k/resolve/main/model.safetensors";
const SHA256 = "46d2c063b18125884c48937afa4c49e18128869e52e8db96df48bf0a4d7ff697";
const TIMEOUT_SECONDS = 120;
/** Smaller tensors stay in f32: they add little to the size, and batch norm's variances need the range. */
const HALVE_ABOVE_VALUES = 10_000;

const folder = fileURLToPath(new URL("../.tools/weights/", import.meta.url));
const cachedPath = join(folder, "model.safetensors");
const shrunkPath = join(folder, "network.safetensors");

/**
 * Makes sure that the shrunk weights are there.
 * @returns {Promise<string>} their path
 */
export async function ensureWeights() {
  await mkdir(folder, { recursive: true });
  let model = existsSync(cachedPath) ? await readFile(cachedPath) : undefined;
  if (!model || sha256(model) !== SHA256) {
    model = await obtain();
    await writeWhole(cachedPath, model);
  }
  await writeWhole(shrunkPath, shrink(model));
  return shrunkPath;
}

async function obtain() {
  const named = process.env.LOOKALIKE_WEIGHTS;
  const source = named ? join(named, "model.safetensors") : ADDRESS;
  const advice = `Download ${ADDRESS} into a folder, and name that folder in LOOKALIKE_WEIGHTS.`;
  const model = await (named ? readFile(source) : download()).catch((cause) => {
    throw new Error(`Could not get the network's weights from ${source} (${cause.message}). ${advice}`, { cause });
  });
  if (sha256(model) !== SHA256) throw new Error(`${source} does not have the SHA-256 ${SHA256}. ${advice}`);
  return model;
}

async function download() {
  const response = await fetch(ADDRESS, { signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000) });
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

/** A safetensors file is the header's length in 8 bytes, a JSON header, and the tensors' bytes. */
function shrink(model) {
  const dataStart = 8 + Number(model.readBigUInt64LE(0));
  const header = {};
  const tensors = [];
  let offset = 0;
  for (const [name, { dtype, shape, data_offsets }] of Object.entries(JSON.parse(model.subarray(8, dataStart)))) {
    if (dtype !== "F32" || name.startsWith("classifier.")) continue;
    const singles = model.subarray(dataStart + data_offsets[0], dataStart + data_offsets[1]);
    const halve = singles.length / 4 > HALVE_ABOVE_VALUES;
    const bytes = halve ? halved(singles) : singles;
    header[name] = { dtype: halve ? "F16" : "F32", shape, data_offsets: [offset, offset + bytes.length] };
    tensors.push(bytes);
    offset += bytes.length;
  }
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(json.length));
  return Buffer.concat([length, json, ...tensors]);
}

/** Node has Float16Array only from version 24. No weight is near the largest f16. */
function halved(singles) {
  const halves = Buffer.alloc(singles.length / 2);
  for (let index = 0; index < singles.length / 4; index++) {
    const value = singles.readFloatLE(index * 4);
    const exponent = Math.max(((singles.readUInt32LE(index * 4) >>> 23) & 0xff) - 127, -14);
    // The significand's leading 1, and any carry from rounding, add themselves to the exponent field.
    const magnitude = ((exponent + 14) << 10) + Math.round(Math.abs(value) * (1 << (10 - exponent)));
    halves.writeUInt16LE((value < 0 ? 0x8000 : 0) | magnitude, index * 2);
  }
  return halves;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  try {
    console.log(await ensureWeights());
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}

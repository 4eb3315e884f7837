// The encryption of sealed collections, on WebCrypto. docs/storage.md describes the format.
import type { Cipher, Data, LazyBytes } from "../generated/lookalike.js";
import { bytesOf, join, unreadable } from "../workers/data.ts";
import { type Bytes, namedError } from "../workers/protocol.ts";

const DERIVATION_ROUNDS = 600_000;
const SALT_BYTES = 16;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** Each block is encrypted by itself, so that one thumbnail can be read without the rest of its pack. */
const BLOCK_BYTES = 128 << 10;
const STORED_BLOCK_BYTES = NONCE_BYTES + BLOCK_BYTES + TAG_BYTES;

const { subtle } = crypto;
const utf8 = (text: string) => new TextEncoder().encode(text);
const randomBytes = (count: number) => crypto.getRandomValues(new Uint8Array(count));
const joined = (pieces: Data[]) => join(pieces, "bytes") as Promise<Bytes>;
const toHex = (buffer: ArrayBuffer) =>
  Array.from(new Uint8Array(buffer), (b) => b.toString(16).padStart(2, "0")).join("");
const fromHex = (hex: string) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

/** The nonce, and then the encrypted bytes with their tag. They decrypt only for the same `place`. */
async function encrypt(key: CryptoKey, place: string, plain: Bytes): Promise<Bytes[]> {
  const iv = randomBytes(NONCE_BYTES);
  return [iv, new Uint8Array(await subtle.encrypt({ name: "AES-GCM", iv, additionalData: utf8(place) }, key, plain))];
}

async function decrypt(key: CryptoKey, place: string, stored: Bytes): Promise<Bytes> {
  const algorithm = { name: "AES-GCM", iv: stored.subarray(0, NONCE_BYTES), additionalData: utf8(place) };
  return new Uint8Array(await subtle.decrypt(algorithm, key, stored.subarray(NONCE_BYTES)));
}

/** The blocks that hold the bytes from `start` up to `end`. */
function blocksOf(start: number, end: number): number[] {
  const first = Math.floor(start / BLOCK_BYTES);
  return Array.from({ length: Math.ceil(end / BLOCK_BYTES) - first }, (_, step) => first + step);
}

function sealedBytes(key: CryptoKey, row: string, stored: Blob | Bytes, start: number, end: number): LazyBytes {
  return {
    size: end - start,
    slice: (from, to) => sealedBytes(key, row, stored, start + from, Math.min(end, start + to)),
    async decrypted() {
      const blocks = blocksOf(start, end);
      const [first = 0] = blocks;
      const span = [first * STORED_BLOCK_BYTES, (first + blocks.length) * STORED_BLOCK_BYTES] as const;
      const run = stored instanceof Blob ? await bytesOf(stored.slice(...span)) : stored.subarray(...span);
      const open = (block: number, step: number) =>
        decrypt(key, `${row} ${block}`, run.subarray(step * STORED_BLOCK_BYTES, (step + 1) * STORED_BLOCK_BYTES));
      const plain = await joined(await Promise.all(blocks.map(open)).catch(() => Promise.reject(unreadable())));
      return plain.subarray(start - first * BLOCK_BYTES, end - first * BLOCK_BYTES);
    },
  };
}

/** Rewrites the part of each key that matches `pattern`. */
function rewriter(pattern: RegExp, rewrite: (part: string) => Promise<string>) {
  const known = new Map<string, Promise<string>>();
  const one = async (key: string) => {
    const [part] = key.match(pattern) ?? [];
    if (!part) return key;
    if (!known.has(part)) known.set(part, rewrite(part));
    return key.replace(part, (await known.get(part)) as string);
  };
  return (keys: string[]) => Promise.all(keys.map(one));
}

async function cipherOf(secret: Bytes): Promise<Cipher> {
  const uses: KeyUsage[] = ["encrypt", "decrypt"];
  const forRows = await subtle.importKey("raw", secret.subarray(0, 32), "AES-GCM", false, uses);
  const forKeys = await subtle.importKey("raw", secret.subarray(32), "AES-CBC", false, uses);
  // A content hash in a row's key would tell whether a known picture is the base image. It is one block of AES.
  const oneBlock = { name: "AES-CBC", iv: new Uint8Array(16) };
  return {
    hide: rewriter(/[0-9a-f]{32}/, async (hash) => toHex(await subtle.encrypt(oneBlock, forKeys, fromHex(hash)))),
    reveal: rewriter(/[0-9a-f]{64}/, async (hidden) => toHex(await subtle.decrypt(oneBlock, forKeys, fromHex(hidden)))),
    async encrypt(row, pieces) {
      const plain = pieces.length === 1 ? await bytesOf(pieces[0] as Data) : await joined(pieces);
      const seal = (block: number) =>
        encrypt(forRows, `${row} ${block}`, plain.subarray(block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES));
      return (await Promise.all(blocksOf(0, plain.length).map(seal))).flat();
    },
    decrypt(row, stored) {
      const length = stored instanceof Blob ? stored.size : stored.length;
      const overhead = Math.ceil(length / STORED_BLOCK_BYTES) * (NONCE_BYTES + TAG_BYTES);
      return sealedBytes(forRows, row, stored, 0, length - overhead);
    },
  };
}

async function wrappingKey(passphrase: string, salt: Bytes): Promise<CryptoKey> {
  // Keyboards differ in how they spell an accented letter.
  const material = await subtle.importKey("raw", utf8(passphrase.normalize("NFKC")), "PBKDF2", false, ["deriveKey"]);
  const derivation = { name: "PBKDF2", hash: "SHA-256", salt, iterations: DERIVATION_ROUNDS };
  return subtle.deriveKey(derivation, material, { name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]);
}

export async function newSeal(passphrase: string): Promise<{ cipher: Cipher; wrapped: Bytes }> {
  const [secret, salt] = [randomBytes(64), randomBytes(SALT_BYTES)];
  const wrapped = await joined([salt, ...(await encrypt(await wrappingKey(passphrase, salt), "seal", secret))]);
  return { cipher: await cipherOf(secret), wrapped };
}

export async function unwrapKey(wrapped: Bytes, passphrase: string): Promise<Cipher> {
  const key = await wrappingKey(passphrase, wrapped.subarray(0, SALT_BYTES));
  const wrong = () => Promise.reject(namedError("WrongPassphrase", "Wrong passphrase"));
  return cipherOf(await decrypt(key, "seal", wrapped.subarray(SALT_BYTES)).catch(wrong));
}

// Where the page puts relaxed SIMD's dot products into the core, in a browser that has them.
// src/matrix/bytes/relaxed.rs says why.

const [SWIZZLE, POPCOUNT, TRUNCATE, NOP] = [[0xfd, 0x0e], [0xfd, 0x62], [0xfd, 0xf8, 0x01], 0x01];

const PLACEHOLDERS = [
  // i32x4.relaxed_dot_i8x16_i7x16_add_s
  { placeholder: [...SWIZZLE, ...POPCOUNT, ...SWIZZLE], instruction: [0xfd, 0x93, 0x02] },
  // i16x8.relaxed_dot_i8x16_i7x16_s
  { placeholder: [...SWIZZLE, ...POPCOUNT, ...TRUNCATE], instruction: [0xfd, 0x92, 0x02] },
];

/** Each as `{ offset, bytes }`. */
export function relaxedPatches(wasm) {
  const patches = [];
  for (const { placeholder, instruction } of PLACEHOLDERS) {
    const [pattern, bytes] = [Buffer.from(placeholder), placeholder.map((_, place) => instruction[place] ?? NOP)];
    for (let offset = wasm.indexOf(pattern); offset >= 0; offset = wasm.indexOf(pattern, offset + 1)) {
      patches.push({ offset, bytes });
    }
  }
  return patches;
}

// From each network's published tensors to those that the page carries.

/** Smaller tensors stay in f32: they add little to the size, and batch norm's variances need the range. */
const HALVE_ABOVE_VALUES = 10_000;
/** As in src/methods/deep. */
const GRID = 12;
/** As in src/matrix/bytes. A strand's length leaves room for the rounding. */
const [WEIGHT_OFFSET, RUN, STRAND_LENGTH] = [64, 64, 125];

/** Node has Float16Array only from version 24. No weight is near the largest f16. */
function halvedIfLarge(tensor) {
  if (tensor.values.length <= HALVE_ABOVE_VALUES) return tensor;
  const bits = new Uint32Array(tensor.values.buffer);
  const half = (value, index) => {
    const exponent = Math.max(((bits[index] >>> 23) & 0xff) - 127, -14);
    // The significand's leading 1, and any carry from rounding, add themselves to the exponent field.
    const magnitude = ((exponent + 14) << 10) + Math.round(Math.abs(value) * (1 << (10 - exponent)));
    return (value < 0 ? 0x8000 : 0) | magnitude;
  };
  return { ...tensor, values: Uint16Array.from(tensor.values, half) };
}

/** A layer's weights from 1 to 127, and for each row what a unit is worth. */
function inSevenBits({ name, shape, values }) {
  const [rows, width] = shape;
  const [weights, scales] = [new Uint8Array(values.length), new Float32Array(rows)];
  for (let row = 0; row < rows; row++) {
    const [start, end] = [row * width, (row + 1) * width];
    const strands = new Float64Array((2 * width) / RUN);
    let largest = 1e-12;
    for (let at = 0; at < width; at++) {
      largest = Math.max(largest, Math.abs(values[start + at]));
      strands[2 * Math.floor(at / RUN) + ((at >> 1) & 1)] += values[start + at] * values[start + at];
    }
    scales[row] = Math.max(largest / (WEIGHT_OFFSET - 1), Math.sqrt(Math.max(...strands)) / STRAND_LENGTH);
    for (let at = start; at < end; at++) weights[at] = Math.round(values[at] / scales[row]) + WEIGHT_OFFSET;
  }
  return [
    { name, shape, values: weights },
    { name: name.replace(/weight$/, "scale"), shape: [rows], values: scales },
  ];
}

/** The four source cells of a target cell and their weights, as PyTorch's bicubic resizing has them. */
function cubicTaps(target, sources) {
  const [a, place] = [-0.75, ((target + 0.5) * sources) / GRID - 0.5];
  return [-1, 0, 1, 2].map((step) => {
    const source = Math.floor(place) + step;
    const d = Math.abs(place - source);
    const weight = d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : (((d - 5) * d + 8) * d - 4) * a;
    return [Math.min(Math.max(source, 0), sources - 1), weight];
  });
}

/** The table of positions for our grid. Its first row belongs to the class token. */
export function resizedPositions({ name, shape: [, count, width], values }) {
  const side = Math.sqrt(count - 1);
  const resized = new Float32Array((1 + GRID * GRID) * width);
  resized.set(values.subarray(0, width));
  for (let cell = 0; cell < GRID * GRID; cell++) {
    for (const [y, down] of cubicTaps(Math.floor(cell / GRID), side)) {
      for (const [x, across] of cubicTaps(cell % GRID, side)) {
        const [from, to] = [(1 + y * side + x) * width, (1 + cell) * width];
        for (let at = 0; at < width; at++) resized[to + at] += down * across * values[from + at];
      }
    }
  }
  return { name, shape: [1 + GRID * GRID, width], values: resized };
}

export const shrinkSmallNetwork = (tensors) =>
  tensors.filter(({ name }) => !name.startsWith("classifier.")).map(halvedIfLarge);

export const shrinkDeepNetwork = (tensors) =>
  tensors.flatMap((tensor) => {
    if (tensor.name.startsWith("encoder.") && tensor.shape.length === 2) return inSevenBits(tensor);
    return halvedIfLarge(tensor.name.endsWith("position_embeddings") ? resizedPositions(tensor) : tensor);
  });

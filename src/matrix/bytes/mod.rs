//! The product of rows of 8-bit values and columns of 7-bit weights.
//!
//! Relaxed SIMD multiplies sixteen such pairs in one instruction, which is exact as long as the weights lie from 0 to
//! 127. So they are stored with an offset, which is taken out of the sums again. Without that instruction both sides
//! are widened to 16 bits. Either way the sums are the same integers.
//!
//! Some processors are only fast if they add in 16 bits. So each *run* of 64 dimensions has two *strands*, the first
//! and the second pair of every four. A row's strand is at most 255 long and a column's 128, so by the Cauchy-Schwarz
//! inequality their dot product fits 16 bits. That hardly ever calls for a coarser scale than the largest value does.

#[cfg(target_arch = "wasm32")]
pub mod relaxed;

use bytemuck::{cast, cast_slice};
use wide::{f32x4, f32x8, i8x16, i16x8, i32x4, i32x8};

use super::tiles::{Columns, Kernel, Wide};
use super::{LANES, round};
use crate::signed_bytes::widen;

/// What is added to each weight.
const OFFSET: i32 = 64;
/// Dimensions in a run. A row's length is a multiple of this.
const RUN: usize = 64;
/// The length of a row's longest strand, with room left for the rounding.
const STRAND_LENGTH: f32 = 252.0;

/// Vectors of one length, each rounded to signed bytes on a scale of its own: the left side of a product.
#[derive(Default)]
pub struct ByteMatrix {
    values: Vec<i32x4>,
    /// For each run, what the offset adds to the sum of each strand.
    excesses: Vec<[i32; 2]>,
    /// For each row, what a unit is worth, and what the offset adds to its whole sums.
    rows: Vec<(f32, i32)>,
}

/// Columns of weights: the right side of a product.
pub struct ByteColumns {
    /// Panel after panel of [`LANES`] columns: for each four dimensions, each column's four weights.
    words: Vec<[i32; LANES]>,
    /// Entries of `words` in a panel.
    depth: usize,
    scales: Vec<f32x8>,
    biases: Vec<f32x8>,
}

impl ByteColumns {
    /// Takes one column of `weights` after another. A weight `w` stands for `w - 64` times its column's scale.
    /// The strands must be as short as `scripts/shrinking.mjs` makes them.
    pub fn new(weights: &[u8], scales: &[f32], biases: &[f32]) -> Self {
        let (columns, depth) = (weights.as_chunks::<4>().0, weights.len() / scales.len() / 4);
        let mut words = Vec::with_capacity(columns.len() / LANES);
        for panel in columns.chunks_exact(LANES * depth) {
            let word = |lane: usize, step: usize| i32::from_le_bytes(panel[lane * depth + step]);
            words.extend((0..depth).map(|step| std::array::from_fn(|lane| word(lane, step))));
        }
        let [scales, biases] = [scales, biases].map(bytemuck::pod_collect_to_vec);
        Self { words, depth, scales, biases }
    }

    fn panels(&self) -> impl Iterator<Item = (usize, &Columns)> {
        self.words.chunks_exact(self.depth).enumerate()
    }
}

impl ByteMatrix {
    /// Rounds `vectors`, which have `dimensions` values each.
    pub fn refill(&mut self, vectors: &[f32x8], dimensions: usize) {
        self.truncate(0);
        for vector in vectors.chunks_exact(dimensions / LANES) {
            let runs = vector.as_chunks::<{ RUN / LANES }>().0;
            let scale = scale_of(runs);
            let (factor, mut excess) = (f32x8::splat(1.0 / scale), 0);
            for run in runs {
                let (mut bytes, mut sums) = ([i32x4::ZERO; RUN / 16], i16x8::ZERO);
                for (bytes, &[low, high]) in bytes.iter_mut().zip(run.as_chunks().0) {
                    let [low, high] = [round(low * factor), round(high * factor)];
                    sums += low + high;
                    *bytes = cast(i8x16::from_i16x16_saturate(cast([low, high])));
                }
                let [p, q, r, s] = sums.dot(i16x8::splat(OFFSET as i16)).to_array();
                self.values.extend_from_slice(&bytes);
                self.excesses.push([p + r, q + s]);
                excess += p + q + r + s;
            }
            self.rows.push((scale, excess));
        }
    }

    /// Drops all but the first `count` rows.
    pub fn truncate(&mut self, count: usize) {
        let runs = self.excesses.len() / self.rows.len().max(1) * count;
        self.values.truncate(runs * RUN / 16);
        self.excesses.truncate(runs);
        self.rows.truncate(count);
    }

    /// Fills `product` with each row's dot products with the columns, plus their biases.
    pub fn times(&self, columns: &ByteColumns, product: &mut Vec<f32x8>) {
        product.resize(self.rows.len() * columns.scales.len(), f32x8::ZERO);
        #[cfg(target_arch = "wasm32")]
        if let Some(multiply) = *relaxed::MULTIPLY {
            return multiply(self, columns, product);
        }
        self.multiply_widened(columns, product);
    }

    fn multiply_widened(&self, columns: &ByteColumns, product: &mut [f32x8]) {
        let rows = widened(&self.values, columns.depth / 4);
        for (index, panel) in columns.panels() {
            let panel = widened(&bytemuck::pod_collect_to_vec(panel), panel.len() * LANES / 4);
            Wide.multiply(cast_slice(&rows), cast_slice(&panel), self.writer(columns, index, true, product));
        }
    }

    /// Takes each row's sums with the panel at `index`, which may still have the offset's excess in them.
    #[inline(always)]
    fn writer(
        &self,
        columns: &ByteColumns,
        index: usize,
        has_excess: bool,
        product: &mut [f32x8],
    ) -> impl FnMut(usize, i32x8) {
        let (width, scales, biases) = (columns.scales.len(), columns.scales[index], columns.biases[index]);
        #[inline(always)]
        move |row, sums| {
            let (scale, excess) = self.rows[row];
            let sums = if has_excess { sums - i32x8::splat(excess) } else { sums };
            product[row * width + index] = f32x8::from_i32x8(sums) * (scales * scale) + biases;
        }
    }
}

/// The finest scale at which no value of a row passes 127, and no strand its length.
#[inline(always)]
fn scale_of(runs: &[[f32x8; RUN / LANES]]) -> f32 {
    let (mut largest, mut longest) = (f32x8::splat(1e-18), 0.0_f32);
    for run in runs {
        let mut squares = f32x8::ZERO;
        for &part in run {
            (largest, squares) = (largest.fast_max(part.abs()), squares + part * part);
        }
        let [low, high]: [f32x4; 2] = cast(squares);
        let [p, q, r, s] = (low + high).to_array();
        longest = if p + q > longest { p + q } else { longest };
        longest = if r + s > longest { r + s } else { longest };
    }
    (largest.to_array().into_iter().fold(0.0, f32::max) / 127.0).max(longest.sqrt() / STRAND_LENGTH)
}

/// Each stretch of `length` vectors in 16 bits: first its even bytes, then its odd ones. Rows and columns are shuffled
/// alike, so their products are not changed.
fn widened(bytes: &[i32x4], length: usize) -> Vec<i16x8> {
    let mut wide = vec![i16x8::ZERO; 2 * bytes.len()];
    for (stretch, target) in bytes.chunks_exact(length).zip(wide.chunks_exact_mut(2 * length)) {
        let (evens, odds) = target.split_at_mut(length);
        for ((&chunk, even), odd) in stretch.iter().zip(evens).zip(odds) {
            [*even, *odd] = widen(&cast(chunk));
        }
    }
    wide
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::seeded;

    #[test]
    fn products_of_whole_numbers_are_exact() {
        let mut random = seeded(2);
        for (count, width, dimensions) in [(1, 8, 64), (7, 24, 192), (5, 8, 1536)] {
            let weights: Vec<u8> = (0..width * dimensions).map(|_| random.random_range(1..=127)).collect();
            let value = |at: usize| if at.is_multiple_of(dimensions) { -127 } else { random.random_range(-35..=35) };
            let values: Vec<i32> = (0..count * dimensions).map(value).collect();
            let (mut matrix, mut product) = (ByteMatrix::default(), Vec::new());
            let floats: Vec<f32> = values.iter().map(|value| *value as f32).collect();
            matrix.refill(&bytemuck::pod_collect_to_vec(&floats), dimensions);
            matrix.times(&ByteColumns::new(&weights, &vec![2.0; width], &vec![1.0; width]), &mut product);
            let dot = |row: &[i32], column: &[u8]| {
                row.iter().zip(column).map(|(value, weight)| value * (i32::from(*weight) - OFFSET)).sum::<i32>()
            };
            let rows = values.chunks(dimensions);
            let expected =
                rows.flat_map(|row| weights.chunks(dimensions).map(|column| (2 * dot(row, column) + 1) as f32));
            assert_eq!(cast_slice::<_, f32>(&product), expected.collect::<Vec<_>>());
        }
    }

    #[test]
    fn no_strand_of_a_row_is_longer_than_255() {
        let (mut random, mut matrix) = (seeded(3), ByteMatrix::default());
        let mut values: Vec<f32> = (0..40 * 384).map(|_| random.random_range(-1.0..1.0)).collect();
        values[..384].fill(3.0);
        matrix.refill(&bytemuck::pod_collect_to_vec(&values), 384);
        for run in cast_slice::<_, [[i8; 2]; RUN / 2]>(&matrix.values) {
            for strand in 0..2 {
                let squares = run.iter().skip(strand).step_by(2).flatten().map(|value| i32::from(*value).pow(2));
                assert!(squares.sum::<i32>() <= 255 * 255);
            }
        }
    }
}

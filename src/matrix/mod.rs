//! The one matrix product, behind the networks, the principal components and the neighbour search.
//!
//! It multiplies 16-bit integers, of which SIMD takes twice as many at once as floats, and whose sums are the same in
//! any order. Each vector is first scaled to a length just under 2^15. By the Cauchy-Schwarz inequality no dot product
//! can then overflow, and a value keeps about ten bits even in a vector of a thousand.
//! The deep network's weights take half that room, in [`bytes`].

pub mod bytes;
mod tiles;

use bytemuck::{cast, cast_slice};
use wide::{f32x4, f32x8, i16x8, i32x8};

use self::tiles::{Kernel, Wide};

/// Columns in a [`Panel`], and the multiple to which vectors are padded with zeros.
pub const LANES: usize = 8;

/// The length of a rounded vector, with room left for the rounding.
const LENGTH: f32 = 32_000.0;

/// Vectors of one length, rounded to 16 bits: the left side of a product.
#[derive(Clone, Default)]
pub struct Matrix {
    values: Vec<i16x8>,
    /// What a unit is worth in each row.
    scales: Vec<f32>,
    /// Entries of `values` in a row.
    stride: usize,
}

impl Matrix {
    /// Rounds `vectors`, which have `dimensions` values each.
    pub fn new(vectors: &[f32], dimensions: usize) -> Self {
        let mut rows = Self::default();
        rows.refill(vectors, dimensions);
        rows
    }

    /// As [`Self::new`], reusing the memory.
    pub fn refill(&mut self, vectors: &[f32], dimensions: usize) {
        if !dimensions.is_multiple_of(LANES) {
            let padded = dimensions.next_multiple_of(LANES);
            let mut copy = vec![0.0; vectors.len() / dimensions * padded];
            for (target, vector) in copy.chunks_exact_mut(padded).zip(vectors.chunks_exact(dimensions)) {
                target[..dimensions].copy_from_slice(vector);
            }
            return self.refill(&copy, padded);
        }
        self.stride = dimensions / LANES;
        let vectors = vectors.as_chunks::<LANES>().0.chunks_exact(self.stride);
        self.values.resize(vectors.len() * self.stride, i16x8::ZERO);
        // In a pass of its own, so that one row's square root need not wait for the row before to be rounded.
        self.scales.clear();
        self.scales.extend(vectors.clone().map(|vector| {
            let squares = vector.iter().fold(f32x8::ZERO, |sum, &part| sum + f32x8::from(part) * f32x8::from(part));
            (total(squares).sqrt() + 1e-18) * (1.0 / LENGTH)
        }));
        for ((row, vector), scale) in self.values.chunks_exact_mut(self.stride).zip(vectors).zip(&self.scales) {
            let factor = f32x8::splat(1.0 / scale);
            row.iter_mut().zip(vector).for_each(|(target, &part)| *target = round(f32x8::from(part) * factor));
        }
    }

    /// Room for `count` rows that the caller writes as integers worth `scale`, no row longer than 32,000.
    pub fn overwrite(&mut self, count: usize, dimensions: usize, scale: f32) -> &mut [i16] {
        self.stride = dimensions.div_ceil(LANES);
        self.values.resize(count * self.stride, i16x8::ZERO);
        self.scales.clear();
        self.scales.resize(count, scale);
        bytemuck::cast_slice_mut(&mut self.values)
    }

    /// The most that rounding changes a dot product of so many `dimensions`, as a share of the product of the lengths.
    pub fn error(dimensions: usize) -> f32 {
        // Each side moves by at most half a unit in every dimension.
        1.01 * (dimensions as f32).sqrt() / LENGTH
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.scales.len()
    }

    /// A copy of the `chosen` rows.
    pub fn pick(&self, chosen: &[u32]) -> Self {
        let mut values = Vec::with_capacity(chosen.len() * self.stride);
        chosen.iter().for_each(|&row| values.extend_from_slice(self.row(row as usize)));
        Self { values, scales: chosen.iter().map(|&row| self.scales[row as usize]).collect(), stride: self.stride }
    }

    /// These vectors as the right side of a product. The last panel is filled up with zeros.
    pub fn panels(&self) -> Vec<Panel> {
        let panel = |first: usize| {
            let (mut pairs, mut scales) = (vec![[0; LANES]; self.stride * LANES / 2], [0.0; LANES]);
            for (lane, row) in (first..self.len()).take(LANES).enumerate() {
                pairs.iter_mut().zip(self.pairs(row)).for_each(|(lanes, &pair)| lanes[lane] = pair);
                scales[lane] = self.scales[row];
            }
            Panel { pairs, scales: scales.into() }
        };
        (0..self.len()).step_by(LANES).map(panel).collect()
    }

    /// The dot product of each row with each column: a line of `LANES * panels.len()` values for each row.
    pub fn times(&self, panels: &[Panel]) -> Vec<f32> {
        let mut product = vec![[0.0; LANES]; self.len() * panels.len()];
        for (index, panel) in panels.iter().enumerate() {
            panel.multiply(self, |row, dots| product[row * panels.len() + index] = dots.to_array());
        }
        product.into_flattened()
    }

    fn row(&self, row: usize) -> &[i16x8] {
        &self.values[row * self.stride..][..self.stride]
    }

    fn pairs(&self, row: usize) -> &[i32] {
        cast_slice(self.row(row))
    }
}

/// [`LANES`] columns, interleaved so that a row meets all of them at once.
#[derive(Clone)]
pub struct Panel {
    /// For each two dimensions, each column's two values.
    pairs: Vec<[i32; LANES]>,
    scales: f32x8,
}

impl Panel {
    /// Gives `take` the number of each row, in order, and its dot products with these columns.
    #[inline(always)]
    pub fn multiply(&self, rows: &Matrix, mut take: impl FnMut(usize, f32x8)) {
        Wide.multiply(
            cast_slice(&rows.values),
            &self.pairs,
            #[inline(always)]
            |row, sums| take(row, f32x8::from_i32x8(sums) * (self.scales * rows.scales[row])),
        );
    }

    /// The same for the `chosen` rows, which `take` gets by their places among these.
    #[inline(always)]
    pub fn multiply_chosen(&self, rows: &Matrix, chosen: &[u32], mut take: impl FnMut(usize, f32x8)) {
        let row_at = |place: usize| chosen[place] as usize;
        Wide.multiply_some(
            cast_slice(&rows.values),
            chosen.len(),
            row_at,
            &self.pairs,
            #[inline(always)]
            |place, sums| take(place, f32x8::from_i32x8(sums) * (self.scales * rows.scales[row_at(place)])),
        );
    }
}

/// The nearest integers. Adding 1.5 * 2^23 leaves them in the low bits, far sooner than wasm's own conversion does.
#[inline(always)]
pub fn round(values: f32x8) -> i16x8 {
    let shift = f32x8::splat(12_582_912.0);
    i16x8::from_i32x8_saturate(cast::<_, i32x8>(values + shift) - cast::<_, i32x8>(shift))
}

/// The sum of the lanes, in an order that is the same on every platform.
#[inline(always)]
pub fn total(lanes: f32x8) -> f32 {
    let [low, high]: [f32x4; 2] = cast(lanes);
    let [p, q, r, s] = (low + high).to_array();
    (p + q) + (r + s)
}

/// The dot product of two vectors, in full precision.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_parts, a_tail), (b_parts, b_tail)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let sums = a_parts.iter().zip(b_parts).fold(f32x8::ZERO, |sum, (&x, &y)| sum + f32x8::from(x) * f32x8::from(y));
    a_tail.iter().zip(b_tail).fold(total(sums), |sum, (x, y)| sum + x * y)
}

/// Adds `weight` times `vector` to `sum`.
pub fn add_scaled(sum: &mut [f32], vector: &[f32], weight: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += weight * value);
}

/// Scales `vector` to `length`, unless it is zero.
pub fn set_length(vector: &mut [f32], length: f32) {
    let factor = length / dot(vector, vector).sqrt().max(1e-18);
    vector.iter_mut().for_each(|value| *value *= factor);
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::seeded;

    #[test]
    fn products_of_every_shape_are_near_the_exact_ones() {
        let mut random = seeded(1);
        for (count, columns, dimensions) in [(1, 1, 1), (4, 8, 8), (7, 9, 30), (13, 3, 1536)] {
            let mut draw = |count| (0..count * dimensions).map(|_| random.random_range(-9.0..9.0)).collect::<Vec<_>>();
            let (left, right) = (draw(count), draw(columns));
            let product = Matrix::new(&left, dimensions).times(&Matrix::new(&right, dimensions).panels());
            for (a, line) in left.chunks(dimensions).zip(product.chunks(columns.next_multiple_of(LANES))) {
                for (b, value) in right.chunks(dimensions).zip(line) {
                    assert!((value - dot(a, b)).abs() < 1e-4 * (dot(a, a) * dot(b, b)).sqrt());
                }
            }
        }
    }

    #[test]
    fn the_largest_sum_does_not_overflow_and_zero_stays_zero() {
        let rows = Matrix::new(&[[3.0; 1024], [0.0; 1024]].concat(), 1024);
        let product = rows.times(&rows.panels());
        assert!((product[0] - 9216.0).abs() < 1.0);
        assert_eq!(product[1..], [0.0; 15]);
    }
}

//! The product with relaxed SIMD's 8-bit dot products.
//!
//! A browser without those instructions refuses any module that holds them, and a compiler that may use them also uses
//! other relaxed ones, whose results differ between processors. So the module is built with placeholders, which the page
//! overwrites where it can: `scripts/relaxed.mjs` finds the places. A placeholder is three instructions that no real
//! code has in a row, and that the optimiser cannot see through.
#![allow(clippy::needless_range_loop, reason = "counted loops are always unrolled, which keeps the sums in registers")]

use std::arch::wasm32::{i8x16_popcnt, i8x16_swizzle, i32x4_extadd_pairwise_i16x8, i32x4_trunc_sat_f32x4};
use std::hint::black_box;
use std::sync::LazyLock;

use bytemuck::{cast, cast_slice};
use wide::{f32x8, i16x8, i32x4};

use super::{ByteColumns, ByteMatrix, LANES, RUN};
use crate::matrix::tiles::{Columns, Kernel, Sums};

type Multiply = fn(&ByteMatrix, &ByteColumns, &mut [f32x8]);

/// The faster of the two kernels here, if the placeholders were overwritten: that shows in a product that is right.
pub static MULTIPLY: LazyLock<Option<Multiply>> = LazyLock::new(|| {
    // A processor that has no dot product of fours makes it from that of pairs, which saturates on weights this large.
    let [sums, row, weights] = black_box([i32x4::ZERO, cast([127_u8; 16]), cast([255_u8; 16])]);
    let has_only_pairs = Fours::add(sums, row, weights) == i32x4::splat(2 * i32::from(i16::MAX));
    let multiply: Multiply = if has_only_pairs { multiply_by_pairs } else { multiply_by_fours };

    let (rows, dimensions) = black_box((7, 3 * RUN));
    let scattered = |count: usize| (0..count).map(|at| (at * at * 31 + at) as u8);
    let values: Vec<f32> = scattered(rows * dimensions).map(|value| f32::from(value as i8)).collect();
    let weights: Vec<u8> = scattered(LANES * dimensions).map(|value| 43 + value % 43).collect();
    let columns = ByteColumns::new(&weights, &[1.0; LANES], &[0.0; LANES]);
    let (mut matrix, mut products) = (ByteMatrix::default(), [vec![f32x8::ZERO; rows], vec![f32x8::ZERO; rows]]);
    matrix.refill(&bytemuck::pod_collect_to_vec(&values), dimensions);
    matrix.multiply_widened(&columns, &mut products[0]);
    multiply(&matrix, &columns, &mut products[1]);
    (products[0] == products[1]).then_some(multiply)
});

/// Adds four products at a time, in 32 bits.
struct Fours;

impl Kernel for Fours {
    /// The placeholder for `i32x4.relaxed_dot_i8x16_i7x16_add_s`.
    #[inline(always)]
    fn add(sums: i32x4, row: i32x4, weights: i32x4) -> i32x4 {
        i8x16_swizzle(row.into(), i8x16_popcnt(i8x16_swizzle(weights.into(), sums.into()))).into()
    }
}

/// Adds two products at a time, in 16 bits that may wrap until a strand ends.
struct Pairs {
    /// For each run of each row, what its two strands start from.
    starts: Vec<i32>,
}

impl Kernel for Pairs {
    #[inline(always)]
    fn add(sums: i32x4, row: i32x4, weights: i32x4) -> i32x4 {
        // The placeholder for `i16x8.relaxed_dot_i8x16_i7x16_s`.
        let products = i32x4_trunc_sat_f32x4(i8x16_popcnt(i8x16_swizzle(row.into(), weights.into())));
        cast(cast::<_, i16x8>(sums) + i16x8::from(products))
    }

    #[inline(always)]
    fn tile<const ROWS: usize>(&self, first: usize, mut lines: [&[i32]; ROWS], columns: &Columns) -> Sums<ROWS> {
        let runs = columns.as_chunks::<{ RUN / 4 }>().0;
        let starts = &self.starts[first * runs.len()..][..ROWS * runs.len()];
        let mut totals = [[i32x4::ZERO; 2]; ROWS];
        for (number, run) in runs.iter().enumerate() {
            let (mut sums, mut pieces) = ([[i32x4::ZERO; 2]; ROWS], lines);
            for row in 0..ROWS {
                sums[row] = [i32x4::splat(starts[row * runs.len() + number]); 2];
                (pieces[row], lines[row]) = lines[row].split_at(run.len());
            }
            let sums = Self::accumulate(sums, pieces, run);
            for row in 0..ROWS {
                totals[row][0] += i32x4::from(i32x4_extadd_pairwise_i16x8(sums[row][0].into()));
                totals[row][1] += i32x4::from(i32x4_extadd_pairwise_i16x8(sums[row][1].into()));
            }
        }
        totals
    }
}

// Neither is inlined, so that the code that was tried is the code that runs.

#[inline(never)]
fn multiply_by_fours(matrix: &ByteMatrix, columns: &ByteColumns, product: &mut [f32x8]) {
    for (index, panel) in columns.panels() {
        Fours.multiply(cast_slice(&matrix.values), panel, matrix.writer(columns, index, true, product));
    }
}

#[inline(never)]
fn multiply_by_pairs(matrix: &ByteMatrix, columns: &ByteColumns, product: &mut [f32x8]) {
    let start = |&[first, second]: &[i32; 2]| cast::<_, i32>([-first as i16, -second as i16]);
    let kernel = Pairs { starts: matrix.excesses.iter().map(start).collect() };
    for (index, panel) in columns.panels() {
        kernel.multiply(cast_slice(&matrix.values), panel, matrix.writer(columns, index, false, product));
    }
}

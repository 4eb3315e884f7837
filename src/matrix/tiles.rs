//! The innermost loops of every matrix product.
#![allow(clippy::needless_range_loop, reason = "counted loops are always unrolled, which keeps the sums in registers")]

use bytemuck::cast;
use wide::{i16x8, i32x4, i32x8};

use super::LANES;

/// Rows multiplied at once: their sums fill half of the sixteen vector registers.
const TILE: usize = 4;

/// Interleaved columns: for each word of a row, the word of each of [`LANES`] columns. A word holds several values.
pub type Columns = [[i32; LANES]];

/// For each row of a tile, its sums with the first four columns and with the last four.
pub type Sums<const ROWS: usize> = [[i32x4; 2]; ROWS];

/// One way to multiply words.
pub trait Kernel {
    /// Adds to `sums` the products of a row's word, which is in every lane, and the words of four columns.
    fn add(sums: i32x4, row: i32x4, columns: i32x4) -> i32x4;

    /// The dot products of `lines`, which are the rows from `_first` on.
    #[inline(always)]
    fn tile<const ROWS: usize>(&self, _first: usize, lines: [&[i32]; ROWS], columns: &Columns) -> Sums<ROWS> {
        Self::accumulate([[i32x4::ZERO; 2]; ROWS], lines, columns)
    }

    /// Adds all products of `lines` and `columns` to `sums`.
    #[inline(always)]
    fn accumulate<const ROWS: usize>(mut sums: Sums<ROWS>, lines: [&[i32]; ROWS], columns: &Columns) -> Sums<ROWS> {
        for step in 0..columns.len() {
            let halves: [i32x4; 2] = cast(columns[step]);
            for row in 0..ROWS {
                let word = i32x4::splat(lines[row][step]);
                sums[row] = [Self::add(sums[row][0], word, halves[0]), Self::add(sums[row][1], word, halves[1])];
            }
        }
        sums
    }

    /// Gives `take` the number of each of `rows`, in order, and its dot products with `columns`.
    #[inline(always)]
    fn multiply(&self, rows: &[i32], columns: &Columns, take: impl FnMut(usize, i32x8)) {
        self.multiply_some(rows, rows.len() / columns.len(), |row| row, columns, take);
    }

    /// The same for `count` of the rows, whose numbers `row_at` gives. `take` gets their places among these.
    #[inline(always)]
    fn multiply_some(
        &self,
        rows: &[i32],
        count: usize,
        row_at: impl Fn(usize) -> usize,
        columns: &Columns,
        mut take: impl FnMut(usize, i32x8),
    ) {
        let tiled = count / TILE * TILE;
        for first in (0..tiled).step_by(TILE) {
            let sums = self.tile::<TILE>(first, lines(rows, |row| row_at(first + row), columns.len()), columns);
            for row in 0..TILE {
                take(first + row, cast(sums[row]));
            }
        }
        for row in tiled..count {
            take(row, cast(self.tile::<1>(row, lines(rows, |_| row_at(row), columns.len()), columns)));
        }
    }
}

#[inline(always)]
fn lines<const ROWS: usize>(rows: &[i32], row_at: impl Fn(usize) -> usize, depth: usize) -> [&[i32]; ROWS] {
    let mut lines = [&rows[..depth]; ROWS];
    for row in 0..ROWS {
        lines[row] = &rows[row_at(row) * depth..][..depth];
    }
    lines
}

/// For words of two 16-bit values.
pub struct Wide;

impl Kernel for Wide {
    #[inline(always)]
    fn add(sums: i32x4, row: i32x4, columns: i32x4) -> i32x4 {
        sums + cast::<_, i16x8>(row).dot(cast(columns))
    }
}

//! Each vector's nearest others by cosine.
//!
//! A few thousand vectors are all compared with each other. More are divided into cells, and each vector is compared
//! only with the members of its own cell and of the cells whose centres are nearest, so its work stays the same.

use wide::f32x8;

use super::cells;
use super::links::{Shortlist, keep_best};
use crate::matrix::{LANES, Matrix, add_scaled, set_length};

/// Up to this many vectors, the answer is exact.
const EXACT_UP_TO: usize = 6000;
/// Cells that a vector looks into beside its own.
const PROBES: usize = 32;
/// Vectors compared at once, few enough to stay in the cache.
const BATCH: usize = 256;

/// For each of the unit `vectors`, its `count` nearest others with their cosines, best first, ties by number.
///
/// Cosines are right to about four decimals.
///
/// ```
/// let lists = lookalike::graph::neighbours::nearest(&[1.0, 0.0, 0.0, 1.0, 0.6, 0.8], 2, 1);
/// assert_eq!([lists[0][0].0, lists[1][0].0, lists[2][0].0], [2, 2, 1]);
/// ```
pub fn nearest(vectors: &[f32], dimensions: usize, count: usize) -> Vec<Vec<(u32, f32)>> {
    nearest_with_progress(vectors, dimensions, count, &mut |_| ())
}

/// As [`nearest`], telling `progress` what share is done.
pub(super) fn nearest_with_progress(
    vectors: &[f32],
    dimensions: usize,
    count: usize,
    progress: &mut dyn FnMut(f32),
) -> Vec<Vec<(u32, f32)>> {
    let rows = Matrix::new(vectors, dimensions);
    let everyone: Vec<u32> = (0..rows.len() as u32).collect();
    let mut lists = vec![Shortlist::new(count.min(rows.len())); rows.len()];
    let mut visit = |visitors: &[u32], cell: &[u32]| compare(&rows, visitors, cell, &mut lists);
    if rows.len() <= EXACT_UP_TO {
        for (index, batch) in everyone.chunks(BATCH).enumerate() {
            progress((index * BATCH) as f32 / rows.len() as f32);
            visit(&everyone, batch);
        }
    } else {
        let cells = cells::divide(vectors, dimensions);
        // Its own cell first: that fills a list with near vectors, which few later ones displace.
        cells.iter().for_each(|cell| visit(cell, cell));
        for (index, (cell, visitors)) in cells.iter().zip(visitors(vectors, dimensions, &rows, &cells)).enumerate() {
            progress(index as f32 / cells.len() as f32);
            visit(&visitors, cell);
        }
    }
    lists.into_iter().map(|list| list.entries).collect()
}

/// For each cell, the vectors of other cells that look into it.
fn visitors(vectors: &[f32], dimensions: usize, rows: &Matrix, cells: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let mut centres = vec![0.0; cells.len() * dimensions];
    for (centre, cell) in centres.chunks_exact_mut(dimensions).zip(cells) {
        cell.iter().for_each(|&member| add_scaled(centre, &vectors[member as usize * dimensions..], 1.0));
        set_length(centre, 1.0);
    }
    let centres = Matrix::new(&centres, dimensions).panels();
    let mut visitors = vec![Vec::new(); cells.len()];
    for (home, members) in cells.iter().enumerate() {
        let cosines = rows.pick(members).times(&centres);
        for (&member, cosines) in members.iter().zip(cosines.chunks_exact(centres.len() * LANES)) {
            let mut others: Vec<(u32, f32)> = (0..).zip(cosines[..cells.len()].iter().copied()).collect();
            others.swap_remove(home);
            keep_best(&mut others, PROBES);
            others.iter().for_each(|&(cell, _)| visitors[cell as usize].push(member));
        }
    }
    visitors
}

/// Offers each of `members` to the list of each of `visitors`.
fn compare(rows: &Matrix, visitors: &[u32], members: &[u32], lists: &mut [Shortlist]) {
    let panels = rows.pick(members).panels();
    for visitors in visitors.chunks(BATCH) {
        let batch = rows.pick(visitors);
        let mut floors: Vec<f32> = visitors.iter().map(|&visitor| lists[visitor as usize].floor).collect();
        for (panel, members) in panels.iter().zip(members.chunks(LANES)) {
            panel.multiply(
                &batch,
                #[inline(always)]
                |row, cosines| {
                    if cosines.simd_ge(f32x8::splat(floors[row])).any() {
                        floors[row] = offer(&mut lists[visitors[row] as usize], visitors[row], members, cosines);
                    }
                },
            );
        }
    }
}

/// Offers all `members` but the list's `owner`, and returns the list's new floor.
#[inline(never)]
fn offer(list: &mut Shortlist, owner: u32, members: &[u32], cosines: f32x8) -> f32 {
    for (&member, cosine) in members.iter().zip(cosines.to_array()) {
        if member != owner {
            list.offer(member, cosine);
        }
    }
    list.floor
}

//! Ranking by total PSNR between 32x32 reductions, with a lower bound that skips most records.

use super::decibels;
use crate::distance::{Distance, squared_bytes};
use crate::picture::Picture;
use crate::search::{Example, Pairwise};
use wide::{i16x8, i32x4};

const SIDE: usize = 32;
/// The length of a reduction.
pub const REDUCTION_BYTES: usize = SIDE * SIDE * 3;

const BLOCK_SIDE: usize = 4;
const BLOCKS_ACROSS: usize = SIDE / BLOCK_SIDE;
/// How much of a reduction is compared between two looks at the limit.
const BYTES_PER_CHECK: usize = 384;

type Reduction = [u8; REDUCTION_BYTES];
/// The sum of each channel over each 4x4 block.
type BlockSums = [i16x8; BLOCKS_ACROSS * BLOCKS_ACROSS * 3 / 8];

/// The picture stretched to 32x32.
pub fn reduction(picture: &Picture) -> Picture {
    picture.stretched(SIDE as u32, SIDE as u32)
}

fn block_sums(reduction: &Reduction) -> BlockSums {
    let mut sums = [[0i16; 3]; BLOCKS_ACROSS * BLOCKS_ACROSS];
    for (run, pixels) in reduction.as_chunks::<{ BLOCK_SIDE * 3 }>().0.iter().enumerate() {
        let block = &mut sums[run / SIDE * BLOCKS_ACROSS + run % BLOCKS_ACROSS];
        for (sample, level) in pixels.iter().enumerate() {
            block[sample % 3] += i16::from(*level);
        }
    }
    bytemuck::cast(sums)
}

/// At most the squared error: over a block, the sum of squares is at least the squared sum over the block's size.
#[inline]
fn lower_bound(a: &BlockSums, b: &BlockSums) -> u32 {
    let lanes = a.iter().zip(b).fold(i32x4::ZERO, |total, (x, y)| total + (*x - *y).dot(*x - *y));
    lanes.to_array().iter().map(|lane| *lane as u32).sum::<u32>() / (BLOCK_SIDE * BLOCK_SIDE) as u32
}

/// The reductions of a collection. The cost of a pair is its sum of squared errors.
#[derive(Default)]
pub struct Reductions {
    #[expect(clippy::vec_box, reason = "growing one large block would leave a hole as large in wasm memory")]
    reductions: Vec<Box<Reduction>>,
    sums: Vec<BlockSums>,
}

impl Pairwise for Reductions {
    type Probe = (Reduction, BlockSums);

    fn count(&self) -> usize {
        self.sums.len()
    }

    fn add(&mut self, row: &[u8]) {
        let (reduction, sums) = self.probe(&Example::Outside(row));
        self.reductions.push(Box::new(reduction));
        self.sums.push(sums);
    }

    fn probe(&self, example: &Example) -> Self::Probe {
        let reduction = match example {
            Example::Stored(slot) => *self.reductions[*slot as usize],
            Example::Outside(row) => bytemuck::pod_read_unaligned(row),
        };
        (reduction, block_sums(&reduction))
    }

    #[inline]
    fn cost(&self, (reduction, _): &Self::Probe, slot: usize, _: Distance) -> f32 {
        squared_bytes(reduction, &*self.reductions[slot]) as f32
    }

    #[inline]
    fn cost_within(&self, (reduction, sums): &Self::Probe, slot: usize, _: Distance, limit: f32) -> Option<f32> {
        if lower_bound(sums, &self.sums[slot]) as f32 > limit {
            return None;
        }
        let mut parts =
            reduction.chunks_exact(BYTES_PER_CHECK).zip(self.reductions[slot].chunks_exact(BYTES_PER_CHECK));
        let within = |total: &u32| *total as f32 <= limit;
        parts.try_fold(0, |total, (a, b)| Some(total + squared_bytes(a, b)).filter(within)).map(|total| total as f32)
    }

    fn score_of(cost: f32) -> f64 {
        decibels(f64::from(cost) / REDUCTION_BYTES as f64)
    }
}

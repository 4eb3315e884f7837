//! Ranking by total PSNR between 32x32 reductions, with lower bounds that skip most records.
//!
//! Over a block, the sum of squared errors is at least the block's size times the squared error of its mean. So a pair
//! is first compared on the means of 4x4 blocks. Band by band, that estimate then gives way to the one from 2x2 blocks
//! and at last to the pixels, and it only rises on the way.

use super::decibels;
use crate::distance::{Distance, squared_bytes};
use crate::picture::Picture;
use crate::search::{Example, Pairwise};
use std::array::from_fn;

const SIDE: usize = 32;
/// The length of a reduction.
pub const REDUCTION_BYTES: usize = SIDE * SIDE * 3;
const BANDS: usize = 4;

/// The means of a reduction's 4x4 blocks.
type Coarse = [u8; REDUCTION_BYTES / 16];

/// The means of its 2x2 blocks.
type Medium = [u8; REDUCTION_BYTES / 4];
type Reduction = [u8; REDUCTION_BYTES];

/// The picture stretched to 32x32.
pub fn reduction(picture: &Picture) -> Picture {
    picture.stretched(SIDE as u32, SIDE as u32)
}

/// Each channel's mean over each square of `BLOCK` pixels a side, rounded down.
fn block_means<const BLOCK: usize, const LENGTH: usize>(pixels: &Reduction) -> [u8; LENGTH] {
    let mut sums = [0u16; LENGTH];
    for (run, samples) in pixels.chunks_exact(BLOCK * 3).enumerate() {
        let across = SIDE / BLOCK;
        let block = &mut sums[(run / SIDE * across + run % across) * 3..][..3];
        for (sample, level) in samples.iter().enumerate() {
            block[sample % 3] += u16::from(*level);
        }
    }
    sums.map(|sum| (sum / (BLOCK * BLOCK) as u16) as u8)
}

/// What one band of one level says of the squared error over that band's pixels.
#[inline(always)]
fn band_error<const LENGTH: usize>(a: &[u8; LENGTH], b: &[u8; LENGTH], band: usize) -> u32 {
    let span = band * LENGTH / BANDS..(band + 1) * LENGTH / BANDS;
    squared_bytes(&a[span.clone()], &b[span]) * (REDUCTION_BYTES / LENGTH) as u32
}

/// The reductions of a collection. The cost of a pair is its sum of squared errors.
#[derive(Default)]
pub struct Reductions {
    coarse: Vec<Coarse>,
    medium: Vec<Medium>,
    #[expect(clippy::vec_box, reason = "growing one large block would leave a hole as large in wasm memory")]
    pixels: Vec<Box<Reduction>>,
}

impl Reductions {
    /// All reductions, one after another.
    pub fn bytes(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|pixels| **pixels).collect()
    }
}

impl Pairwise for Reductions {
    type Probe = (Coarse, Medium, Reduction);

    fn count(&self) -> usize {
        self.coarse.len()
    }

    fn add(&mut self, row: &[u8]) {
        let (coarse, medium, pixels) = self.probe(&Example::Outside(row));
        self.coarse.push(coarse);
        self.medium.push(medium);
        self.pixels.push(Box::new(pixels));
    }

    fn probe(&self, example: &Example) -> Self::Probe {
        let pixels = match *example {
            Example::Stored(slot) => *self.pixels[slot as usize],
            Example::Outside(row) => bytemuck::pod_read_unaligned(row),
        };
        (block_means::<4, _>(&pixels), block_means::<2, _>(&pixels), pixels)
    }

    #[inline]
    fn cost(&self, (.., pixels): &Self::Probe, slot: usize, _: Distance) -> f32 {
        squared_bytes(pixels, &*self.pixels[slot]) as f32
    }

    #[inline]
    fn cost_within(&self, (coarse, medium, pixels): &Self::Probe, slot: usize, _: Distance, limit: f32) -> Option<f32> {
        // Rounding moves a difference of means by under one level, and so an estimate's root by under this much.
        let rounding = (REDUCTION_BYTES as f32).sqrt();
        let ceiling = (limit.sqrt() + rounding).powi(2);
        let within = |errors: &[u32; BANDS]| (errors.iter().sum::<u32>() as f32 <= ceiling).then_some(());

        let mut errors = from_fn(|band| band_error(coarse, &self.coarse[slot], band));
        within(&errors)?;

        for band in 0..BANDS {
            errors[band] = band_error(medium, &self.medium[slot], band);
            within(&errors)?;
        }
        for band in 0..BANDS {
            errors[band] = band_error(pixels, &self.pixels[slot], band);
            within(&errors)?;
        }
        Some(errors.iter().sum::<u32>() as f32)
    }

    fn score_of(cost: f32) -> f64 {
        decibels(f64::from(cost) / REDUCTION_BYTES as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounded_means_never_rule_out_a_record_that_is_within_the_limit() {
        // Every block's mean lies just under 100 in the one, and at 100 in the other: rounding at its worst.
        let darker = Picture::from_fn(32, 32, |x, y| [100 - u8::from(x % 4 == 0 && y % 4 == 0); 3]);
        let mut records = Reductions::default();
        records.add(darker.rgb());
        let probe = records.probe(&Example::Outside(&[100; REDUCTION_BYTES]));
        assert_eq!(records.cost_within(&probe, 0, Distance::Euclidean, 192.0), Some(192.0));
        let bright = records.probe(&Example::Outside(&[110; REDUCTION_BYTES]));
        assert_eq!(records.cost_within(&bright, 0, Distance::Euclidean, 192.0), None);
    }
}

//! The first paper (Rejito et al.): PSNR against a base image, and a cluster table over it.
//!
//! A picture's *feature* is the smallest and largest of its three channels' PSNR against the base image, both
//! stretched to 512x512. K-means groups the features into the [`ClusterTable`]. The paper does not say how to
//! rank, so results are ordered by total PSNR between 32x32 *reductions*.

mod cluster_table;
mod reductions;

pub use cluster_table::{ClusterTable, Feature, fitted_points};
pub use reductions::{REDUCTION_BYTES, Reductions, reduction};

use crate::copies;
use crate::distance::byte_differences;
use crate::picture::Picture;
use serde::Serialize;
use tsify::Tsify;
use wide::u32x4;

/// The side at which pictures meet the base image.
pub const SIDE: u32 = 512;

/// PSNR between two pictures, in dB. Infinite where they do not differ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Psnr {
    /// Of the red channel.
    pub red: f64,
    /// Of the green channel.
    pub green: f64,
    /// Of the blue channel.
    pub blue: f64,
    /// Of the mean of the three MSEs.
    pub total: f64,
    /// The smallest of red, green and blue.
    pub min: f64,
    /// The largest of red, green and blue.
    pub max: f64,
}

impl Psnr {
    /// From the MSE of red, green and blue.
    pub fn from_mse(mse: [f64; 3]) -> Self {
        let [red, green, blue] = mse.map(decibels);
        let total = decibels(mse.iter().sum::<f64>() / 3.0);
        Self { red, green, blue, total, min: red.min(green).min(blue), max: red.max(green).max(blue) }
    }

    /// At the pictures' own size if they agree, else with both stretched to 512x512.
    pub fn between(a: &Picture, b: &Picture) -> Self {
        let agree = (a.width(), a.height()) == (b.width(), b.height());
        Self::from_mse(if agree { mse(a, b) } else { mse(&a.stretched(SIDE, SIDE), &b.stretched(SIDE, SIDE)) })
    }
}

/// 10 log10(255² / MSE).
pub fn decibels(mse: f64) -> f64 {
    10.0 * libm::log10(255.0 * 255.0 / mse)
}

/// The mean squared error of each channel of two pictures of one size.
pub fn mse(a: &Picture, b: &Picture) -> [f64; 3] {
    // 48 bytes hold 16 whole pixels, so each lane always meets the same channel. A block cannot overflow a lane.
    const RUN: usize = 48;
    const BLOCK: usize = RUN * 65_536;
    let mut totals = [0u64; 3];
    for (a, b) in a.rgb().chunks(BLOCK).zip(b.rgb().chunks(BLOCK)) {
        let ((a_runs, a_tail), (b_runs, b_tail)) = (a.as_chunks::<RUN>(), b.as_chunks::<RUN>());
        let mut lanes = [[u32x4::ZERO; 4]; 3];
        for (x, y) in a_runs.iter().zip(b_runs) {
            for ((sums, x), y) in lanes.iter_mut().zip(x.as_chunks().0).zip(y.as_chunks().0) {
                for (sums, differences) in sums.chunks_exact_mut(2).zip(byte_differences(x, y)) {
                    let pairs: u32x4 = bytemuck::cast(differences * differences);
                    sums[0] += pairs & u32x4::splat(0xffff);
                    sums[1] += pairs >> 16;
                }
            }
        }
        for (vector, sums) in lanes.as_flattened().iter().enumerate() {
            for (lane, sum) in sums.to_array().into_iter().enumerate() {
                let byte = vector / 4 * 16 + lane * 4 + [0, 2, 1, 3][vector % 4];
                totals[byte % 3] += u64::from(sum);
            }
        }
        for (index, (x, y)) in a_tail.iter().zip(b_tail).enumerate() {
            totals[index % 3] += u64::from(x.abs_diff(*y)).pow(2);
        }
    }
    totals.map(|total| total as f64 / a.pixels().len() as f64)
}

/// Under this PSNR-min a picture is no copy of the base image, however coarsely it was saved. Above it the number
/// proves nothing: two photos of a can, turned by 5 degrees between them, reach 44 dB.
const LEAST_COPY_DECIBELS: f64 = 18.0;

/// The base image, ready to be compared with.
pub struct Base {
    picture: Picture,
    stretched: Picture,
}

impl Base {
    /// Takes a working copy.
    pub fn new(picture: Picture) -> Self {
        Self { stretched: picture.stretched(SIDE, SIDE), picture }
    }

    /// The paper's (PSNR-min, PSNR-max) of `picture`, and whether it is a copy of the base image.
    pub fn feature(&self, picture: &Picture) -> Feature {
        let Psnr { min, max, .. } = Psnr::from_mse(mse(&picture.stretched(SIDE, SIDE), &self.stretched));
        let is_copy =
            min.is_infinite() || min >= LEAST_COPY_DECIBELS && copies::agree_edge_on_edge(picture, &self.picture);
        Feature::new([min as f32, max as f32], is_copy)
    }
}

/// The default base image. Its channels differ in level and layout, which spreads PSNR-min from PSNR-max.
pub fn default_base() -> Picture {
    Picture::from_fn(SIDE, SIDE, |x, y| {
        let from_centre = (x.abs_diff(256).pow(2) + y.abs_diff(256).pow(2)) / 1024;
        [240 - from_centre * 9 / 5, 40 + x / 4, 150 - from_centre].map(|level| level as u8)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences_of_255_51_and_0_give_0_db_14_db_and_infinity() {
        // 21 pixels: one full run of 16, and a tail.
        let psnr = Psnr::between(&Picture::from_fn(7, 3, |_, _| [0; 3]), &Picture::from_fn(7, 3, |_, _| [255, 51, 0]));
        assert_eq!((psnr.red, psnr.blue, psnr.min, psnr.max), (0.0, f64::INFINITY, 0.0, f64::INFINITY));
        assert!((psnr.green - 13.9794).abs() < 1e-4, "10 log10(25)");
        assert!((psnr.total - 4.6009).abs() < 1e-4, "10 log10(3 / 1.04)");
    }

    #[test]
    fn the_largest_error_over_many_blocks_does_not_overflow() {
        let (black, white) =
            (Picture::from_fn(2048, 1100, |_, _| [0; 3]), Picture::from_fn(2048, 1100, |_, _| [255; 3]));
        assert_eq!(mse(&black, &white), [65_025.0; 3]);
    }
}

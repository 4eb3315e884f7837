//! What the gradients around a blob say: which way it points, and what it looks like (RootSIFT).

use std::f32::consts::{SQRT_2, TAU};
use std::sync::LazyLock;

use bytemuck::{cast, cast_slice};
use glam::Vec2;
use wide::f32x4;

use super::keypoints::Blob;
use super::plane::Plane;

/// Values in a [`Histogram`].
pub const VALUES: usize = 128;
/// For each of 4 rows of cells, for each of 8 directions, for each of 4 cells: how much gradient points that way.
pub type Histogram = [f32; VALUES];

/// The distance between samples, in units of the blob's blur.
const STEP: f32 = 0.9;
/// Gradients along each side of the squares that give the direction and the histogram.
const DIRECTION_SIDE: usize = 12;
const HISTOGRAM_SIDE: usize = 16;
const DIRECTION_BINS: usize = 32;
/// A second direction counts if it is this share as common as the first.
const SECOND_DIRECTION: f32 = 0.7;
/// No value of a histogram of length 1 counts for more, so that one hard edge does not drown the rest.
const LARGEST_VALUE: f32 = 0.2;

fn bell(index: usize, side: usize, sigma: f32) -> f32 {
    let distance = (index as f32 - (side - 1) as f32 / 2.0) / sigma;
    libm::expf(-0.5 * distance * distance)
}

static DIRECTION_WINDOW: LazyLock<[f32; DIRECTION_SIDE]> =
    LazyLock::new(|| std::array::from_fn(|index| bell(index, DIRECTION_SIDE, 2.2)));

/// For each row or column of gradients, its share in each of the four cells along that axis.
static CELL_SHARES: LazyLock<[[f32; 4]; HISTOGRAM_SIDE]> = LazyLock::new(|| {
    const CELL: f32 = 3.5;
    std::array::from_fn(|index| {
        let place = (index as f32 - (HISTOGRAM_SIDE - 1) as f32 / 2.0) / CELL + 1.5;
        std::array::from_fn(|cell| {
            (1.0 - (place - cell as f32).abs()).max(0.0) * bell(index, HISTOGRAM_SIDE, 2.0 * CELL)
        })
    })
});

/// Four gradients, across and down, from the inner part of a patch.
#[inline(always)]
fn gradients<const QUADS: usize>(patch: &[[f32x4; QUADS]], row: usize, quad: usize) -> (f32x4, f32x4) {
    let four = |y: usize, x: usize| -> f32x4 {
        bytemuck::pod_read_unaligned(cast_slice(&cast_slice::<_, f32>(&patch[row + y])[4 * quad + x..][..4]))
    };
    (four(1, 2) - four(1, 0), four(2, 1) - four(0, 1))
}

/// The angle of each vector in turns, from 0 to 1 and within a thousandth. Plain arithmetic is the same everywhere.
#[inline(always)]
fn turns(x: f32x4, y: f32x4) -> f32x4 {
    let ratio = x.abs().fast_min(y.abs()) / (x.abs().fast_max(y.abs()) + 1e-9);
    let octant = ratio * (f32x4::splat(0.125) + (f32x4::ONE - ratio) * 0.0435);
    let quadrant = y.abs().simd_gt(x.abs()).select(f32x4::splat(0.25) - octant, octant);
    let half = x.simd_lt(f32x4::ZERO).select(f32x4::splat(0.5) - quadrant, quadrant);
    y.simd_lt(f32x4::ZERO).select(f32x4::ONE - half, half)
}

/// The commonest direction of the gradients around `blob`, in turns, and a second one if it is nearly as common.
pub fn directions(plane: &Plane, blob: &Blob) -> (f32, Option<f32>) {
    let patch = plane.patch::<{ DIRECTION_SIDE + 2 }, 4>(blob.centre, Vec2::X * (STEP * blob.sigma));
    let (window, mut bins) = (&*DIRECTION_WINDOW, [0.0; DIRECTION_BINS]);
    for (row, &down) in window.iter().enumerate() {
        for (quad, &across) in window.as_chunks::<4>().0.iter().enumerate() {
            let (x, y) = gradients(&patch, row, quad);
            let (weights, places) =
                ((x * x + y * y).sqrt() * f32x4::from(across) * down, turns(x, y) * DIRECTION_BINS as f32);
            let floors = places.floor();
            let upper = weights * (places - floors);
            // Adding 2^23 leaves a whole number in the low bits.
            let (lower, starts) = ((weights - upper).to_array(), cast::<_, [u32; 4]>(floors + 8_388_608.0));
            for (lane, upper) in upper.to_array().into_iter().enumerate() {
                bins[starts[lane] as usize % DIRECTION_BINS] += lower[lane];
                bins[(starts[lane] as usize + 1) % DIRECTION_BINS] += upper;
            }
        }
    }
    let around = |bins: &[f32; DIRECTION_BINS], bin: usize| {
        [bins[(bin + DIRECTION_BINS - 1) % DIRECTION_BINS], bins[bin], bins[(bin + 1) % DIRECTION_BINS]]
    };
    for _ in 0..3 {
        bins = std::array::from_fn(|bin| around(&bins, bin)).map(|[before, here, after]| before + 2.0 * here + after);
    }
    let (mut first, mut second) = ((0.0, 0.0), (0.0, 0.0));
    for bin in 0..DIRECTION_BINS {
        let [before, here, after] = around(&bins, bin);
        if here > before && here >= after && here > second.0 {
            let offset = 0.5 * (before - after) / (before - 2.0 * here + after);
            second = (here, (bin as f32 + offset) / DIRECTION_BINS as f32);
            if here > first.0 {
                std::mem::swap(&mut first, &mut second);
            }
        }
    }
    (first.1, (second.0 > SECOND_DIRECTION * first.0).then_some(second.1))
}

/// The gradients around `blob`, seen along `turn`. The result has length 1.
pub fn histogram(plane: &Plane, blob: &Blob, turn: f32) -> Histogram {
    let step = Vec2::from_angle(turn * TAU) * (STEP * blob.sigma);
    let patch = plane.patch::<{ HISTOGRAM_SIDE + 2 }, 5>(blob.centre, step);
    let shares = &*CELL_SHARES;
    // First down the columns, and then across them.
    let mut columns = [[[f32x4::ZERO; 4]; 8]; 4];
    for (row, row_shares) in shares.iter().enumerate() {
        let upper = usize::from(row_shares[0] == 0.0) + usize::from(row_shares[3] > 0.0);
        #[allow(clippy::needless_range_loop, reason = "it picks the innermost of three axes")]
        for quad in 0..4 {
            // A gradient is a sum of the nearest axis and the nearest diagonal, so no angle is needed.
            let (x, y) = gradients(&patch, row, quad);
            let diagonal = |x: f32x4, y: f32x4| x.fast_min(y) * SQRT_2;
            let parts = [
                x - y.abs(),
                diagonal(x, y),
                y - x.abs(),
                diagonal(-x, y),
                -x - y.abs(),
                diagonal(-x, -y),
                -y - x.abs(),
                diagonal(x, -y),
            ];
            for (direction, part) in parts.into_iter().enumerate() {
                let part = part.fast_max(f32x4::ZERO);
                columns[upper][direction][quad] += part * row_shares[upper];
                columns[upper + 1][direction][quad] += part * row_shares[upper + 1];
            }
        }
    }
    let mut cells = [f32x4::ZERO; VALUES / 4];
    for (cells, &line) in cells.iter_mut().zip(columns.as_flattened()) {
        for (value, &share) in cast::<_, [f32; HISTOGRAM_SIDE]>(line).into_iter().zip(shares) {
            *cells += f32x4::from(share) * value;
        }
    }
    let total = |lanes: f32x4| lanes.to_array().iter().sum::<f32>() + 1e-9;
    let length = total(cells.iter().fold(f32x4::ZERO, |sum, &four| sum + four * four)).sqrt();
    cells.iter_mut().for_each(|four| *four = four.fast_min(f32x4::splat(LARGEST_VALUE * length)));
    let factor = 1.0 / total(cells.iter().fold(f32x4::ZERO, |sum, &four| sum + four));
    cells.iter_mut().for_each(|four| *four = (*four * factor).sqrt());
    cast(cells)
}

/// What the same blob would give in the picture's mirror image.
pub fn mirrored(histogram: &Histogram) -> Histogram {
    let cells: &[[[f32; 4]; 8]; 4] = bytemuck::cast_ref(histogram);
    cast::<[[[f32; 4]; 8]; 4], _>(std::array::from_fn(|row| {
        std::array::from_fn(|direction| cells[3 - row][(8 - direction) % 8])
    }))
}

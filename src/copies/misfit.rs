//! Whether two aligned pictures differ by more than saving and resizing explain.
//!
//! Those spread their errors evenly, in proportion to the local contrast. Another word on a screen, or a thing that
//! moved, is an error in one place. So the pictures are compared in small overlapping windows, and the worst window
//! must be both small in itself and not much worse than the typical one.

use wide::f32x4;

use super::plane::{Plane, luma};
use super::registration::motion;
use super::tone::{Curve, ROUNDING};
use crate::picture::Picture;

/// A window is two tiles wide and two high.
const TILE: usize = 4;
/// One picture may have this much more contrast in a window for free, as resizers differ in sharpness.
const SHARPNESS: f32 = 1.25;
/// Added to a window's contrast, or its chroma, when an error is measured against it: plain areas have noise too.
const NOISE_FLOOR: f32 = 32.0;
/// The contrast above which a window shows something.
const TEXTURED: f32 = 6.0;
/// The most error in any window, and the most beside the typical error: `BASE + FACTOR * typical`. Typical is what
/// four in five textured windows stay under, so that it is the error of a screenshot's text and not of its boxes.
const WORST: f32 = 0.17;
const OUTLIER_BASE: f32 = 0.02;
const OUTLIER_FACTOR: f32 = 2.4;
/// The most error in colour.
const WORST_COLOUR: f32 = 0.3;
/// Mean changes of level: that of brightening which gets the widest tolerance, and the most allowed.
const STRONG_BRIGHTENING: f32 = 25.0;
const MOST_BRIGHTENING: f32 = 70.0;
/// The most [`motion`]. An estimated alignment leaves some, and an exact one hardly any.
const CROPPED_MOTION: f32 = 0.4;
const UNCROPPED_MOTION: f32 = 0.15;

/// What is known of a pair beside its aligned pixels.
#[derive(Clone, Copy)]
pub struct Circumstances {
    /// Whether the alignment is an estimate, and not edge on edge.
    pub is_cropped: bool,
    /// Whether a photo was reduced to a palette, as in a GIF.
    pub lost_colours: bool,
    /// The mean change of level that was already undone.
    pub brightening: f32,
}

/// How two pictures compare in one window.
struct Window {
    /// The larger of their standard deviations.
    contrast: f32,
    /// The root mean square difference of their patterns, as a share of the contrast and the noise floor.
    error: f32,
}

/// Whether editing explains the differences between two aligned pictures of one size.
pub fn is_small(mut pictures: [Picture; 2], circumstances: Circumstances) -> bool {
    let curve = Curve::new(&pictures);
    pictures[curve.source] = curve.apply(&pictures[curve.source]);
    let change = curve.change + circumstances.brightening;
    let planes = pictures.each_ref().map(Plane::new);
    let windows = windows(&planes);
    let mut errors: Vec<f32> =
        windows.iter().filter(|window| window.contrast > TEXTURED).map(|window| window.error).collect();
    // Without a pattern to recognise, another brightness is another picture.
    let (typical, most_change) = match errors.len() {
        0 => (0.0, ROUNDING),
        count => (*errors.select_nth_unstable_by(count * 4 / 5, f32::total_cmp).1, MOST_BRIGHTENING),
    };
    // Brightening clips highlights, and some tools change saturation with it. A palette errs as unevenly.
    let strain = if circumstances.lost_colours { 1.0 } else { (change / STRONG_BRIGHTENING).min(1.0) };
    let most_motion = if circumstances.is_cropped { CROPPED_MOTION } else { UNCROPPED_MOTION };
    let most_error = WORST.min(OUTLIER_BASE + OUTLIER_FACTOR * typical) * (1.0 + strain / 2.0);
    change <= most_change
        && windows.iter().all(|window| window.error <= most_error)
        && worst_colour(&pictures) <= WORST_COLOUR * (1.0 + strain)
        && motion(&planes[0], &planes[1]) <= most_motion * (1.0 + 2.0 * strain * strain)
}

/// The starts of the tiles along a side. The outermost pixels, where a crop changes the filtering, are left out.
fn tile_starts(side: usize) -> impl Iterator<Item = usize> {
    (1..side - 1).step_by(TILE).map(move |start| start.min(side - 1 - TILE))
}

/// A tile's sums of both values, both squares and the product.
fn tile_sums(planes: &[Plane; 2], x: usize, y: usize) -> [f32x4; 5] {
    (y..y + TILE).fold([f32x4::ZERO; 5], |sums, y| {
        // Centring keeps the squares precise.
        let [a, b] = planes.each_ref().map(|plane| plane.four(x, y) - 128.0);
        [sums[0] + a, sums[1] + b, sums[2] + a * a, sums[3] + b * b, sums[4] + a * b]
    })
}

fn windows(planes: &[Plane; 2]) -> Vec<Window> {
    let tile_row = |y| tile_starts(planes[0].width).map(|x| tile_sums(planes, x, y)).collect();
    let tiles: Vec<Vec<[f32x4; 5]>> = tile_starts(planes[0].height()).map(tile_row).collect();
    let squares = tiles.windows(2).flat_map(|rows| rows[0].windows(2).zip(rows[1].windows(2)));
    let window = |(upper, lower): (&[[f32x4; 5]], &[[f32x4; 5]])| {
        let total = |sum: usize| (upper[0][sum] + upper[1][sum] + lower[0][sum] + lower[1][sum]).to_array();
        let [a, b, aa, bb, ab] = std::array::from_fn(|sum| total(sum).iter().sum::<f32>() / (4 * TILE * TILE) as f32);
        let [one, other] = [aa - a * a, bb - b * b].map(|variance| variance.max(0.0).sqrt());
        let contrast = one.max(other);
        // The squared difference of two patterns is the sum of a part for their shapes and one for their contrasts.
        let of_shape = (2.0 * (one * other - (ab - a * b))).max(0.0);
        let of_contrast = (contrast / SHARPNESS - one.min(other)).max(0.0);
        Window { contrast, error: (of_shape + of_contrast * of_contrast).sqrt() / (contrast + NOISE_FLOOR) }
    };
    squares.map(window).collect()
}

/// The largest difference in colour, at a window's scale, as a share of the chroma there and the noise floor.
fn worst_colour(pictures: &[Picture; 2]) -> f32 {
    let reduced = |side: u32| side.div_ceil(3 * TILE as u32 / 2);
    let [first, second] =
        pictures.each_ref().map(|picture| picture.stretched(reduced(picture.width()), reduced(picture.height())));
    let error = |(&a, &b): (&[u8; 3], &[u8; 3])| {
        let [a_chroma, b_chroma] = [a, b].map(|pixel| pixel.map(|sample| f32::from(sample) - luma(pixel)));
        let chroma = a_chroma.iter().chain(&b_chroma).fold(0.0, |most, value| value.abs().max(most));
        let shade = (luma(a) - luma(b)).abs() / 2.0;
        a_chroma.iter().zip(b_chroma).fold(shade, |most, (a, b)| (a - b).abs().max(most)) / (chroma + NOISE_FLOOR)
    };
    first.pixels().iter().zip(second.pixels()).map(error).fold(0.0, f32::max)
}

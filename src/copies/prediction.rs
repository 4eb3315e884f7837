//! Making a tile of one picture again from the other, and seeing what is left over.
//!
//! The resizer that made a copy is unknown. So the tile is resampled with several kernels, and least squares finds the
//! mix of them that comes closest. Such a mix also covers the sharpening that often follows.

use std::array::from_fn;
use std::f32::consts::PI;
use std::ops::Range;

use super::block::{self, Block, SIDE};
use super::plane::exact_luma;
use crate::matrix::{add_scaled, dot};
use crate::picture::Picture;

/// The most blocks along a tile's side.
const TILE_BLOCKS: u32 = 4;
/// How far the widest kernel reaches.
const REACH: f32 = 3.0;

/// A resampling kernel, how far it reaches, and whether it widens when a picture shrinks, as it must to avoid aliasing.
type Kernel = (fn(f32) -> f32, f32, bool);

/// The first is the usual one, and the second the softest.
const KERNELS: [Kernel; 8] = [
    (cubic, 2.0, true),
    (spline, 2.0, true),
    (lanczos, REACH, true),
    (tent, 1.0, true),
    (nearest, 0.6, true),
    (tent, 1.0, false),
    (nearest, 0.6, false),
    (|x| nearest(-x), 0.6, false),
];

/// Of two samples that are equally near, this takes the later one, despite rounding.
fn nearest(x: f32) -> f32 {
    f32::from(u8::from((x - 0.001).abs() < 0.5))
}

fn tent(x: f32) -> f32 {
    (1.0 - x.abs()).max(0.0)
}

/// Catmull and Rom's.
fn cubic(x: f32) -> f32 {
    match x.abs() {
        x @ ..1.0 => (1.5 * x - 2.5) * x * x + 1.0,
        x @ ..2.0 => ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0,
        _ => 0.0,
    }
}

fn spline(x: f32) -> f32 {
    let cube = |value: f32| if value > 0.0 { value * value * value } else { 0.0 };
    (cube(2.0 - x.abs()) - 4.0 * cube(1.0 - x.abs())) / 6.0
}

fn lanczos(x: f32) -> f32 {
    let sinc = |x: f32| if x == 0.0 { 1.0 } else { libm::sinf(PI * x) / (PI * x) };
    if x.abs() < REACH { sinc(x) * sinc(x / REACH) } else { 0.0 }
}

/// One block of brightness beside its prediction.
pub struct Residual {
    /// The block itself.
    pub own: Block,
    /// The block less the prediction.
    pub error: Block,
    /// The mean square of the finest detail that the other picture has here. Zero if they have one size.
    pub finest: f32,
    /// Whether it starts where the file's own blocks do.
    pub is_on_grid: bool,
    clipped: [Clipping; 64],
}

impl Residual {
    /// The part of the error's coefficients that lies outside `allowance`.
    ///
    /// Rounding leaves ripples, of which a decoder cuts off those beyond white or black. They are put back first.
    pub fn beyond(&self, allowance: &Block) -> Block {
        const ROUNDS: usize = 12;
        let mut error = from_fn(|index| self.clipped[index].undone(self.error[index], 0.0));
        for _ in 0..if self.is_clipped() { ROUNDS } else { 0 } {
            let excess = block::restored(&block::beyond(&block::transformed(&error), allowance));
            error = from_fn(|index| self.clipped[index].undone(self.error[index], error[index] - 1.5 * excess[index]));
        }
        block::beyond(&block::transformed(&error), allowance)
    }

    /// Whether any sample is at the end of its range.
    pub fn is_clipped(&self) -> bool {
        Clipping::is_any(&self.clipped)
    }
}

/// Whether a pixel has a channel at the top of its range, and one at the bottom. A strong colour has both.
#[derive(Clone, Copy)]
struct Clipping {
    above: bool,
    below: bool,
}

impl Clipping {
    fn of(pixel: [u8; 3]) -> Self {
        Self { above: pixel.contains(&u8::MAX), below: pixel.contains(&0) }
    }

    fn is_any(all: &[Self]) -> bool {
        all.iter().any(|clipping| clipping.above || clipping.below)
    }

    /// The `estimate` of a sample, if clipping may have made of it what is `seen`, and else what is seen.
    fn undone(self, seen: f32, estimate: f32) -> f32 {
        let may_be_clipped = if estimate > seen { self.above } else { self.below };
        if may_be_clipped { estimate } else { seen }
    }
}

/// The blocks of a tile of `target` around the pixel `at`, each beside its prediction from `other`.
///
/// The blocks start at `origin` and every eighth pixel from there, unless the picture's edge pushes the tile aside.
pub fn residuals(target: &Picture, other: &Picture, at: [u32; 2], origin: [u32; 2]) -> Vec<Residual> {
    let [columns, rows] = [0, 1].map(|axis| {
        let side = sides(target)[axis];
        let length = SIDE * TILE_BLOCKS.min(side / SIDE);
        let start = at[axis].saturating_sub(length / 2 + origin[axis]) / SIDE * SIDE + origin[axis];
        let start = if at[axis] < origin[axis] { 0 } else { start.min(side - length) };
        start..start + length
    });
    let own = tile(target, &columns, &rows, exact_luma);
    let clipped = tile(target, &columns, &rows, Clipping::of);
    let (prediction, finest) = match sides(target) == sides(other) {
        true => (tile(other, &columns, &rows, exact_luma), vec![0.0; own.len()]),
        false => resampled_like(&own, &clipped, target, other, [&columns, &rows]),
    };
    let corners = (0..rows.len()).step_by(8).flat_map(|y| (0..columns.len()).step_by(8).map(move |x| (x, y)));
    let residual = |(left, top): (usize, usize)| {
        let place = |index: usize| (top + index / 8) * columns.len() + left + index % 8;
        Residual {
            own: from_fn(|index| own[place(index)]),
            error: from_fn(|index| own[place(index)] - prediction[place(index)]),
            finest: block::power(&from_fn(|index| finest[place(index)])),
            is_on_grid: [columns.start % SIDE, rows.start % SIDE] == origin,
            clipped: from_fn(|index| clipped[place(index)]),
        }
    };
    corners.map(residual).collect()
}

/// The width and the height.
pub fn sides(picture: &Picture) -> [u32; 2] {
    [picture.width(), picture.height()]
}

fn tile<T>(picture: &Picture, columns: &Range<u32>, rows: &Range<u32>, value: impl Fn([u8; 3]) -> T) -> Vec<T> {
    let mut tile = Vec::with_capacity(columns.len() * rows.len());
    for y in rows.clone() {
        let row = &picture.pixels()[(y * picture.width() + columns.start) as usize..][..columns.len()];
        tile.extend(row.iter().map(|pixel| value(*pixel)));
    }
    tile
}

/// Where the samples of a tile lie along one axis of the other picture.
struct Axis {
    centres: Vec<f32>,
    /// By how much the other picture is larger, or 1 if it is not.
    shrinking: f32,
    /// The other picture's samples that any kernel reaches.
    reached: Range<u32>,
}

impl Axis {
    fn new(span: &Range<u32>, side: u32, other_side: u32) -> Self {
        let scale = f64::from(other_side) / f64::from(side);
        let (shrinking, centre) = (scale.max(1.0), |place: u32| (f64::from(place) + 0.5) * scale);
        let margin = f64::from(REACH) * shrinking + 1.0;
        let reached = (centre(span.start) - margin) as u32..other_side.min((centre(span.end) + margin) as u32);
        let centres = span.clone().map(|place| (centre(place) - f64::from(reached.start)) as f32).collect();
        Self { centres, shrinking: shrinking as f32, reached }
    }

    /// Resamples `lines`, one for each reached sample, to one for each of the tile's. They come out transposed, so that
    /// the other axis can take whole lines too.
    #[inline(never)]
    fn resampled(&self, lines: &[f32], (kernel, reach, widens): Kernel) -> Vec<f32> {
        let (width, length) = (if widens { self.shrinking } else { 1.0 }, lines.len() / self.reached.len());
        let (mut transposed, mut sums) = (vec![0.0; length * self.centres.len()], vec![0.0; length]);
        for (place, centre) in self.centres.iter().enumerate() {
            let mut total = 0.0;
            for tap in (centre - reach * width) as usize..self.reached.len().min((centre + reach * width) as usize + 1)
            {
                let weight = kernel((tap as f32 + 0.5 - centre) / width);
                if weight != 0.0 {
                    add_scaled(&mut sums, &lines[tap * length..], weight);
                    total += weight;
                }
            }
            let share = 1.0 / total;
            for (line, sum) in transposed.chunks_exact_mut(self.centres.len()).zip(&mut sums) {
                line[place] = share * std::mem::take(sum);
            }
        }
        transposed
    }
}

/// The resampling of `other` that is closest to `own`, and the detail that the softest kernel would take from it.
fn resampled_like(
    own: &[f32],
    clipped: &[Clipping],
    target: &Picture,
    other: &Picture,
    spans: [&Range<u32>; 2],
) -> (Vec<f32>, Vec<f32>) {
    let [across, down] = [0, 1].map(|axis| Axis::new(spans[axis], sides(target)[axis], sides(other)[axis]));
    let source = tile(other, &across.reached, &down.reached, exact_luma);
    let [usual, others @ ..] = KERNELS.map(|kernel| across.resampled(&down.resampled(&source, kernel), kernel));
    let less_usual =
        |tile: &[f32]| -> Vec<f32> { tile.iter().zip(&usual).map(|(value, usual)| value - usual).collect() };
    let mut terms: Vec<Vec<f32>> = others.iter().map(|tile| less_usual(tile)).collect();
    let finest = terms[0].clone();
    // Resizers also disagree, by up to half a pixel, on where a pixel's centre is.
    let width = across.centres.len();
    for (stride, count) in [(1, width), (width, down.centres.len())] {
        let slope = |index: usize| {
            let place = index / stride % count;
            let (before, after) = (usize::from(place > 0), usize::from(place + 1 < count));
            (usual[index + after * stride] - usual[index - before * stride]) / (before + after) as f32
        };
        terms.push((0..own.len()).map(slope).collect());
    }
    orthogonalise(&mut terms);
    // Where the tile is white or black, a resizer's overshoot was cut off. The last prediction stands in for it.
    let mut prediction = own.to_vec();
    for _ in 0..if Clipping::is_any(clipped) { 6 } else { 1 } {
        let unclipped = |index: usize| clipped[index].undone(own[index], prediction[index]);
        let mut goal = less_usual(&(0..own.len()).map(unclipped).collect::<Vec<_>>());
        prediction.clone_from(&usual);
        for term in &terms {
            let share = share(term, &goal);
            add_scaled(&mut prediction, term, share);
            add_scaled(&mut goal, term, -share);
        }
    }
    (prediction, finest)
}

/// The multiple of `term` that is closest to `goal`.
fn share(term: &[f32], goal: &[f32]) -> f32 {
    /// A term that is fainter than rounding is not worth fitting, and would need a wild weight.
    const DAMPING: f32 = 0.003;
    dot(goal, term) / (dot(term, term) + DAMPING * term.len() as f32)
}

/// Gram and Schmidt's method, after which least squares can take the terms one at a time.
fn orthogonalise(mut terms: &mut [Vec<f32>]) {
    while let Some(first) = terms.split_off_first_mut() {
        for later in terms.iter_mut() {
            let share = share(first, later);
            add_scaled(later, first, -share);
        }
    }
}

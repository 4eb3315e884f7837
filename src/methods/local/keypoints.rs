//! Finding blobs: the extremes of the difference of Gaussians over place and scale, after Lowe.

use glam::{Mat3, Vec2, Vec3, vec2, vec3};
use wide::i16x8;

use super::FRAME;
use super::plane::{GREY_LEVEL, LANES, Plane, load};
use crate::picture::Picture;

/// Scales searched in each octave.
const LAYERS: usize = 3;
/// The blur of an octave's first level, in its own pixels.
const BASE_BLUR: f32 = 1.6;
/// No blob lies nearer than this to an edge of its octave.
const BORDER: usize = 4;
/// The least difference of Gaussians, in grey levels. It is low, so that dark and hazy pictures have blobs too.
const LEAST_CONTRAST: f32 = 0.6;
/// A blob that curves this many times more one way than the other is an edge, and slides along it.
const EDGE_RATIO: f32 = 10.0;
/// Cells along the longer side, over which the chosen blobs are spread.
const CELLS: usize = 8;

/// A spot that is lighter or darker than its surroundings.
#[derive(Clone, Copy)]
pub struct Blob {
    octave: usize,
    layer: usize,
    /// In pixels of its octave.
    pub centre: Vec2,
    /// The blur at which it stands out most, in pixels of its octave.
    pub sigma: f32,
    strength: f32,
}

/// A picture at ever greater blur, and the blobs in it.
pub struct Pyramid {
    octaves: Vec<[Plane; LAYERS]>,
    blobs: Vec<Blob>,
    /// The size of a pixel of the first octave, in units of the frame.
    pixel: f32,
    /// The picture's size in those units.
    pub frame: Vec2,
}

impl Pyramid {
    /// Starts from `picture` at twice its size, or with a longer side of `longest` if that is less.
    pub fn new(picture: &Picture, longest: u32) -> Self {
        let sides = [picture.width(), picture.height()];
        let longer = sides[0].max(sides[1]);
        if longer > 2 * longest {
            return Self::new(&picture.shrunk(longest), longest);
        }
        let first = longest.min(2 * longer);
        let [width, height] = sides.map(|side| ((side * first + longer / 2) / longer).max(1) as usize);
        let pixel = FRAME / first as f32;
        let frame = vec2(width as f32, height as f32) * pixel;
        let mut pyramid = Self { octaves: Vec::new(), blobs: Vec::new(), pixel, frame };
        let mut base = Plane::grey(picture, width, height).blurred::<4>(1.25);
        while base.width.min(base.height) > 3 * BORDER {
            // Each step brings the blur to 2^(1/3) times what it was.
            let one = base.blurred::<4>(1.226);
            let two = one.blurred::<5>(1.545);
            let three = two.blurred::<6>(1.947);
            let four = three.blurred::<7>(2.453);
            let five = four.blurred::<9>(3.090);
            let differences =
                [one.minus(&base), two.minus(&one), three.minus(&two), four.minus(&three), five.minus(&four)];
            for (layer, stack) in differences.windows(3).enumerate() {
                pyramid.find_blobs([&stack[0], &stack[1], &stack[2]], layer);
            }
            base = three.halved();
            pyramid.octaves.push([one, two, three]);
        }
        pyramid
    }

    /// Adds the points of the middle plane that are above, or below, all 26 of their neighbours.
    fn find_blobs(&mut self, stack: [&Plane; 3], layer: usize) {
        let (width, height, stride) = (stack[1].width, stack[1].height, stack[1].stride());
        let least = i16x8::splat((LEAST_CONTRAST * GREY_LEVEL) as i16);
        let planes = stack.map(Plane::values);
        for y in BORDER..height - BORDER {
            for x in (BORDER..width - BORDER).step_by(LANES) {
                let at = y * stride + x;
                let centre = load(planes[1], at);
                let (mut highest, mut lowest) = (centre.max(least), centre.min(-least));
                let mut survivors = |plane: &[i16]| {
                    for start in [at - stride - 1, at - 1, at + stride - 1] {
                        let window = &plane[start..start + LANES + 2];
                        let (left, middle, right) = (load(window, 0), load(window, 1), load(window, 2));
                        (highest, lowest) =
                            (highest.max(left.max(middle).max(right)), lowest.min(left.min(middle).min(right)));
                    }
                    centre.simd_eq(highest) | centre.simd_eq(lowest)
                };
                if survivors(planes[1]).none() || survivors(planes[0]).none() {
                    continue;
                }
                let mut lanes = survivors(planes[2]).to_bitmask();
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize;
                    lanes &= lanes - 1;
                    if let Some((offset, contrast)) =
                        peak(planes, at + lane, stride).filter(|_| x + lane < width - BORDER)
                    {
                        let octave = self.octaves.len();
                        let doublings = (layer as f32 + 1.0 + offset.z) / LAYERS as f32;
                        self.blobs.push(Blob {
                            octave,
                            layer,
                            centre: vec2((x + lane) as f32, y as f32) + offset.truncate(),
                            sigma: BASE_BLUR * libm::exp2f(doublings),
                            // Large blobs outlast blur and shrinking.
                            strength: contrast * libm::exp2f(0.5 * (octave as f32 + doublings)),
                        });
                    }
                }
            }
        }
    }

    /// Up to `count` blobs, best first. Each counts for less the more stronger ones share its cell, so that a crop
    /// finds some anywhere, and a bold caption cannot take them all.
    pub fn strongest(&self, count: usize) -> Vec<Blob> {
        let by_strength = |a: &Blob, b: &Blob| b.strength.total_cmp(&a.strength);
        let mut blobs = self.blobs.clone();
        blobs.sort_by(by_strength);
        let mut taken = [[0.0; CELLS]; CELLS];
        for blob in &mut blobs {
            let [x, y] = self.place(blob).to_array().map(|at| ((at * CELLS as f32 / FRAME) as usize).min(CELLS - 1));
            taken[y][x] += 1.0;
            blob.strength /= f32::sqrt(taken[y][x]);
        }
        blobs.sort_by(by_strength);
        blobs.truncate(count);
        blobs
    }

    /// The level whose blur is nearest to the blob's own.
    pub fn plane(&self, blob: &Blob) -> &Plane {
        &self.octaves[blob.octave][blob.layer]
    }

    /// Where a blob lies in the frame.
    pub fn place(&self, blob: &Blob) -> Vec2 {
        (blob.centre * (1 << blob.octave) as f32 + 0.5) * self.pixel
    }

    /// A blob's blur in units of the frame.
    pub fn size(&self, blob: &Blob) -> f32 {
        blob.sigma * (1 << blob.octave) as f32 * self.pixel
    }
}

/// Where between the samples a parabola through the neighbours of `at` peaks, and how high. `None` on an edge.
fn peak(planes: [&[i16]; 3], at: usize, stride: usize) -> Option<(Vec3, f32)> {
    let value = |x: usize, y: usize, scale: usize| f32::from(planes[scale][at + x + y * stride - stride - 1]);
    let centre = value(1, 1, 1);
    let (before, after) =
        (vec3(value(0, 1, 1), value(1, 0, 1), value(1, 1, 0)), vec3(value(2, 1, 1), value(1, 2, 1), value(1, 1, 2)));
    let (slope, curve) = ((after - before) / 2.0, after + before - 2.0 * centre);
    let xy = (value(2, 2, 1) - value(0, 2, 1) - value(2, 0, 1) + value(0, 0, 1)) / 4.0;
    let (trace, determinant) = (curve.x + curve.y, curve.x * curve.y - xy * xy);
    if trace * trace * EDGE_RATIO >= (EDGE_RATIO + 1.0) * (EDGE_RATIO + 1.0) * determinant {
        return None;
    }
    let xs = (value(2, 1, 2) - value(0, 1, 2) - value(2, 1, 0) + value(0, 1, 0)) / 4.0;
    let ys = (value(1, 2, 2) - value(1, 0, 2) - value(1, 2, 0) + value(1, 0, 0)) / 4.0;
    let hessian = Mat3::from_cols(vec3(curve.x, xy, xs), vec3(xy, curve.y, ys), vec3(xs, ys, curve.z));
    let offset = -(hessian.inverse() * slope);
    offset.abs().cmplt(Vec3::splat(1.5)).all().then(|| (offset, (centre + slope.dot(offset) / 2.0).abs()))
}

//! A grey picture in 16-bit integers, and the kernels that blur and sample it.

use bytemuck::{cast, cast_slice, cast_slice_mut};
use glam::Vec2;
use wide::{f32x4, i16x8, i32x4};

use crate::picture::Picture;

/// One grey level. The sum of two white pixels still fits 16 bits.
pub const GREY_LEVEL: f32 = 64.0;
/// Pixels in a vector.
pub const LANES: usize = 8;

/// Rows of whole vectors. A row that is no multiple of [`LANES`] long repeats its last pixel.
pub struct Plane {
    pub width: usize,
    pub height: usize,
    vectors: Vec<i16x8>,
}

/// The pixel before the middle of `index` on an axis that was stretched, and the share of the next one in 15 bits.
fn tap(index: usize, from: usize, to: usize) -> (usize, usize, i16) {
    let place = ((index as f32 + 0.5) * from as f32 / to as f32 - 0.5).clamp(0.0, (from - 1) as f32);
    let before = place as usize;
    (before, (before + 1).min(from - 1), ((place - before as f32) * 32767.0) as i16)
}

impl Plane {
    /// The brightness of `picture`, resampled bilinearly. The size must be at least half the picture's.
    pub fn grey(picture: &Picture, width: usize, height: usize) -> Self {
        let (columns, rows, stride) = (picture.width() as usize, picture.height() as usize, width.div_ceil(LANES));
        let taps: Vec<_> = (0..stride * LANES).map(|x| tap(x.min(width - 1), columns, width)).collect();
        let (mut widened, mut line) = (vec![i16x8::ZERO; stride * rows], vec![0; columns]);
        for (target, pixels) in widened.chunks_exact_mut(stride).zip(picture.pixels().chunks_exact(columns)) {
            for (grey, &[red, green, blue]) in line.iter_mut().zip(pixels) {
                *grey = (77 * i32::from(red) + 150 * i32::from(green) + 29 * i32::from(blue)) >> 2;
            }
            for (value, &(left, right, share)) in cast_slice_mut::<_, i16>(target).iter_mut().zip(&taps) {
                *value = (line[left] + (((line[right] - line[left]) * i32::from(share)) >> 15)) as i16;
            }
        }
        let mut vectors = Vec::with_capacity(stride * height);
        for (above, below, share) in (0..height).map(|y| tap(y, rows, height)) {
            let pairs = widened[above * stride..][..stride].iter().zip(&widened[below * stride..]);
            vectors.extend(pairs.map(|(&upper, &lower)| upper + (lower - upper).mul_scale_round(i16x8::splat(share))));
        }
        Self { width, height, vectors }
    }

    /// How far apart two rows are in [`Self::values`].
    pub fn stride(&self) -> usize {
        self.width.next_multiple_of(LANES)
    }

    pub fn values(&self) -> &[i16] {
        cast_slice(&self.vectors)
    }

    /// Convolved with a Gaussian of `sigma` pixels, cut off after `RADIUS`.
    pub fn blurred<const RADIUS: usize>(&self, sigma: f32) -> Self {
        let bell: [f32; RADIUS] =
            std::array::from_fn(|at| libm::expf(-0.5 * ((at + 1).pow(2) as f32) / (sigma * sigma)));
        let total = 1.0 + 2.0 * bell.iter().sum::<f32>();
        let weights = bell.map(|weight| (32768.0 * weight / total) as i16);
        let middle = i16x8::splat((32768 - 2 * weights.iter().map(|&weight| i32::from(weight)).sum::<i32>()) as i16);
        let weights = weights.map(i16x8::splat);

        let (count, margin) = (self.stride() / LANES, RADIUS.div_ceil(LANES));
        let row = |y: usize| &self.vectors[y.min(self.height - 1) * count..][..count];
        let (mut line, mut vectors) = (vec![i16x8::ZERO; count + 2 * margin], Vec::with_capacity(self.vectors.len()));
        for y in 0..self.height {
            let above: [&[i16x8]; RADIUS] = std::array::from_fn(|at| row(y.saturating_sub(at + 1)));
            let below: [&[i16x8]; RADIUS] = std::array::from_fn(|at| row(y + at + 1));
            let (here, target) = (row(y), &mut line[margin..][..count]);
            for x in 0..count {
                let mut sum = here[x].mul_scale_round(middle);
                for at in 0..RADIUS {
                    sum += (above[at][x] + below[at][x]).mul_scale_round(weights[at]);
                }
                target[x] = sum;
            }
            let (values, first) = (cast_slice_mut::<_, i16>(&mut line), margin * LANES);
            let (left, right) = (values[first], values[first + self.width - 1]);
            values[..first].fill(left);
            values[first + self.width..].fill(right);
            vectors.extend((0..count).map(|x| {
                let window = &values[first + x * LANES - RADIUS..][..2 * RADIUS + LANES];
                let mut sum = load(window, RADIUS).mul_scale_round(middle);
                for (at, weight) in weights.into_iter().enumerate() {
                    sum += (load(window, RADIUS - 1 - at) + load(window, RADIUS + 1 + at)).mul_scale_round(weight);
                }
                sum
            }));
        }
        Self { vectors, ..*self }
    }

    /// This plane less `other`.
    pub fn minus(&self, other: &Self) -> Self {
        Self { vectors: self.vectors.iter().zip(&other.vectors).map(|(&a, &b)| a - b).collect(), ..*self }
    }

    /// Every other pixel of every other row.
    pub fn halved(&self) -> Self {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let mut vectors = vec![i16x8::ZERO; width.div_ceil(LANES) * height];
        let targets = cast_slice_mut::<_, i16>(&mut vectors).chunks_exact_mut(width.next_multiple_of(LANES));
        for (target, row) in targets.zip(self.values().chunks(2 * self.stride())) {
            target[..width].iter_mut().zip(row.as_chunks::<2>().0).for_each(|(value, pair)| *value = pair[0]);
            let last = target[width - 1];
            target[width..].fill(last);
        }
        Self { width, height, vectors }
    }

    /// A square of `SIDE` samples around `centre`, whose rows run along `step`. Each row has `QUADS` times four.
    pub fn patch<const SIDE: usize, const QUADS: usize>(&self, centre: Vec2, step: Vec2) -> [[f32x4; QUADS]; SIDE] {
        // Places have 16 bits after the point.
        let fixed = |vector: Vec2| vector.to_array().map(|value| (value * 65536.0) as i32);
        let ([left, top], [dx, dy]) = (fixed(centre - (step + step.perp()) * (SIDE - 1) as f32 / 2.0), fixed(step));
        let [right, bottom] = [self.width, self.height].map(|side| i32x4::splat(((side as i32 - 1) << 16) - 1));
        let (values, stride) = (self.values(), self.stride());
        let mut patch = [[f32x4::ZERO; QUADS]; SIDE];
        for (row, quads) in (0..).zip(&mut patch) {
            let mut x = i32x4::splat(left - row * dy) + i32x4::from([0, dx, 2 * dx, 3 * dx]);
            let mut y = i32x4::splat(top + row * dx) + i32x4::from([0, dy, 2 * dy, 3 * dy]);
            for quad in quads {
                let (inside_x, inside_y) = (x.max(i32x4::ZERO).min(right), y.max(i32x4::ZERO).min(bottom));
                let starts = ((inside_y >> 16_u32) * i32x4::splat(stride as i32) + (inside_x >> 16_u32)).to_array();
                let share = (inside_x >> 8_u32) & i32x4::splat(255);
                let shares: i16x8 = cast((i32x4::splat(256) - share) | (share << 16_u32));
                let across = |offset: usize| {
                    let pair = |lane: usize| -> i32 {
                        let pair = &values[starts[lane] as usize + offset..][..2];
                        bytemuck::pod_read_unaligned(cast_slice(pair))
                    };
                    cast::<_, i16x8>(i32x4::from([pair(0), pair(1), pair(2), pair(3)])).dot(shares).round_float()
                };
                let (upper, lower) = (across(0), across(stride));
                *quad = upper + (lower - upper) * ((inside_y & i32x4::splat(65535)).round_float() * (1.0 / 65536.0));
                (x, y) = (x + i32x4::splat(4 * dx), y + i32x4::splat(4 * dy));
            }
        }
        patch
    }
}

/// The vector that starts at `values[start]`.
#[inline(always)]
pub fn load(values: &[i16], start: usize) -> i16x8 {
    bytemuck::pod_read_unaligned(cast_slice(&values[start..start + LANES]))
}

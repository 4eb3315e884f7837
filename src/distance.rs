//! The three distances of the second paper, and the vector kernels behind them.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wide::{f32x4, i16x8, i32x4, u8x16, u16x8};

/// How two vectors of equal length are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Distance {
    /// The square root of the sum of squared differences.
    #[default]
    Euclidean,
    /// The sum of absolute differences.
    Cityblock,
    /// The largest absolute difference.
    Chessboard,
}

/// How many values are compared between two looks at the limit.
const VALUES_PER_CHECK: usize = 48;

impl Distance {
    /// All three, in the paper's order.
    pub const ALL: [Self; 3] = [Self::Euclidean, Self::Cityblock, Self::Chessboard];

    /// The distance between `a` and `b`.
    ///
    /// ```
    /// use lookalike::distance::Distance;
    /// assert_eq!(Distance::Euclidean.between(&[0.0, 0.0], &[3.0, 4.0]), 5.0);
    /// ```
    #[inline]
    pub fn between(self, a: &[f32], b: &[f32]) -> f32 {
        self.finish(self.accumulate(a, b, |_| false))
    }

    /// Exactly [`Self::between`], or `None` as soon as that is sure to exceed `limit`.
    #[inline]
    pub fn within(self, a: &[f32], b: &[f32], limit: f32) -> Option<f32> {
        let distance = self.finish(self.accumulate(a, b, |partial| self.finish(partial) > limit));
        (distance <= limit).then_some(distance)
    }

    #[inline]
    fn finish(self, total: f32) -> f32 {
        if self == Self::Euclidean { total.sqrt() } else { total }
    }

    #[inline]
    fn accumulate(self, a: &[f32], b: &[f32], stop: impl Fn(f32) -> bool) -> f32 {
        match self {
            Self::Euclidean => fold_differences(a, b, |d| d * d, |x, y| x + y, stop),
            Self::Cityblock => fold_differences(a, b, f32x4::abs, |x, y| x + y, stop),
            Self::Chessboard => fold_differences(a, b, f32x4::abs, f32x4::fast_max, stop),
        }
    }
}

/// The sum of squared differences.
#[inline]
pub fn squared(a: &[f32], b: &[f32]) -> f32 {
    Distance::Euclidean.accumulate(a, b, |_| false)
}

/// Joins `term` of every difference, in an order that is the same on every platform.
#[inline(always)]
fn fold_differences(
    a: &[f32],
    b: &[f32],
    term: impl Fn(f32x4) -> f32x4,
    join: impl Fn(f32x4, f32x4) -> f32x4,
    stop: impl Fn(f32) -> bool,
) -> f32 {
    let across = |lanes: f32x4| {
        let [p, q, r, s] = lanes.to_array().map(f32x4::splat);
        join(join(p, q), join(r, s)).to_array()[0]
    };
    let term_of = |x: &[f32; 4], y: &[f32; 4]| term(f32x4::from(*x) - f32x4::from(*y));
    let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks::<VALUES_PER_CHECK>(), b.as_chunks::<VALUES_PER_CHECK>());
    let mut total = f32x4::ZERO;
    for (x, y) in a_runs.iter().zip(b_runs) {
        // Three chains side by side, so that an addition need not wait for the one before.
        let mut chains = [f32x4::ZERO; 3];
        for (index, (x, y)) in x.as_chunks().0.iter().zip(y.as_chunks().0).enumerate() {
            chains[index % 3] = if index < 3 { term_of(x, y) } else { join(chains[index % 3], term_of(x, y)) };
        }
        total = join(total, join(join(chains[0], chains[1]), chains[2]));
        if stop(across(total)) {
            return across(total);
        }
    }
    let ((a_quads, a_tail), (b_quads, b_tail)) = (a_rest.as_chunks(), b_rest.as_chunks());
    for (x, y) in a_quads.iter().zip(b_quads) {
        total = join(total, term_of(x, y));
    }
    for (x, y) in a_tail.iter().zip(b_tail) {
        total = join(total, term(f32x4::from([x - y, 0.0, 0.0, 0.0])));
    }
    across(total)
}

/// The absolute differences of the even bytes, and of the odd ones. `wide`'s own widening is not SIMD in wasm.
#[inline(always)]
pub fn byte_differences(a: &[u8; 16], b: &[u8; 16]) -> [i16x8; 2] {
    let (a, b) = (u8x16::from(*a), u8x16::from(*b));
    let pairs: u16x8 = bytemuck::cast(a.saturating_sub(b) | b.saturating_sub(a));
    bytemuck::cast([pairs & u16x8::splat(0xff), pairs >> 8_u32])
}

/// The sum of squared differences of at most 32,768 bytes, which keeps it inside 31 bits.
#[inline]
pub fn squared_bytes(a: &[u8], b: &[u8]) -> u32 {
    let ((a_runs, a_tail), (b_runs, b_tail)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut total = i32x4::ZERO;
    for (x, y) in a_runs.iter().zip(b_runs) {
        let [even, odd] = byte_differences(x, y);
        total += even.dot(even) + odd.dot(odd);
    }
    total.reduce_add() as u32 + a_tail.iter().zip(b_tail).map(|(x, y)| u32::from(x.abs_diff(*y)).pow(2)).sum::<u32>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_3_4_triangle_measures_5_7_and_4() {
        assert_eq!(Distance::ALL.map(|distance| distance.between(&[1.0, 5.0], &[4.0, 1.0])), [5.0, 7.0, 4.0]);
    }

    #[test]
    fn every_value_counts_whatever_the_length() {
        for length in 1..200 {
            let (zeros, twos) = (vec![0.0; length], vec![2.0; length]);
            assert_eq!(squared(&zeros, &twos), 4.0 * length as f32);
            assert_eq!(Distance::Cityblock.between(&zeros, &twos), 2.0 * length as f32);
            assert_eq!(squared_bytes(&vec![0; length], &vec![255; length]), 65_025 * length as u32);
        }
    }

    #[test]
    fn a_distance_equal_to_the_limit_is_within_it() {
        let (zeros, ones) = ([0.0; 100], [1.0; 100]);
        assert_eq!(Distance::Euclidean.within(&zeros, &ones, 10.0), Some(10.0));
        assert_eq!(Distance::Euclidean.within(&zeros, &ones, 9.9), None);
    }
}

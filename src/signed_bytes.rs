//! Directions kept as one signed byte a value: the form of descriptors, and of the vectors in an index.
//!
//! Only cosines are ever taken, so the scale is not kept. Lengths are multiples of 16.

use bytemuck::cast;
use wide::{f32x8, i16x8, i32x4};

use crate::matrix::{LANES, round, set_length};

/// Rounds `vector`, scaled so that its largest value becomes 127.
pub fn quantise(vector: &[f32]) -> Vec<u8> {
    let parts = vector.as_chunks::<LANES>().0.iter().map(|&part| f32x8::from(part));
    let largest = parts.clone().fold(f32x8::splat(1e-18), |largest, part| largest.fast_max(part.abs()));
    let factor = 127.0 / largest.to_array().into_iter().fold(0.0, f32::max);
    let bytes: Vec<[u8; LANES]> = parts.map(|part| round(part * factor).to_array().map(|value| value as u8)).collect();
    bytes.into_flattened()
}

/// The unit vector that `bytes` stand for.
pub fn direction(bytes: &[u8]) -> Vec<f32> {
    let mut vector: Vec<f32> = bytes.iter().map(|&byte| f32::from(byte as i8)).collect();
    set_length(&mut vector, 1.0);
    vector
}

/// A vector widened to 16 bits, to be multiplied with many others.
pub struct Widened(Vec<[i16x8; 2]>);

impl Widened {
    pub fn new(bytes: &[u8]) -> Self {
        Self(bytes.as_chunks().0.iter().map(widen).collect())
    }

    /// Rounds `values`, which must fit 16 bits.
    pub fn rounded(values: &[f32]) -> Self {
        let half = |part: &[f32; 16], first: usize| {
            round(std::array::from_fn::<_, LANES, _>(|at| part[2 * at + first]).into())
        };
        Self(values.as_chunks().0.iter().map(|part| [half(part, 0), half(part, 1)]).collect())
    }

    /// The dot product with `bytes`.
    #[inline]
    pub fn dot(&self, bytes: &[u8]) -> f32 {
        let mut total = i32x4::ZERO;
        for (own, part) in self.0.iter().zip(bytes.as_chunks().0) {
            let other = widen(part);
            total += own[0].dot(other[0]) + own[1].dot(other[1]);
        }
        total.reduce_add() as f32
    }
}

/// One over the length of `bytes`, or zero if they are zero: the factor that turns dot products into cosines.
pub fn inverse_length(bytes: &[u8]) -> f32 {
    let squares = bytes.as_chunks().0.iter().map(widen).map(|[even, odd]| even.dot(even) + odd.dot(odd));
    let squared = squares.fold(i32x4::ZERO, |total, squares| total + squares).reduce_add();
    if squared == 0 { 0.0 } else { 1.0 / (squared as f32).sqrt() }
}

/// The even and the odd bytes, with their signs.
#[inline(always)]
pub fn widen(bytes: &[u8; 16]) -> [i16x8; 2] {
    let pairs: i16x8 = cast(*bytes);
    [(pairs << 8_u32) >> 8_u32, pairs >> 8_u32]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_survive_rounding_and_multiplying() {
        let bytes = quantise(&[-4.0, 3.0, 1.0, -1.0].repeat(4));
        assert_eq!(bytes, [-127_i8, 95, 32, -32].map(|value| value as u8).repeat(4));
        assert_eq!(Widened::new(&bytes).dot(&[1, 2, 255, 3].repeat(4)), 4.0 * (-127.0 + 190.0 - 32.0 - 96.0));
        assert_eq!(Widened::rounded(&[1000.4, -2.6].repeat(8)).dot(&[1, 2].repeat(8)), 8.0 * (1000.0 - 6.0));
        assert_eq!(inverse_length(&[254; 16]), 0.125);
    }
}

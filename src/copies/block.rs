//! Blocks of 8x8 values, as JPEG sees them.

use std::array::from_fn;
use std::f32::consts::PI;
use std::sync::LazyLock;

use bytemuck::cast;
use wide::f32x8;

use crate::matrix::dot;

/// The side of a block.
pub const SIDE: u32 = 8;

/// Values, or the strengths of cosine waves, in reading order.
pub type Block = [f32; 64];

/// The orthonormal cosine waves, one to a row, and the transpose of that.
static WAVES: LazyLock<[Block; 2]> = LazyLock::new(|| {
    let wave = |frequency: usize, place: usize| match frequency {
        0 => 0.125f32.sqrt(),
        _ => 0.5 * libm::cosf((2 * place + 1) as f32 * frequency as f32 * PI / 16.0),
    };
    [from_fn(|index| wave(index / 8, index % 8)), from_fn(|index| wave(index % 8, index / 8))]
});

fn product(left: &Block, right: &Block) -> Block {
    let terms: [f32x8; 8] = cast(*right);
    let row =
        |weights: &[f32; 8]| terms.iter().zip(weights).fold(f32x8::ZERO, |sum, (term, weight)| sum + *term * *weight);
    cast::<[f32x8; 8], _>(from_fn(|index| row(&left.as_chunks().0[index])))
}

/// JPEG's cosine transform. It keeps the sum of squares.
pub fn transformed(values: &Block) -> Block {
    product(&product(&WAVES[0], values), &WAVES[1])
}

/// Undoes [`transformed`].
pub fn restored(coefficients: &Block) -> Block {
    product(&product(&WAVES[1], coefficients), &WAVES[0])
}

/// By how much each coefficient lies outside its `allowance`.
pub fn beyond(coefficients: &Block, allowance: &Block) -> Block {
    from_fn(|index| coefficients[index] - coefficients[index].clamp(-allowance[index], allowance[index]))
}

/// The mean.
pub fn mean(values: &Block) -> f32 {
    dot(values, &[1.0 / 64.0; 64])
}

/// The mean square.
pub fn power(values: &Block) -> f32 {
    dot(values, values) / 64.0
}

/// The standard deviation.
pub fn contrast(values: &Block) -> f32 {
    let mean = mean(values);
    power(&values.map(|value| value - mean)).sqrt()
}

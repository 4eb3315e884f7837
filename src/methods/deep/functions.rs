//! The steps between the matrix products. They only add, multiply and divide, so every processor gives the same bits.

use bytemuck::cast;
use wide::{f32x8, i32x8};

use super::{TOKEN, WIDTH};
use crate::matrix::total;
use crate::methods::NetworkError;
use crate::methods::tensors::Tensors;

/// With which the network was trained.
const LAYER_NORM_EPSILON: f32 = 1e-6;

/// Gives each token a mean of 0 and a variance of 1, and then a learnt gain and bias for each value.
pub struct LayerNorm {
    gains: Vec<f32x8>,
    biases: Vec<f32x8>,
}

impl LayerNorm {
    pub fn load(tensors: &Tensors, name: &str) -> Result<Self, NetworkError> {
        let read = |part| tensors.tensor(name, part, WIDTH).map(|values| bytemuck::pod_collect_to_vec(&values));
        Ok(Self { gains: read("weight")?, biases: read("bias")? })
    }

    pub fn apply(&self, tokens: &[f32x8], normalised: &mut Vec<f32x8>) {
        normalised.clear();
        for token in tokens.chunks_exact(TOKEN) {
            let mean = total(token.iter().fold(f32x8::ZERO, |sum, &part| sum + part)) / WIDTH as f32;
            let squares = token.iter().fold(f32x8::ZERO, |sum, &part| sum + (part - mean) * (part - mean));
            let factor = 1.0 / (total(squares) / WIDTH as f32 + LAYER_NORM_EPSILON).sqrt();
            let parts = token.iter().zip(&self.gains).zip(&self.biases);
            normalised.extend(parts.map(|((&part, &gain), &bias)| (part - mean) * factor * gain + bias));
        }
    }
}

#[inline(always)]
fn polynomial<const TERMS: usize>(coefficients: [f32; TERMS], x: f32x8) -> f32x8 {
    let mut value = f32x8::splat(coefficients[TERMS - 1]);
    for term in (0..TERMS - 1).rev() {
        value = value * x + coefficients[term];
    }
    value
}

/// `x` times the normal distribution's integral up to `x`. The integral is a polynomial fitted from -4 to 4.
#[inline(always)]
pub fn gelu(x: f32x8) -> f32x8 {
    const ODD_TERMS: [f32; 8] = [
        0.398_253_14,
        -6.516_944e-2,
        9.095_61e-3,
        -8.967_746_4e-4,
        5.926_364_6e-5,
        -2.446_635_3e-6,
        5.571_503e-8,
        -5.177_855_4e-10,
    ];
    let floored = x.fast_max(f32x8::splat(-4.0));
    let within = floored.fast_min(f32x8::splat(4.0));
    floored * (within * polynomial(ODD_TERMS, within * within) + 0.5)
}

/// Two to the power of `x`, which is at most 0.
#[inline(always)]
pub fn exp2(x: f32x8) -> f32x8 {
    use std::f32::consts::LN_2 as L;
    const TAYLOR: [f32; 5] = [1.0, L, L * L / 2.0, L * L * L / 6.0, L * L * L * L / 24.0];
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits, from where it is added to the exponent.
    let (x, shift) = (x.fast_max(f32x8::splat(-40.0)), f32x8::splat(12_582_912.0));
    let shifted = x + shift;
    cast(cast::<_, i32x8>(polynomial(TAYLOR, x - (shifted - shift))) + (cast::<_, i32x8>(shifted) << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_polynomials_follow_the_exact_functions() {
        for x in (-3000..3000).map(|step| step as f32 / 100.0) {
            let exact = x * (1.0 + libm::erff(x / std::f32::consts::SQRT_2)) / 2.0;
            assert!((gelu(f32x8::splat(x)).to_array()[0] - exact).abs() < 3e-4, "GELU of {x}");
            assert!((exp2(f32x8::splat(-x.abs())).to_array()[0] / libm::exp2f(-x.abs()) - 1.0).abs() < 1e-4, "2^{x}");
        }
    }
}

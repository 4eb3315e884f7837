//! Attention: each token takes a weighted mean of all tokens' *values*, by how well its *query* fits their *keys*.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x8;

use super::functions::exp2;
use super::{TOKEN, TOKENS, WIDTH};
use crate::matrix::{LANES, Matrix, add_scaled, total};

/// Each head attends by itself, with its own part of every query, key and value.
const HEADS: usize = 6;
const HEAD_WIDTH: usize = WIDTH / HEADS;
const HEAD: usize = HEAD_WIDTH / LANES;
const PADDED_TOKENS: usize = TOKENS.next_multiple_of(LANES);

/// Memory that is reused from block to block.
#[derive(Default)]
pub struct Attention {
    left: Matrix,
    right: Matrix,
    gathered: Vec<f32x8>,
    weights: Vec<f32x8>,
    of_class_token: Vec<f32>,
}

impl Attention {
    /// Fills `mixed` with a token for each of `queries`.
    pub fn apply(&mut self, [queries, keys, values]: &[Vec<f32x8>; 3], mixed: &mut Vec<f32x8>) {
        mixed.resize(queries.len(), f32x8::ZERO);
        self.of_class_token = vec![0.0; TOKENS];
        for head in 0..HEADS {
            let sums = self.weigh(queries, keys, head);
            add_scaled(&mut self.of_class_token, cast_slice(&self.weights), 1.0 / sums[0]);

            self.gathered.clear();
            self.gathered.resize(HEAD_WIDTH * PADDED_TOKENS / LANES, f32x8::ZERO);
            let transposed: &mut [[f32; PADDED_TOKENS]] =
                cast_slice_mut::<_, f32>(&mut self.gathered).as_chunks_mut().0;
            for (token, part) in parts(values, head).enumerate() {
                transposed.iter_mut().zip(cast_slice(part)).for_each(|(line, &value)| line[token] = value);
            }
            self.right.refill(cast_slice(&self.gathered), PADDED_TOKENS);
            self.left.refill(cast_slice(&self.weights), PADDED_TOKENS);
            let shares: Vec<f32> = sums.iter().map(|sum| 1.0 / sum).collect();
            for (index, panel) in self.right.panels().iter().enumerate() {
                panel.multiply(&self.left, |token, mix| {
                    mixed[token * TOKEN + head * HEAD + index] = mix * shares[token]
                });
            }
        }
    }

    /// How much the class token took from each token in the latest call, summed over the heads.
    pub fn of_class_token(&self) -> &[f32] {
        &self.of_class_token
    }

    /// Sets each query's weights, and gives the sums by which they have yet to be divided.
    fn weigh(&mut self, queries: &[f32x8], keys: &[f32x8], head: usize) -> Vec<f32> {
        const LINE: usize = PADDED_TOKENS / LANES;
        for (matrix, tokens) in [(&mut self.left, queries), (&mut self.right, keys)] {
            self.gathered.clear();
            parts(tokens, head).for_each(|part| self.gathered.extend_from_slice(part));
            matrix.refill(cast_slice(&self.gathered), HEAD_WIDTH);
        }
        self.weights.resize(self.left.len() * LINE, f32x8::ZERO);
        for (index, panel) in self.right.panels().iter().enumerate() {
            panel.multiply(&self.left, |query, fits| self.weights[query * LINE + index] = fits);
        }
        let sharpness = std::f32::consts::LOG2_E / (HEAD_WIDTH as f32).sqrt();
        let softmax = |line: &mut [f32x8]| {
            cast_slice_mut(line)[TOKENS..].fill(-1e30_f32);
            let best = line.iter().fold(line[0], |best, &fits| best.fast_max(fits));
            let best = best.to_array().into_iter().fold(f32::MIN, f32::max);
            total(line.iter_mut().fold(f32x8::ZERO, |sum, fits| {
                *fits = exp2((*fits - best) * sharpness);
                sum + *fits
            }))
        };
        self.weights.chunks_exact_mut(LINE).map(softmax).collect()
    }
}

/// One head's part of each token.
fn parts(tokens: &[f32x8], head: usize) -> impl Iterator<Item = &[f32x8]> {
    tokens.chunks_exact(TOKEN).map(move |token| &token[head * HEAD..][..HEAD])
}

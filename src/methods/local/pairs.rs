//! Pairing the features of two pictures by their looks alone.

use wide::f32x8;

use super::codebook::DIMENSIONS;
use super::features::Features;
use crate::matrix::Matrix;

/// A feature is paired if its nearest in the query is at most this share as far away as the second nearest.
const MOST_DOUBT: f32 = 0.92;

/// A feature of the query and one of a stored picture, by their numbers.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub query: usize,
    pub stored: usize,
    /// The distance between them over that to the runner-up. It is near 1 in repeated texture.
    pub doubt: f32,
}

/// One-to-one pairs, surest first. `query` holds the query's vectors.
pub fn pairs(query: &Matrix, stored: &Features) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for panel in Matrix::new(stored.vectors.as_flattened(), DIMENSIONS).panels() {
        let (mut best, mut second, mut nearest) = (f32x8::splat(-1.0), f32x8::splat(-1.0), f32x8::ZERO);
        panel.multiply(query, |row, cosines| {
            nearest = cosines.simd_gt(best).select(f32x8::splat(row as f32), nearest);
            second = second.fast_max(best.fast_min(cosines));
            best = best.fast_max(cosines);
        });
        let doubts = ((f32x8::splat(1.001) - best) / (f32x8::splat(1.001) - second)).sqrt().to_array();
        for (doubt, query) in doubts.into_iter().zip(nearest.to_array()) {
            pairs.push(Pair { query: query as usize, stored: pairs.len(), doubt });
        }
    }
    pairs.truncate(stored.vectors.len());
    pairs.retain(|pair| pair.doubt <= MOST_DOUBT);
    pairs.sort_by(|a, b| a.doubt.total_cmp(&b.doubt));
    let mut taken = vec![false; query.len()];
    pairs.retain(|pair| !std::mem::replace(&mut taken[pair.query], true));
    pairs
}

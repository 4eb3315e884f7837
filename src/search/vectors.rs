//! Descriptors that are plain vectors: codebooks and histograms.

use super::{Example, Pairwise};
use crate::distance::Distance;

/// Vectors of one length, by slot.
#[derive(Default)]
pub struct Vectors {
    values: Vec<f32>,
    length: usize,
}

impl Vectors {
    /// All vectors, one after another.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The vector in `slot`.
    #[inline]
    pub fn get(&self, slot: usize) -> &[f32] {
        &self.values[slot * self.length..][..self.length]
    }
}

impl Pairwise for Vectors {
    type Probe = Vec<f32>;

    fn count(&self) -> usize {
        self.values.len() / self.length.max(1)
    }

    fn add(&mut self, row: &[u8]) {
        let vector = self.probe(&Example::Outside(row));
        self.length = vector.len();
        self.values.extend(vector);
    }

    fn probe(&self, example: &Example) -> Vec<f32> {
        match example {
            Example::Stored(slot) => self.get(*slot as usize).to_vec(),
            Example::Outside(row) => bytemuck::pod_collect_to_vec(row),
        }
    }

    #[inline]
    fn cost(&self, probe: &Vec<f32>, slot: usize, distance: Distance) -> f32 {
        distance.between(probe, self.get(slot))
    }

    #[inline]
    fn cost_within(&self, probe: &Vec<f32>, slot: usize, distance: Distance, limit: f32) -> Option<f32> {
        distance.within(probe, self.get(slot), limit)
    }

    fn score_of(cost: f32) -> f64 {
        f64::from(cost)
    }
}

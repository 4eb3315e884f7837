//! Methods that compare two descriptors directly.
//!
//! With several examples, a record's cost is that to the nearest one. A record that is nearer to an unwanted example
//! than to any wanted one has its cost multiplied by the ratio of the two, so a copy of that example is not found.

use super::{Example, Nearest, Query};
use crate::distance::Distance;

/// Descriptors that can be compared one pair at a time.
pub trait Pairwise {
    /// An example, ready to be compared.
    type Probe;

    /// The number of slots.
    fn count(&self) -> usize;
    /// Gives `row` the next slot.
    fn add(&mut self, row: &[u8]);
    /// Prepares an example.
    fn probe(&self, example: &Example) -> Self::Probe;
    /// The cost of a pair, compared in full.
    fn cost(&self, probe: &Self::Probe, slot: usize, distance: Distance) -> f32;
    /// Exactly [`Self::cost`], or `None` as soon as that is sure to exceed `limit`.
    fn cost_within(&self, probe: &Self::Probe, slot: usize, distance: Distance, limit: f32) -> Option<f32>;
    /// A cost in the unit that users see.
    fn score_of(cost: f32) -> f64;
}

/// A query, ready to meet the records of `P`.
pub(super) struct Comparison<'a, P: Pairwise> {
    records: &'a P,
    like: Vec<P::Probe>,
    unlike: Vec<P::Probe>,
    distance: Distance,
}

impl<'a, P: Pairwise> Comparison<'a, P> {
    pub fn new(records: &'a P, query: &Query) -> Self {
        let probes = |examples: &[Example]| examples.iter().map(|example| records.probe(example)).collect();
        Self { records, like: probes(query.like), unlike: probes(query.unlike), distance: query.distance }
    }

    #[inline]
    fn demoted(&self, slot: usize, cost: f32) -> f32 {
        let costs = self.unlike.iter().map(|probe| self.records.cost(probe, slot, self.distance));
        let unwanted = costs.fold(f32::INFINITY, smaller);
        if unwanted < cost { cost * (cost / unwanted) } else { cost }
    }

    #[inline]
    fn cost(&self, slot: usize) -> f32 {
        let costs = self.like.iter().map(|probe| self.records.cost(probe, slot, self.distance));
        self.demoted(slot, costs.fold(f32::INFINITY, smaller))
    }

    pub fn all_costs(&self, costs: &mut Vec<f32>) {
        costs.clear();
        costs.extend((0..self.records.count()).map(|slot| self.cost(slot)));
    }

    pub fn offer(&self, slots: impl Iterator<Item = u32>, exhaustive: bool, nearest: &mut Nearest) {
        slots.for_each(|slot| {
            if !nearest.admits(slot) {
                return;
            }
            if exhaustive {
                return nearest.offer(slot, self.cost(slot as usize));
            }
            let within = |probe| self.records.cost_within(probe, slot as usize, self.distance, nearest.threshold());
            if let Some(cost) = self.like.iter().filter_map(within).reduce(smaller) {
                nearest.offer(slot, self.demoted(slot as usize, cost));
            }
        });
    }
}

/// `f32::min` is a library call in wasm, for the sake of NaNs that never occur here.
#[inline]
fn smaller(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

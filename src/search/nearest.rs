//! Keeping the nearest few of many records.

use std::collections::BinaryHeap;

/// The rank of a slot that must not be found.
pub const EXCLUDED: u32 = u32::MAX;

/// The best records offered so far. The outcome does not depend on the order of the offers.
pub struct Nearest<'a> {
    /// Each slot's place in the collection's order, which breaks ties.
    ranks: &'a [u32],
    limit: usize,
    kept: BinaryHeap<(u64, u32)>,
    threshold: f32,
    /// How many records were compared in full.
    pub compared: usize,
}

impl<'a> Nearest<'a> {
    /// Keeps at most `limit` of the slots whose rank is not [`EXCLUDED`].
    pub fn new(ranks: &'a [u32], limit: usize) -> Self {
        Self { ranks, limit, kept: BinaryHeap::new(), threshold: f32::MAX, compared: 0 }
    }

    /// A number that sorts as (cost, rank) does.
    #[inline]
    pub fn key(cost: f32, rank: u32) -> u64 {
        let bits = (cost + 0.0).to_bits();
        u64::from(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)) << 32 | u64::from(rank)
    }

    fn cost_of(key: u64) -> f32 {
        let bits = (key >> 32) as u32;
        f32::from_bits(if bits >> 31 == 1 { bits ^ 1 << 31 } else { !bits })
    }

    /// Whether `slot` may be found.
    #[inline]
    pub fn admits(&self, slot: u32) -> bool {
        self.ranks[slot as usize] != EXCLUDED
    }

    /// No record with a higher cost can still be kept.
    #[inline]
    pub fn threshold(&self) -> f32 {
        self.threshold
    }

    /// Considers one admitted record. An infinite cost means that it is not found.
    #[inline]
    pub fn offer(&mut self, slot: u32, cost: f32) {
        self.compared += 1;
        if cost <= self.threshold {
            self.keep(slot, cost);
        }
    }

    fn keep(&mut self, slot: u32, cost: f32) {
        self.kept.push((Self::key(cost, self.ranks[slot as usize]), slot));
        if self.kept.len() > self.limit {
            self.kept.pop();
            self.threshold = self.kept.peek().map_or(f32::MIN, |(key, _)| Self::cost_of(*key));
        }
    }

    /// Slots and costs, nearest first.
    pub fn into_sorted(self) -> Vec<(u32, f32)> {
        self.kept.into_sorted_vec().into_iter().map(|(key, slot)| (slot, Self::cost_of(key))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negative_costs_come_first_and_ties_go_by_rank() {
        let mut nearest = Nearest::new(&[3, 2, 1, 0], 3);
        [(0, 1.5), (1, -2.0), (2, 1.5), (3, 9.0)].into_iter().for_each(|(slot, cost)| nearest.offer(slot, cost));
        assert_eq!(nearest.into_sorted(), [(1, -2.0), (2, 1.5), (0, 1.5)]);
    }
}

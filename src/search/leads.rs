//! What local features say of a search, laid over the similarities that a graph gives.

use crate::graph::COPY_SCORE;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A confirmed picture scores at least this, and in such a search no other does.
const CONFIRMED_SCORE: f32 = COPY_SCORE;
/// Keeps pictures of all but equal score in their order.
const STEP: f32 = 1e-5;

/// The pictures that go ahead of the look-alikes, by id or by slot.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Leads {
    /// Confirmed matches, best first.
    pub confirmed: Vec<u32>,
    /// Those that fell just short.
    pub likely: Vec<u32>,
    /// The nearest by plain cosine. Re-ranking may push each down to twice its rank, and no further.
    pub nearest: Vec<u32>,
}

impl Leads {
    /// The same pictures under other numbers, less those that have none.
    pub fn renumbered(&self, number: impl Fn(u32) -> Option<u32>) -> Self {
        let all = |list: &[u32]| list.iter().filter_map(|old| number(*old)).collect();
        Self { confirmed: all(&self.confirmed), likely: all(&self.likely), nearest: all(&self.nearest) }
    }

    /// Changes each slot's similarity so that sorting by it gives this order. Confirmed copies stay first.
    pub fn apply(&self, scores: &mut [f32]) {
        let own: Vec<f32> = self.confirmed.iter().map(|slot| scores[*slot as usize]).collect();
        let mut best = scores.to_vec();
        if self.nearest.len() < best.len() {
            best.select_nth_unstable_by(self.nearest.len(), |a, b| b.total_cmp(a));
            best.truncate(self.nearest.len() + 1);
        }
        best.sort_unstable_by(|a, b| b.total_cmp(a));
        for (slot, score) in self.nearest.iter().zip(&best) {
            scores[*slot as usize] = scores[*slot as usize].max(score.min(COPY_SCORE).next_down());
        }
        let top = best.first().map_or(0.0, |top| top.min(COPY_SCORE - 0.01));
        if !self.confirmed.is_empty() && best[0] > top {
            scores.iter_mut().for_each(|score| *score *= top / best[0]);
        }
        for (slot, place) in self.likely.iter().rev().zip(1..) {
            scores[*slot as usize] = scores[*slot as usize].max(top + STEP * place as f32);
        }
        for ((slot, own), place) in self.confirmed.iter().zip(own).rev().zip(0..) {
            scores[*slot as usize] = own.max(CONFIRMED_SCORE + STEP * place as f32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(leads: Leads, mut scores: Vec<f32>) -> Vec<usize> {
        leads.apply(&mut scores);
        let mut slots: Vec<usize> = (0..scores.len()).collect();
        slots.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
        slots
    }

    #[test]
    fn a_confirmed_copy_leads_the_other_matches_and_then_come_the_likely_and_the_look_alikes() {
        let leads = Leads { confirmed: vec![5, 4, 1], likely: vec![6, 3], nearest: Vec::new() };
        assert_eq!(order(leads, vec![0.99, 0.95, 0.8, 0.3, 0.2, 0.1, 0.0]), [1, 5, 4, 6, 3, 0, 2]);
    }

    #[test]
    fn the_nearest_by_plain_cosine_come_no_later_than_twice_their_rank() {
        let leads = Leads { nearest: vec![6, 0, 5], ..Leads::default() };
        assert_eq!(order(leads, vec![0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1]), [0, 6, 1, 2, 5, 3, 4]);
    }
}

//! Taking one picture's score apart.

use super::index::Index;
use super::links::{best_first, merge};
use super::search::{Example, UNLIKE_WEIGHT};
use super::space::Part;
use crate::matrix::dot;

/// The terms of a score from [`Index::scores`]. They add up to it.
pub struct Terms {
    /// From the picture's own cosine with the examples.
    pub cosine: f32,
    /// From each picture that walks from both sides reach, largest first.
    pub carriers: Vec<(u32, f32)>,
    /// What its likeness to the unwanted examples takes away.
    pub unwanted: f32,
    /// What puts an example, a copy of one, or its nearest picture first.
    pub lead: f32,
}

impl Index {
    /// The terms of the score of `slot`.
    pub fn terms(&self, like: &[Example], unlike: &[Example], rerank: bool, slot: u32) -> Terms {
        let (wanted, slot) = (self.likeness(like, rerank), slot as usize);
        let ceiling = wanted.ceiling();
        let mut carriers = Vec::new();
        for (profile, factor) in &wanted.rounds {
            carriers.extend(self.walks.profile(slot).filter_map(|(carrier, own)| {
                let place = profile.binary_search_by_key(&carrier, |entry| entry.0).ok()?;
                Some((carrier, own * profile[place].1 * factor * ceiling))
            }));
        }
        merge(&mut carriers);
        carriers.sort_by(best_first);
        let disliked =
            if unlike.is_empty() { 0.0 } else { -UNLIKE_WEIGHT * self.likeness(unlike, rerank).scores[slot] };
        let mut scores = Vec::new();
        self.scores(like, unlike, rerank, &mut scores);
        Terms {
            cosine: wanted.scores[slot] * ceiling - carriers.iter().map(|carrier| carrier.1).sum::<f32>(),
            carriers,
            unwanted: disliked * ceiling,
            lead: scores[slot] - (wanted.scores[slot] + disliked) * ceiling,
        }
    }

    /// Each part's share of the mean plain cosine of the `examples` with the picture in `slot`, whose row is `row`.
    ///
    /// A vector is the sum of what its parts add, so a cosine is a sum over all pairs of parts. Where two different
    /// parts meet, each gets half.
    pub fn part_shares(&self, examples: &[&[u8]], slot: u32, row: &[u8]) -> Vec<(Part, f32)> {
        let own = self.space.place_parts(row);
        let mut shares: Vec<(Part, f32)> = self.space.axes.recipe.lengths().iter().map(|part| (part.0, 0.0)).collect();
        for example in examples {
            for (first, vector) in self.space.place_parts(example).iter().enumerate() {
                for (second, other) in own.iter().enumerate() {
                    let half = dot(vector, other) / (2 * examples.len()) as f32;
                    shares[first].1 += half;
                    shares[second].1 += half;
                }
            }
        }
        // The index holds vectors rounded to bytes, which moves a cosine by about a thousandth.
        let outside: Vec<Example> = examples.iter().map(|row| Example::Outside(row)).collect();
        let cosine = self.likeness(&outside, false).scores[slot as usize];
        let rounding = (cosine - shares.iter().map(|share| share.1).sum::<f32>()) / shares.len() as f32;
        shares.into_iter().map(|(part, share)| (part, share + rounding)).collect()
    }
}

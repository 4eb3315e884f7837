//! From examples to a score for every picture.

use super::index::{Index, Miniature, NEIGHBOURS, miniature_of};
use super::links::Shortlist;
use crate::distance::squared_bytes;
use crate::matrix::add_scaled;

/// A copy's miniature differs from the example's by at most this mean squared error, in grey levels.
const COPY_ERROR: f32 = 2.0;
/// And its cosine is at least this share of the best other picture's, as a miniature shows neither colour nor detail.
const COPY_COSINE_SHARE: f32 = 0.7;
/// Copies score more than this, and no other picture does.
pub const COPY_SCORE: f32 = 0.9;
/// The cosine's part in a re-ranked score. It orders the pictures that the graph does not reach.
const COSINE_SHARE: f32 = 0.02;
/// How much of its likeness to the unwanted examples a picture loses.
pub(super) const UNLIKE_WEIGHT: f32 = 0.5;

/// A picture to search by.
#[derive(Clone, Copy, Debug)]
pub enum Example<'a> {
    /// The picture in this slot.
    Stored(u32),
    /// The row of a picture that need not be in the index.
    Outside(&'a [u8]),
}

/// What several examples say together.
pub(super) struct Likeness {
    /// For each slot, from about 0 to 1.
    pub scores: Vec<f32>,
    /// The pictures that come first whatever the graph says, with their final scores.
    leaders: Vec<(u32, f32)>,
    /// The profile of each round, and what its overlap with a slot's profile counts for in `scores`.
    pub rounds: Vec<(Vec<(u32, f32)>, f32)>,
}

impl Likeness {
    /// The factor that keeps all other pictures below the leaders.
    pub fn ceiling(&self) -> f32 {
        let lowest = self.leaders.iter().map(|leader| leader.1).reduce(f32::min);
        lowest.map_or(1.0, |lowest| lowest.min(COPY_SCORE) * 0.99)
    }
}

impl Index {
    /// Fills `scores` with each slot's similarity, from about 0 to 1, to the pictures that results should be `like`,
    /// less some of that to those that they should be `unlike`. Without `rerank`, similarity is the mean plain cosine.
    ///
    /// With it, a stored example scores 1 and the copies of any example over 0.9. An example without a copy is followed
    /// by its nearest picture, which scores its cosine. All others score less than these.
    ///
    /// Scores can fall below 0, and a stored example in `unlike` scores -1.
    ///
    /// # Panics
    /// If a slot does not exist, or a row is not of [`super::Recipe::row_bytes`].
    pub fn scores(&self, like: &[Example], unlike: &[Example], rerank: bool, scores: &mut Vec<f32>) {
        let wanted = self.likeness(like, rerank);
        let ceiling = wanted.ceiling();
        *scores = wanted.scores;
        if !unlike.is_empty() {
            add_scaled(scores, &self.likeness(unlike, rerank).scores, -UNLIKE_WEIGHT);
        }
        scores.iter_mut().for_each(|score| *score *= ceiling);
        for (slot, score) in wanted.leaders {
            scores[slot as usize] = scores[slot as usize].max(score);
        }
        for example in unlike {
            if let Example::Stored(slot) = *example {
                scores[slot as usize] = -1.0;
            }
        }
    }

    pub(super) fn likeness(&self, examples: &[Example], rerank: bool) -> Likeness {
        let (mut scores, mut leaders, mut profile) = (vec![0.0; self.len()], Vec::new(), Vec::new());
        // The graph is trusted less as appended pictures, which it was not built on, make up more of the collection.
        let graph_share = if rerank { (1.0 - COSINE_SHARE) * self.built as f32 / self.len() as f32 } else { 0.0 };
        for &example in examples {
            let (vector, miniature) = match example {
                Example::Stored(slot) => (self.vectors[slot as usize], self.miniatures[slot as usize]),
                Example::Outside(row) => (self.vector_of(row), miniature_of(row)),
            };
            let cosines = if rerank { self.cosines(&vector) } else { self.plain_cosines(&vector) };
            add_scaled(&mut scores, &cosines, (1.0 - graph_share) / examples.len() as f32);
            if rerank {
                let nearest = Shortlist::of(&cosines, NEIGHBOURS);
                match example {
                    Example::Stored(slot) => profile.extend(self.walks.profile(slot as usize)),
                    Example::Outside(_) => profile.extend(self.walks.borrowed_profile(&nearest)),
                }
                if let Some(&(slot, cosine)) = nearest.first().filter(|nearest| nearest.1 > 0.0) {
                    leaders.push((slot, cosine.min(COPY_SCORE)));
                    let is_other = |slot: u32| !matches!(example, Example::Stored(own) if own == slot);
                    let best_other =
                        nearest.iter().find(|near| is_other(near.0) && near.1 > 0.0).map_or(cosine, |near| near.1);
                    leaders.extend(self.copies(&miniature, &cosines, best_other * COPY_COSINE_SHARE));
                }
            }
        }
        let mut rounds = Vec::new();
        if rerank {
            rounds = self.walks.add_overlaps(profile, graph_share, &mut scores).into();
        }
        Likeness { scores, leaders, rounds }
    }

    /// The pictures with about this miniature and at least this cosine, scored from [`COPY_SCORE`] to 1.
    fn copies(&self, miniature: &Miniature, cosines: &[f32], least_cosine: f32) -> Vec<(u32, f32)> {
        let candidates = (0..).zip(cosines).filter(|(_, cosine)| **cosine >= least_cosine);
        let score = |(slot, cosine): (u32, &f32)| {
            let error = squared_bytes(miniature, &self.miniatures[slot as usize]) as f32 / miniature.len() as f32;
            // The cosine decides between miniatures that are all but equal, as those of screenshots are.
            let flaw = (error / COPY_ERROR + (1.0 - cosine).max(0.0)) / 2.0;
            (error <= COPY_ERROR).then_some((slot, 1.0 - (1.0 - COPY_SCORE) * flaw))
        };
        candidates.filter_map(score).collect()
    }
}

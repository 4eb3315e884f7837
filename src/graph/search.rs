//! From examples to a score for every picture.

use super::index::{Index, NEIGHBOURS};
use super::links::{Link, Shortlist, add_links, keep_best, merge};
use crate::matrix::add_scaled;

/// From this cosine on, a picture is taken for a copy of the example, and the graph has no say.
const COPY_COSINE: f32 = 0.9;
/// The plain cosine's part in a re-ranked score. It orders the pictures that the graph does not reach.
const COSINE_SHARE: f32 = 0.02;
/// The second round's part.
const SECOND_ROUND_SHARE: f32 = 0.1;
/// Results of the first round that are the examples of the second.
const SECOND_ROUND_EXAMPLES: usize = 256;
/// How much of its likeness to the unwanted examples a picture loses.
const UNLIKE_WEIGHT: f32 = 0.5;

/// A picture to search by.
#[derive(Clone, Copy, Debug)]
pub enum Example<'a> {
    /// The picture in this slot.
    Stored(u32),
    /// The row of a picture that need not be in the index.
    Outside(&'a [u8]),
}

/// What several examples say together about each slot.
struct Likeness {
    /// From about 0 to 1.
    scores: Vec<f32>,
    /// Each example's copies, or else its one nearest picture, with their cosines.
    closest: Vec<(u32, f32)>,
}

impl Index {
    /// Fills `scores` with each slot's similarity, from about 0 to 1, to the pictures that results should be `like`,
    /// less some of that to those that they should be `unlike`. Without `rerank`, similarity is the mean cosine.
    ///
    /// With it, an example's copies and its nearest picture keep their cosines, and all others score below them.
    ///
    /// # Panics
    /// If a slot does not exist, or a row is not of [`super::Recipe::row_bytes`].
    pub fn scores(&self, like: &[Example], unlike: &[Example], rerank: bool, scores: &mut Vec<f32>) {
        let wanted = self.likeness(like, rerank);
        *scores = wanted.scores;
        if !unlike.is_empty() {
            add_scaled(scores, &self.likeness(unlike, rerank).scores, -UNLIKE_WEIGHT);
        }
        let ceiling = wanted.closest.iter().map(|entry| entry.1).fold(1.0, f32::min);
        if rerank && ceiling > 0.0 {
            scores.iter_mut().for_each(|score| *score *= ceiling.min(COPY_COSINE));
            for (slot, cosine) in wanted.closest {
                scores[slot as usize] = scores[slot as usize].max(cosine);
            }
        }
    }

    fn likeness(&self, examples: &[Example], rerank: bool) -> Likeness {
        let (mut scores, mut closest, mut profile) = (vec![0.0; self.len()], Vec::new(), Vec::new());
        let share = if rerank { COSINE_SHARE } else { 1.0 } / examples.len() as f32;
        for &example in examples {
            let cosines = match example {
                Example::Stored(slot) => self.cosines(&self.vectors[slot as usize]),
                Example::Outside(row) => self.cosines(&self.vector_of(row)),
            };
            add_scaled(&mut scores, &cosines, share);
            if rerank {
                let nearest = Shortlist::of(&cosines, NEIGHBOURS);
                match example {
                    Example::Stored(slot) => profile.extend(Link::unpack(&self.profiles[slot as usize])),
                    Example::Outside(_) => profile.extend(self.borrowed_profile(&nearest)),
                }
                closest.extend(nearest.first());
                closest.extend((0..).zip(cosines).filter(|(_, cosine)| *cosine >= COPY_COSINE));
            }
        }
        if rerank {
            merge(&mut profile);
            let first = self.overlaps(profile.into_iter());
            let second = self.overlaps(self.profile_of_results(&first));
            add_scaled(&mut scores, &first, 1.0 - COSINE_SHARE - SECOND_ROUND_SHARE);
            add_scaled(&mut scores, &second, SECOND_ROUND_SHARE);
        }
        Likeness { scores, closest }
    }

    /// The dot product of `profile` with each slot's, scaled so that the largest is 1.
    fn overlaps(&self, profile: impl Iterator<Item = (u32, f32)>) -> Vec<f32> {
        let mut overlaps = vec![0.0; self.len()];
        profile.for_each(|(slot, weight)| add_links(&mut overlaps, &self.holders[slot as usize], weight));
        let factor =
            1.0 / overlaps.iter().fold(1e-18, |largest, &overlap| if overlap > largest { overlap } else { largest });
        overlaps.iter_mut().for_each(|overlap| *overlap *= factor);
        overlaps
    }

    /// The sum of the best results' profiles. It reaches across categories far larger than one profile.
    fn profile_of_results(&self, scores: &[f32]) -> impl Iterator<Item = (u32, f32)> {
        let mut results: Vec<(u32, f32)> = positive(scores.iter().copied()).collect();
        keep_best(&mut results, SECOND_ROUND_EXAMPLES);
        let mut profile = vec![0.0; self.len()];
        results.iter().for_each(|&(slot, score)| add_links(&mut profile, &self.profiles[slot as usize], score.sqrt()));
        positive(profile.into_iter())
    }
}

fn positive(values: impl Iterator<Item = f32>) -> impl Iterator<Item = (u32, f32)> {
    (0..).zip(values).filter(|(_, value)| *value > 0.0)
}

//! Re-ranking: how much each picture's diffusion profile overlaps a query's.

use super::diffusion::{self, PROFILE_LENGTH};
use super::links::{Link, add_links, keep_best, merge, normalise};
use crate::matrix::add_scaled;

/// The second round's part in what the graph says.
const SECOND_ROUND_SHARE: f32 = 0.1;
/// Results of the first round that are the examples of the second.
const SECOND_ROUND_EXAMPLES: usize = 256;

/// Where a walk along the neighbour graph leads from each picture.
#[derive(Clone)]
pub struct Walks {
    pub(super) profiles: Vec<[Link; PROFILE_LENGTH]>,
    /// For each picture, those in whose profiles it occurs: the inverted file.
    holders: Vec<Vec<Link>>,
}

impl Walks {
    /// From each picture's nearest others, with their similarities of at most 1.
    pub fn new(nearest: &[Vec<(u32, f32)>]) -> Self {
        Self::of(diffusion::profiles(nearest, &mut |_| ()))
    }

    pub(super) fn of(profiles: Vec<[Link; PROFILE_LENGTH]>) -> Self {
        let mut counts = vec![0; profiles.len()];
        profiles.iter().for_each(|profile| Link::unpack(profile).for_each(|(slot, _)| counts[slot as usize] += 1));
        let mut walks = Self { profiles, holders: counts.into_iter().map(Vec::with_capacity).collect() };
        (0..walks.profiles.len()).for_each(|slot| walks.enter(slot));
        walks
    }

    /// Gives the next slot this profile.
    pub(super) fn push(&mut self, profile: &[(u32, f32)]) {
        self.profiles.push(Link::pack(profile));
        self.holders.push(Vec::new());
        self.enter(self.profiles.len() - 1);
    }

    fn enter(&mut self, slot: usize) {
        for (other, weight) in Link::unpack(&self.profiles[slot]) {
            self.holders[other as usize].push(Link::new(slot as u32, weight));
        }
    }

    /// The profile of the picture in `slot`.
    pub fn profile(&self, slot: usize) -> impl Iterator<Item = (u32, f32)> {
        Link::unpack(&self.profiles[slot])
    }

    /// A profile for a picture that is not in the graph: the weighted sum of those of its `nearest` pictures.
    pub fn borrowed_profile(&self, nearest: &[(u32, f32)]) -> Vec<(u32, f32)> {
        let mut profile = Vec::new();
        for (place, &(slot, cosine)) in nearest.iter().enumerate().filter(|(_, (_, cosine))| *cosine > 0.0) {
            let share = diffusion::affinity(place, cosine);
            profile.extend(self.profile(slot as usize).map(|(slot, weight)| (slot, share * weight)));
        }
        merge(&mut profile);
        normalise(&mut profile);
        profile
    }

    /// Adds to each slot's score up to `share`, by what the graph says of a query with this `profile`. Gives the
    /// profile of each round, with the factor by which its overlaps counted.
    pub fn add_overlaps(
        &self,
        mut profile: Vec<(u32, f32)>,
        share: f32,
        scores: &mut [f32],
    ) -> [(Vec<(u32, f32)>, f32); 2] {
        merge(&mut profile);
        let (first, first_factor) = self.overlaps(&profile);
        let of_results = self.profile_of_results(&first);
        let (second, second_factor) = self.overlaps(&of_results);
        let shares = [1.0 - SECOND_ROUND_SHARE, SECOND_ROUND_SHARE].map(|part| share * part);
        add_scaled(scores, &first, shares[0]);
        add_scaled(scores, &second, shares[1]);
        [(profile, shares[0] * first_factor), (of_results, shares[1] * second_factor)]
    }

    /// The dot product of `profile` with each slot's, scaled so that the largest is 1, and that scale.
    fn overlaps(&self, profile: &[(u32, f32)]) -> (Vec<f32>, f32) {
        let mut overlaps = vec![0.0; self.profiles.len()];
        profile.iter().for_each(|&(slot, weight)| add_links(&mut overlaps, &self.holders[slot as usize], weight));
        let factor =
            1.0 / overlaps.iter().fold(1e-18, |largest, &overlap| if overlap > largest { overlap } else { largest });
        overlaps.iter_mut().for_each(|overlap| *overlap *= factor);
        (overlaps, factor)
    }

    /// The sum of the best results' profiles. It reaches across categories far larger than one profile.
    fn profile_of_results(&self, scores: &[f32]) -> Vec<(u32, f32)> {
        let mut results: Vec<(u32, f32)> = positive(scores.iter().copied()).collect();
        keep_best(&mut results, SECOND_ROUND_EXAMPLES);
        let mut profile = vec![0.0; self.profiles.len()];
        results.iter().for_each(|&(slot, score)| add_links(&mut profile, &self.profiles[slot as usize], score.sqrt()));
        positive(profile.into_iter()).collect()
    }
}

fn positive(values: impl Iterator<Item = f32>) -> impl Iterator<Item = (u32, f32)> {
    (0..).zip(values).filter(|(_, value)| *value > 0.0)
}

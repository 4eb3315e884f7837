//! Voting: which pictures have many of the query's words, all turned and scaled alike.

use std::cmp::Reverse;

use super::codebook::CODEBOOK;
use super::features::{Entry, Features, Query};
use super::inverted::Shard;

/// Words that each feature of the query looks into.
const NEAREST_WORDS: usize = 6;
/// Two features of one word match if their signatures differ in at most this many bits.
const MOST_BITS: u32 = 9;
/// A match of this many bits weighs 1/e as much as an exact one.
const WEIGHT_BITS: f32 = 5.0;
/// Votes are binned by the turn between their features, and by the change of scale.
const TURN_BINS: u32 = 12;
const SIZE_STEPS_A_BIN: u32 = 3;
const SCALE_BINS: u32 = 2 * Entry::STEPS / SIZE_STEPS_A_BIN + 2;

/// A picture that may show the query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Candidate {
    /// Its place in the collection's order.
    pub position: u32,
    /// Whether it would show the query's mirror image.
    pub mirrored: bool,
}

/// A feature of the query matched one of a picture.
#[derive(Clone, Copy, Default)]
struct Vote {
    position: u32,
    feature: u16,
    bits: u8,
    bin: [u8; 2],
}

/// Each feature as an entry of each of its nearest words, with the feature's number. Sorted by word.
pub fn probes(features: &Features) -> Vec<(Entry, u16)> {
    let coded = CODEBOOK.codes::<NEAREST_WORDS>(&features.vectors).into_iter().zip(&features.keypoints).zip(0..);
    let mut probes: Vec<_> =
        coded.flat_map(|((codes, point), number)| codes.map(|code| (Entry::new(code, point), number))).collect();
    probes.sort_unstable_by_key(|(entry, _)| entry.key());
    probes
}

/// If two entries of one word match: in how many bits they differ, and the bin of their turn and change of scale.
#[inline(always)]
pub fn compare(probe: Entry, entry: Entry) -> Option<(u8, [u8; 2])> {
    let bits = (entry.signature() ^ probe.signature()).count_ones();
    (bits <= MOST_BITS).then(|| {
        let turn = (Entry::STEPS + entry.turn() - probe.turn()) % Entry::STEPS * TURN_BINS / Entry::STEPS;
        (bits as u8, [turn as u8, ((Entry::STEPS + entry.size() - probe.size()) / SIZE_STEPS_A_BIN) as u8])
    })
}

/// The votes for a query, and for its mirror image. Sums are of whole numbers, so their order does not matter.
pub struct Ballot {
    probes: [Vec<(Entry, u16)>; 2],
    votes: [Vec<Vote>; 2],
    is_struck: Vec<bool>,
}

impl Ballot {
    pub fn new(query: &Query) -> Self {
        let is_struck = vec![false; query.sides[0].keypoints.len()];
        Self { probes: query.sides.each_ref().map(probes), votes: Default::default(), is_struck }
    }

    /// Takes the votes for those pictures of `shard` that have a `position`.
    pub fn count(&mut self, shard: &Shard, position: impl Fn(u32) -> Option<u32>) {
        let positions: Vec<Option<u32>> = shard.ids.iter().map(|&id| position(id)).collect();
        for (probes, votes) in self.probes.iter().zip(&mut self.votes) {
            for &(probe, feature) in probes {
                for &entry in shard.list(probe.key()) {
                    if let Some((bits, bin)) = compare(probe, entry) {
                        votes.extend(positions[entry.key()].map(|position| Vote { position, feature, bits, bin }));
                    }
                }
            }
        }
    }

    /// Stops counting the votes of some features of the query. Gives how many of them counted until now.
    pub fn strike(&mut self, is_common: impl Fn(usize) -> bool) -> usize {
        let common = self.is_struck.iter_mut().enumerate().filter(|(feature, _)| is_common(*feature));
        common.map(|(_, is_struck)| usize::from(!std::mem::replace(is_struck, true))).sum()
    }

    /// The `count` pictures with the most votes in one bin, best first.
    pub fn candidates(&self, count: usize) -> Vec<Candidate> {
        let (mut scored, mut bins) = (Vec::new(), Bins::default());
        for (votes, mirrored) in self.votes.iter().zip([false, true]) {
            let weights = self.weights(votes);
            let weight = |vote: &Vote| weights[usize::from(vote.feature)][usize::from(vote.bits)];
            for votes in by_position(votes).chunk_by(|a, b| a.position == b.position) {
                let score = votes.iter().map(|vote| bins.add(vote.bin, weight(vote)).0).max().unwrap_or(0);
                scored.push((Reverse(score), Candidate { position: votes[0].position, mirrored }));
                bins = Bins::default();
            }
        }
        if scored.len() > count {
            scored.select_nth_unstable(count);
            scored.truncate(count);
        }
        scored.sort_unstable();
        scored.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// For each feature, the weight of a vote by its bits. It weighs less the more votes its feature casts, as a
    /// feature that matches everywhere, such as a letter or a brick, says little.
    fn weights(&self, votes: &[Vote]) -> Vec<[u32; MOST_BITS as usize + 1]> {
        let by_bits = std::array::from_fn(|bits| {
            (1024.0 * libm::expf(-((bits * bits) as f32) / (WEIGHT_BITS * WEIGHT_BITS))) as u32
        });
        let mut totals = vec![0_u64; self.is_struck.len()];
        votes.iter().for_each(|vote| totals[usize::from(vote.feature)] += u64::from(by_bits[usize::from(vote.bits)]));
        let weights = |(&total, &is_struck): (&u64, &bool)| {
            let share = |weight: u32| if is_struck { 0.0 } else { weight as f32 / total.max(weight.into()) as f32 };
            by_bits.map(|weight: u32| (256.0 * weight as f32 * share(weight).sqrt()) as u32)
        };
        totals.iter().zip(&self.is_struck).map(weights).collect()
    }
}

/// A counting sort.
fn by_position(votes: &[Vote]) -> Vec<Vote> {
    let mut next = vec![0; votes.iter().map(|vote| vote.position as usize + 2).max().unwrap_or(0)];
    votes.iter().for_each(|vote| next[vote.position as usize + 1] += 1);
    (1..next.len()).for_each(|position| next[position] += next[position - 1]);
    let mut sorted = vec![Vote::default(); votes.len()];
    for vote in votes {
        sorted[next[vote.position as usize]] = *vote;
        next[vote.position as usize] += 1;
    }
    sorted
}

/// One picture's votes by turn and change of scale.
#[derive(Default)]
pub struct Bins([[u32; SCALE_BINS as usize]; TURN_BINS as usize]);

impl Bins {
    /// A vote goes into two neighbouring bins on both axes, so that no boundary splits a match.
    #[inline(always)]
    pub fn around(bin: [u8; 2]) -> [[usize; 2]; 4] {
        let [turn, scale] = bin.map(usize::from);
        let next = (turn + 1) % TURN_BINS as usize;
        [[turn, scale], [turn, scale + 1], [next, scale], [next, scale + 1]]
    }

    /// Gives the largest of the sums that grew, and its bin.
    #[inline(always)]
    pub fn add(&mut self, bin: [u8; 2], weight: u32) -> (u32, [usize; 2]) {
        let mut largest = (0, [0; 2]);
        for [turn, scale] in Self::around(bin) {
            let sum = &mut self.0[turn][scale];
            *sum = sum.saturating_add(weight);
            if *sum > largest.0 {
                largest = (*sum, [turn, scale]);
            }
        }
        largest
    }
}

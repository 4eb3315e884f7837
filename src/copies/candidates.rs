//! Choosing the few pairs that are worth the fine check.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::alignment::Alignment;
use super::coarse::{Probe, Sketch};
use super::keys::{DETAIL_LENGTH, LOOK_LENGTH};
use super::signature::Signature;
use super::tone::FLAT_DEVIATION;
use crate::graph::neighbours::nearest;
use crate::matrix::{add_scaled, set_length};
use crate::signed_bytes::direction;

/// The neighbours of each picture, by each key, that get the coarse check.
const LOOK_NEIGHBOURS: usize = 24;
const DETAIL_NEIGHBOURS: usize = 3;
/// The best fits of each picture that are kept whatever else links them.
const BEST_FITS: u32 = 2;
/// A picture whose brightness deviates by less than this is too dim for the descriptors to tell what it shows.
const DIM_DEVIATION: f32 = 14.0;

/// Two pictures that may be copies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Candidate {
    /// The lower of the two rows.
    pub first: u32,
    /// The higher.
    pub second: u32,
    /// How the second lies on the first.
    pub alignment: Alignment,
}

/// The pairs among the rows of `signatures` that pass the coarse check, in the order of their rows.
///
/// `hints` are further pairs to check. There are fewer than three candidates for each picture, so of a large group of
/// copies not every pair is given, but enough to link them all: a group is a connected set of confirmed pairs.
///
/// # Panics
/// If `signatures` is not a whole number of rows.
pub fn candidates(signatures: &[u8], hints: &[[u32; 2]]) -> Vec<Candidate> {
    let signatures: &[Signature] = bytemuck::cast_slice(signatures);
    let sketches: Vec<Sketch> = signatures.iter().map(Sketch::new).collect();
    let mut fits = Vec::new();
    for pairs in near_pairs(signatures, hints).chunk_by(|a, b| a[0] == b[0]) {
        let probe = Probe::new(&sketches[pairs[0][0] as usize]);
        fits.extend(pairs.iter().filter_map(|&[first, second]| {
            let (alignment, unexplained) = probe.align(&sketches[second as usize])?;
            Some((Candidate { first, second, alignment }, unexplained))
        }));
    }
    fits.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut kept = thin_out(fits.into_iter().map(|(candidate, _)| candidate), signatures.len());
    kept.sort_by_key(|candidate| (candidate.first, candidate.second));
    kept
}

/// Those of the `similar` rows of `signatures` whose likeness means something.
///
/// To a descriptor, all badly underexposed or washed-out pictures look the same. So a pair with such a picture must
/// also fit when laid on each other.
pub fn credible(signatures: &[u8], similar: &[[u32; 2]]) -> Vec<[u32; 2]> {
    let signatures: &[Signature] = bytemuck::cast_slice(signatures);
    let is_credible = |pair: &[u32; 2]| {
        let pair = pair.map(|row| &signatures[row as usize]);
        let deviation = pair.iter().map(|signature| signature.plane().spread().1).fold(f32::MAX, f32::min);
        let fits = || Probe::new(&Sketch::new(pair[0])).align(&Sketch::new(pair[1])).is_some();
        deviation >= DIM_DEVIATION || deviation >= FLAT_DEVIATION && fits()
    };
    similar.iter().copied().filter(is_credible).collect()
}

/// The hints and the neighbours by either key: each pair once, lower row first, sorted.
fn near_pairs(signatures: &[Signature], hints: &[[u32; 2]]) -> Vec<[u32; 2]> {
    let mut pairs = hints.to_vec();
    let mut add_neighbours = |keys: Vec<f32>, length, count| {
        let lists = (0..).zip(nearest(&keys, length, count));
        pairs.extend(lists.flat_map(|(row, list)| list.into_iter().map(move |(other, _)| [row, other])));
    };
    let looks = signatures.iter().flat_map(|signature| direction(signature.look.as_flattened()));
    add_neighbours(centred(looks.collect()), LOOK_LENGTH, LOOK_NEIGHBOURS);
    let details = signatures.iter().flat_map(|signature| direction(&signature.detail));
    add_neighbours(details.collect(), DETAIL_LENGTH, DETAIL_NEIGHBOURS);

    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.retain(|&[first, second]| first != second && (second as usize) < signatures.len());
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// Takes away what all `looks` have in common, which spreads their cosines.
fn centred(mut looks: Vec<f32>) -> Vec<f32> {
    let (keys, _) = looks.as_chunks_mut::<LOOK_LENGTH>();
    let mut sum = [0.0; LOOK_LENGTH];
    keys.iter().for_each(|key| add_scaled(&mut sum, key, 1.0));
    // Not quite all of it, or nothing would be left of a collection of copies.
    let share = 0.95 / keys.len() as f32;
    for key in keys {
        add_scaled(key, &sum, -share);
        set_length(key, 1.0);
    }
    looks
}

/// Keeps each picture's best fits, and any pair that links two groups, as in Kruskal's spanning tree.
fn thin_out(best_first: impl Iterator<Item = Candidate>, pictures: usize) -> Vec<Candidate> {
    let mut seen = vec![0; pictures];
    let mut parents: Vec<usize> = (0..pictures).collect();
    let keep = |candidate: &Candidate| {
        let pair = [candidate.first as usize, candidate.second as usize];
        let roots = pair.map(|mut picture| {
            seen[picture] += 1;
            while parents[picture] != picture {
                parents[picture] = parents[parents[picture]];
                picture = parents[picture];
            }
            picture
        });
        parents[roots[1]] = roots[0];
        roots[0] != roots[1] || pair.iter().any(|&picture| seen[picture] <= BEST_FITS)
    };
    best_first.filter(keep).collect()
}

//! The whole collection at a glance: in groups, and on a map.

use rand::Rng;

use super::index::Index;
use super::layout;
use super::links::{Link, best_first};
use super::space::DIMENSIONS;
use crate::distance::squared;
use crate::kmeans::{Centroids, KMeans};
use crate::matrix::{dot, set_length};
use crate::random::{Random, draw, seeded};
use crate::signed_bytes::direction;

/// The most pictures that K-means sees. The others are only assigned.
const SAMPLE: usize = 4000;
/// K-means is run from this many starts, and the one with the least distortion wins.
const STARTS: usize = 4;
const ITERATIONS: usize = 20;
/// Points tried for each initial centroid.
const TRIALS: usize = 4;

/// At most `k` K-means groups that hold every slot once: the largest first, each with its most typical picture first.
/// None is empty, so there are fewer than `k` when there are fewer different pictures.
pub fn groups(index: &Index, k: usize) -> Vec<Vec<u32>> {
    if index.is_empty() {
        return Vec::new();
    }
    let random = &mut seeded(0);
    let drawn = draw(random, index.len(), SAMPLE.max(k));
    let sample: Vec<f32> = drawn.into_iter().flat_map(|slot| smoothed(index, slot)).collect();
    let attempts = (0..STARTS).map(|_| {
        let clustering = KMeans::new(&sample, DIMENSIONS, spread_out(&sample, k, random)).run(ITERATIONS);
        let distances = sample.chunks_exact(DIMENSIONS).zip(&clustering.clusters);
        let distances =
            distances.map(|(point, &cluster)| squared(point, vector(&clustering.centroids, cluster as usize)));
        (distances.sum::<f32>(), clustering.centroids)
    });
    let (_, centroids) = attempts.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a start");

    let finder = Centroids::new(&centroids, DIMENSIONS);
    let mut groups = vec![Vec::new(); centroids.len() / DIMENSIONS];
    for (slot, own) in index.vectors.iter().enumerate() {
        let group = finder.nearest(&smoothed(index, slot)).index;
        groups[group].push((slot as u32, dot(&direction(own), vector(&centroids, group))));
    }
    groups.retain(|group| !group.is_empty());
    groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), group[0].0));
    groups.iter_mut().for_each(|group| group.sort_by(best_first));
    groups.into_iter().map(|group| group.into_iter().map(|(slot, _)| slot).collect()).collect()
}

/// A place for each slot in the unit square, with alike pictures together.
///
/// The places are centres of different cells in a square grid of [`map_side`] cells across, so thumbnails of that size
/// never overlap.
pub fn map(index: &Index) -> Vec<[f32; 2]> {
    // The first two values of a vector are its first two principal components.
    let start = (0..index.len()).map(|slot| smoothed(index, slot)).map(|vector| [vector[0], vector[1]]);
    let neighbours: Vec<Vec<u32>> =
        index.neighbours.iter().map(|links| Link::unpack(links).map(|(slot, _)| slot).collect()).collect();
    arrange(&start.collect::<Vec<_>>(), &neighbours)
}

/// The same for any pictures, from where each begins and from its nearest others.
pub fn arrange(start: &[[f32; 2]], neighbours: &[Vec<u32>]) -> Vec<[f32; 2]> {
    layout::arrange(start, neighbours, map_side(start.len()))
}

/// Cells across the map of `count` pictures. Two thirds stay empty, as the sea between the islands.
pub fn map_side(count: usize) -> usize {
    (3 * count).isqrt().max(1)
}

/// The mean direction of the pictures in a slot's profile, in which those that the graph joins lie closer together.
fn smoothed(index: &Index, slot: usize) -> Vec<f32> {
    let mut sum = vec![0.0; DIMENSIONS];
    for (other, weight) in index.walks.profile(slot) {
        let factor = weight * weight * index.inverse_lengths[other as usize];
        sum.iter_mut()
            .zip(&index.vectors[other as usize])
            .for_each(|(sum, &byte)| *sum += factor * f32::from(byte as i8));
    }
    set_length(&mut sum, 1.0);
    sum
}

/// Greedy K-means++: each centroid is the best of a few points drawn by their squared distance from those before.
fn spread_out(points: &[f32], k: usize, random: &mut Random) -> Vec<f32> {
    let count = points.len() / DIMENSIONS;
    let (mut centroids, mut distances) = (Vec::new(), vec![4.0_f32; count]);
    for _ in 0..k.clamp(1, count) {
        let total: f32 = distances.iter().sum();
        // Only rounding is left: every point is one of the centroids.
        if total < 1e-6 {
            break;
        }
        let trials = (0..TRIALS).map(|_| {
            let mut left = total * random.random::<f32>();
            let drawn = distances.iter().position(|distance| {
                left -= distance;
                left < 0.0
            });
            let candidate = vector(points, drawn.unwrap_or(0));
            let nearer = points.chunks_exact(DIMENSIONS).zip(&distances);
            let nearer: Vec<f32> = nearer.map(|(point, distance)| squared(point, candidate).min(*distance)).collect();
            (nearer.iter().sum::<f32>(), candidate, nearer)
        });
        let (_, best, nearer) = trials.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a trial");
        centroids.extend_from_slice(best);
        distances = nearer;
    }
    centroids
}

fn vector(vectors: &[f32], number: usize) -> &[f32] {
    &vectors[number * DIMENSIONS..][..DIMENSIONS]
}

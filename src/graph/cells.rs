//! Dividing many vectors into small cells of near ones, by K-means within K-means.

use crate::kmeans::{Centroids, KMeans, seeding};
use crate::random::{Random, draw, seeded};

/// The most vectors in a cell.
const LARGEST: usize = 256;
/// The most parts into which a group is split at once.
const FAN: usize = 32;
/// Vectors for each part that K-means sees. The others are only assigned.
const SAMPLE_PER_PART: usize = 64;
/// Cells need not be the best ones, since a vector looks into several.
const ITERATIONS: usize = 6;

/// The members of each cell, in rising order. `vectors` holds `dimensions` values for each.
pub fn divide(vectors: &[f32], dimensions: usize) -> Vec<Vec<u32>> {
    let count = vectors.len() / dimensions;
    let random = &mut seeded(0);
    let (mut cells, mut groups) = (Vec::new(), vec![(0..count as u32).collect::<Vec<_>>()]);
    while let Some(group) = groups.pop() {
        if group.len() <= LARGEST {
            cells.push(group);
            continue;
        }
        for part in split(&group, vectors, dimensions, random) {
            // K-means cannot separate identical vectors, so a part that hardly shrank is cut in two.
            let size = if part.len() * 10 > group.len() * 9 { part.len().div_ceil(2) } else { group.len() };
            groups.extend(part.chunks(size).map(<[u32]>::to_vec));
        }
    }
    cells
}

fn split(group: &[u32], vectors: &[f32], dimensions: usize, random: &mut Random) -> Vec<Vec<u32>> {
    let vector = |member: u32| &vectors[member as usize * dimensions..][..dimensions];
    let k = (2 * group.len()).div_ceil(LARGEST).min(FAN);
    let drawn = draw(random, group.len(), k * SAMPLE_PER_PART);
    let sample: Vec<f32> = drawn.iter().map(|&place| vector(group[place])).collect::<Vec<_>>().concat();
    let start = seeding::random_points(&sample, dimensions, k, random);
    let centroids = Centroids::new(&KMeans::new(&sample, dimensions, start).run(ITERATIONS).centroids, dimensions);
    let mut parts = vec![Vec::new(); k];
    group.iter().for_each(|&member| parts[centroids.nearest(vector(member)).index].push(member));
    parts
}

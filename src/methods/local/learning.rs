//! Learning the visual words from made-up pictures, so that they favour no collection.

use bytemuck::Zeroable;
use rand::Rng;

use super::codebook::{CODEVECTORS, DIMENSIONS, HALF, Learnt, Projection};
use super::features::Detected;
use super::gradients::{Histogram, VALUES, mirrored};
use crate::graph::components::{orthonormalise, principal};
use crate::kmeans::{KMeans, seeding};
use crate::matrix::add_scaled;
use crate::methods::vocabulary::dead_leaves;
use crate::random::{Random, seeded};
use crate::sample::scene;

const PICTURES: u64 = 90;
/// Shrinking makes their edges as soft as those of a photo.
const SIDE: u32 = 192;
const ITERATIONS: usize = 25;

/// The content of `codebook.bin`.
pub fn learn_codebook() -> Vec<u8> {
    let random = &mut seeded(0);
    let mut histograms = Vec::new();
    for number in 0..PICTURES {
        let picture = if number % 3 == 0 { scene(number, 256, 256) } else { dead_leaves(random) };
        let found = Detected::stored(&picture.shrunk(SIDE)).histograms;
        histograms.extend(found.iter().flat_map(|histogram| [*histogram, mirrored(histogram)]));
    }
    let mut learnt = Learnt { projection: projection(&histograms, random), ..Learnt::zeroed() };
    let vectors = learnt.projection.vectors(histograms.into_iter());
    let mut deviation = 0.0;
    for (half, codevectors) in learnt.codevectors.iter_mut().enumerate() {
        let points: Vec<f32> = vectors.iter().flat_map(|vector| vector.as_chunks::<HALF>().0[half]).collect();
        let seeds = seeding::random_points(&points, HALF, CODEVECTORS, random);
        let clustering = KMeans::new(&points, HALF, seeds).run(ITERATIONS);
        codevectors.as_flattened_mut().copy_from_slice(&clustering.centroids);
        let middles = clustering.clusters.iter().flat_map(|&cluster| codevectors[cluster as usize]);
        deviation += points.iter().zip(middles).map(|(value, middle)| f64::from((value - middle).abs())).sum::<f64>();
    }
    learnt.spread = (deviation / (vectors.len() * DIMENSIONS) as f64) as f32;
    bytemuck::bytes_of(&learnt).to_vec()
}

/// The principal components, half-way to whitened, and dealt out in turn to the two halves. Each half is then turned at
/// random, so that every bit of a signature says as much as any other.
fn projection(histograms: &[Histogram], random: &mut Random) -> Projection {
    let mut projection = Projection::zeroed();
    histograms.iter().for_each(|values| add_scaled(&mut projection.mean, values, 1.0 / histograms.len() as f32));
    let mut centred = histograms.to_vec();
    centred.iter_mut().for_each(|values| add_scaled(values, &projection.mean, -1.0));
    let (components, variances) = principal(centred.as_flattened(), VALUES, VALUES);
    for (half, axes) in projection.axes.chunks_exact_mut(HALF).enumerate() {
        let mut rotation: Vec<f32> = (0..HALF * HALF).map(|_| random.random::<f32>() - 0.5).collect();
        orthonormalise(&mut rotation, HALF);
        for (axis, shares) in axes.iter_mut().zip(rotation.chunks_exact(HALF)) {
            for (component, share) in (half..).step_by(2).zip(shares) {
                let weight = share / variances[component].sqrt().sqrt();
                add_scaled(axis, &components[component * VALUES..][..VALUES], weight);
            }
        }
    }
    projection
}

//! K-means on the PSNR plane, one half-step at a time.

use super::drawing_stride;
use crate::kmeans::{KMeans, UNTIL_SETTLED, seeding};
use crate::methods::psnr::{Feature, fitted_points};
use crate::random::seeded;
use serde::Serialize;
use tsify::Tsify;

/// What a step did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Chose the initial centroids.
    Start,
    /// Put each record with its nearest centroid.
    Assign,
    /// Moved each centroid to its records' mean.
    Update,
}

/// The state after a step.
#[derive(Debug, Serialize, Tsify)]
pub struct KMeansStep {
    /// What the step did.
    pub phase: Phase,
    /// Counted from 1; 0 at the start.
    pub iteration: usize,
    /// Each as PSNR-min and PSNR-max.
    pub centroids: Vec<[f32; 2]>,
    /// The cluster of each drawn point; empty at the start.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub clusters: Vec<u8>,
    /// How many records changed cluster.
    pub moved: usize,
    /// The sum of squared distances from records to their centroids; 0 at the start.
    pub criterion: f64,
}

/// A whole run.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct KMeansLesson {
    /// How many records were clustered.
    pub records: usize,
    /// How many were not, being the base image or its copies.
    pub left_out: usize,
    /// The records to draw: all, or an even sample of a large collection.
    pub points: Vec<[f32; 2]>,
    /// From the start to the assignment in which nothing moves.
    pub steps: Vec<KMeansStep>,
}

/// Runs K-means from the paper's initial centroids or, given a `seed`, from random ones.
pub fn kmeans_lesson(features: &[Feature], k: usize, seed: Option<u32>) -> KMeansLesson {
    let fitted = fitted_points(features);
    let (points, stride) = (fitted.as_flattened(), drawing_stride(fitted.len()));
    let centroids = match seed {
        Some(seed) => seeding::random_points(points, 2, k, &mut seeded(seed.into())),
        None => seeding::evenly_spaced(points, 2, k),
    };
    let mut kmeans = KMeans::new(points, 2, centroids);
    let step = |kmeans: &KMeans, phase, iteration, moved| {
        let assigned = if phase == Phase::Start { &[] } else { kmeans.clusters() };
        let clusters = assigned.iter().step_by(stride).map(|cluster| *cluster as u8).collect();
        let centroids = kmeans.centroids().as_chunks().0.to_vec();
        KMeansStep { phase, iteration, centroids, clusters, moved, criterion: kmeans.distortion().abs() }
    };
    let mut steps = vec![step(&kmeans, Phase::Start, 0, 0)];
    for iteration in 1..=UNTIL_SETTLED {
        let moved = kmeans.assign();
        steps.push(step(&kmeans, Phase::Assign, iteration, moved));
        if moved == 0 {
            break;
        }
        kmeans.update();
        steps.push(step(&kmeans, Phase::Update, iteration, 0));
    }
    let points = fitted.iter().step_by(stride).copied().collect();
    KMeansLesson { records: fitted.len(), left_out: features.len() - fitted.len(), points, steps }
}

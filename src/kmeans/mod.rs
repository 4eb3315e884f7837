//! K-means, written once for every method and for the lessons.
//!
//! Each point joins its nearest centroid ([`KMeans::assign`]), each centroid moves to the mean of its points
//! ([`KMeans::update`]), and this repeats until no point moves. A tie goes to the first centroid, and an empty
//! cluster keeps its centroid.
//!
//! ```
//! use lookalike::kmeans::KMeans;
//! let clustering = KMeans::new(&[0.0, 1.0, 10.0, 11.0], 1, vec![0.0, 1.0]).run(100);
//! assert_eq!(clustering.centroids, [0.5, 10.5]);
//! ```
//!
//! Hamerly's bounds skip the points that cannot have moved, and in many dimensions a `screen` settles most of the others.
//! Both change the time, never the result.

mod nearest;
mod screen;
pub mod seeding;

pub use nearest::{Centroids, Nearest};

use self::screen::Screen;
use crate::distance::squared;
use serde::Serialize;
use tsify::Tsify;

/// An iteration limit that only guards against a cycle caused by rounding.
pub const UNTIL_SETTLED: usize = 1000;

const UNASSIGNED: u32 = u32::MAX;

/// Widens the bounds by far more than rounding can add up to.
const BOUND_SLACK: f32 = 1e-3;

/// The outcome of K-means.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Clustering {
    /// The centroids, one after another.
    pub centroids: Vec<f32>,
    /// The cluster of each point.
    pub clusters: Vec<u32>,
    /// Assignment passes made, counting the last, in which no point moved.
    pub iterations: usize,
}

/// K-means in progress.
pub struct KMeans<'a> {
    points: &'a [f32],
    dimensions: usize,
    centroids: Vec<f32>,
    clusters: Vec<u32>,
    sums: Vec<f64>,
    counts: Vec<u32>,
    /// For each point: at least the distance to its own centroid, and at most that to any other.
    bounds: Vec<[f32; 2]>,
    screen: Option<Screen>,
}

/// Whether a point with these bounds may have to move.
#[inline]
fn is_open(bounds: &[f32; 2]) -> bool {
    bounds[0].partial_cmp(&bounds[1]) != Some(std::cmp::Ordering::Less)
}

impl<'a> KMeans<'a> {
    /// Starts from `centroids`, with no point assigned. Both slices hold vectors of `dimensions` values.
    pub fn new(points: &'a [f32], dimensions: usize, centroids: Vec<f32>) -> Self {
        let count = points.len() / dimensions;
        Self {
            points,
            dimensions,
            clusters: vec![UNASSIGNED; count],
            sums: vec![0.0; centroids.len()],
            counts: vec![0; centroids.len() / dimensions],
            bounds: vec![[f32::INFINITY, 0.0]; count],
            screen: Screen::if_worthwhile(points, dimensions, centroids.len() / dimensions),
            centroids,
        }
    }

    /// The current centroids, one after another.
    pub fn centroids(&self) -> &[f32] {
        &self.centroids
    }

    /// The cluster of each point. Meaningless before the first assignment.
    pub fn clusters(&self) -> &[u32] {
        &self.clusters
    }

    /// Puts each point with its nearest centroid, and returns how many points moved.
    pub fn assign(&mut self) -> usize {
        let dimensions = self.dimensions;
        let centroids = Centroids::new(&self.centroids, dimensions);
        let open = (0..).zip(&self.bounds).filter(|(_, bounds)| is_open(bounds)).map(|(number, _)| number);
        let screened = self.screen.as_ref().map(|screen| screen.nearest(&open.collect::<Vec<_>>(), &self.centroids));
        let (mut screened, mut moved) = (screened.unwrap_or_default().into_iter(), 0);
        let points = self.points.chunks_exact(dimensions);
        for ((point, cluster), bounds) in points.zip(&mut self.clusters).zip(&mut self.bounds) {
            if !is_open(bounds) {
                continue;
            }
            let nearest = screened.next().flatten().unwrap_or_else(|| centroids.nearest(point));
            *bounds = [nearest.squared.sqrt() * (1.0 + BOUND_SLACK), nearest.runner_up.sqrt() * (1.0 - BOUND_SLACK)];
            let previous = std::mem::replace(cluster, nearest.index as u32);
            if previous == *cluster {
                continue;
            }
            moved += 1;
            let mut weigh = |cluster: usize, sign: i32| {
                self.counts[cluster] = self.counts[cluster].wrapping_add_signed(sign);
                for (sum, value) in self.sums[cluster * dimensions..].iter_mut().zip(point) {
                    *sum += f64::from(sign) * f64::from(*value);
                }
            };
            weigh(nearest.index, 1);
            if previous != UNASSIGNED {
                weigh(previous as usize, -1);
            }
        }
        moved
    }

    /// Moves each centroid to the mean of its points.
    pub fn update(&mut self) {
        let previous = self.centroids.clone();
        let totals = self.sums.chunks_exact(self.dimensions).zip(&self.counts);
        for (centroid, (sums, &count)) in self.centroids.chunks_exact_mut(self.dimensions).zip(totals) {
            if count > 0 {
                centroid.iter_mut().zip(sums).for_each(|(value, sum)| *value = (sum / f64::from(count)) as f32);
            }
        }
        let pairs = previous.chunks_exact(self.dimensions).zip(self.centroids.chunks_exact(self.dimensions));
        let shifts: Vec<f32> = pairs.map(|(before, after)| squared(before, after).sqrt()).collect();
        let largest = shifts.iter().copied().fold(0.0, f32::max);
        for (&cluster, [own, others]) in self.clusters.iter().zip(&mut self.bounds) {
            *own += shifts.get(cluster as usize).unwrap_or(&0.0);
            *others -= largest;
        }
    }

    /// The criterion: the sum of squared distances from each assigned point to its centroid.
    pub fn distortion(&self) -> f64 {
        let points = self.points.chunks_exact(self.dimensions).zip(&self.clusters);
        points
            .filter(|(_, cluster)| **cluster != UNASSIGNED)
            .map(|(point, &cluster)| {
                f64::from(squared(point, &self.centroids[cluster as usize * self.dimensions..][..self.dimensions]))
            })
            .sum()
    }

    /// Assigns and updates until no point moves, or `most_iterations` times.
    pub fn run(mut self, most_iterations: usize) -> Clustering {
        let mut iterations = 0;
        while iterations < most_iterations {
            iterations += 1;
            if self.assign() == 0 {
                break;
            }
            self.update();
        }
        Clustering { centroids: self.centroids, clusters: self.clusters, iterations }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_pairs_on_a_line_settle_in_three_passes() {
        // {0} {1, 10, 11}, then {0, 1} {10, 11}, then no move.
        let clustering = KMeans::new(&[0.0, 1.0, 10.0, 11.0], 1, vec![0.0, 1.0]).run(UNTIL_SETTLED);
        assert_eq!(clustering, Clustering { centroids: vec![0.5, 10.5], clusters: vec![0, 0, 1, 1], iterations: 3 });
    }

    #[test]
    fn shortcuts_change_no_assignment_in_few_or_many_dimensions() {
        use rand::Rng;
        let mut random = crate::random::seeded(4);
        // Few levels make many ties.
        for (dimensions, k, levels) in [(2, 8, 5), (12, 16, 100), (64, 9, 2), (70, 1, 3), (256, 32, 100)] {
            let points: Vec<f32> = (0..400 * dimensions).map(|_| random.random_range(0..levels) as f32 / 7.0).collect();
            let mut kmeans = KMeans::new(&points, dimensions, points[..k * dimensions].to_vec());
            while kmeans.assign() > 0 {
                let layout = Centroids::new(kmeans.centroids(), dimensions);
                let plain: Vec<u32> =
                    points.chunks(dimensions).map(|point| layout.nearest(point).index as u32).collect();
                assert_eq!(kmeans.clusters(), plain);
                kmeans.update();
            }
        }
    }

    #[test]
    fn a_tie_goes_to_the_first_centroid_and_the_empty_cluster_keeps_its_own() {
        let clustering = KMeans::new(&[1.0, 3.0], 1, vec![2.0, 2.0, 50.0]).run(UNTIL_SETTLED);
        assert_eq!((clustering.clusters, clustering.centroids), (vec![0, 0], vec![2.0, 2.0, 50.0]));
    }
}

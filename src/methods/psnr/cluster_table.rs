//! The paper's cluster table: Algorithms 3 and 4 on the plane of PSNR-min and PSNR-max.

use crate::distance::squared;
use crate::kmeans::{Centroids, KMeans, UNTIL_SETTLED, seeding};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// How a picture stands to the base image.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Feature {
    /// PSNR-min and PSNR-max.
    pub decibels: Point,
    is_copy: u32,
}

/// A place on the plane of PSNR-min and PSNR-max.
pub type Point = [f32; 2];

/// Stands in for an infinite PSNR where a distance is needed.
const HIGHEST_DECIBELS: f32 = 100.0;

impl Feature {
    /// A picture at these `decibels`, which may be a copy of the base image.
    pub fn new(decibels: Point, is_copy: bool) -> Self {
        Self { decibels, is_copy: is_copy.into() }
    }

    /// Whether the picture is the base image or a copy of it, which would take a cluster of its own.
    pub fn is_near_base(self) -> bool {
        self.is_copy != 0
    }

    fn point(self) -> Point {
        self.decibels.map(|decibels| decibels.min(HIGHEST_DECIBELS))
    }
}

/// The points that K-means is fitted on: all but the base image's copies, unless there is nothing else.
pub fn fitted_points(features: &[Feature]) -> Vec<Point> {
    let has_others = !features.iter().copied().all(Feature::is_near_base);
    features.iter().copied().filter(|feature| !(has_others && feature.is_near_base())).map(Feature::point).collect()
}

/// Records grouped by their features. A record is known by its position in `features`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClusterTable {
    /// Each record's feature.
    pub features: Vec<Feature>,
    /// Each cluster's centroid.
    pub centroids: Vec<Point>,
    /// Each cluster's records, in order.
    pub members: Vec<Vec<u32>>,
    /// Assignment passes until no record moved.
    pub iterations: usize,
}

impl ClusterTable {
    /// Groups `features` into `k` clusters, or as many as there are records.
    pub fn fit(features: Vec<Feature>, k: usize) -> Self {
        let points = fitted_points(&features).into_flattened();
        let clustering = KMeans::new(&points, 2, seeding::evenly_spaced(&points, 2, k)).run(UNTIL_SETTLED);
        let centroids = clustering.centroids.as_chunks().0.to_vec();
        let layout = Centroids::new(&clustering.centroids, 2);
        let mut members = vec![Vec::new(); centroids.len()];
        for (record, feature) in (0..).zip(&features) {
            members[layout.nearest(&feature.point()).index].push(record);
        }
        Self { features, centroids, members, iterations: clustering.iterations }
    }

    /// The records of the `probes` clusters nearest to any of `queries`, nearest cluster first.
    pub fn probe(&self, queries: &[Feature], probes: usize) -> impl Iterator<Item = u32> + use<'_> {
        let by_nearness = |query: &Feature| {
            let away = |cluster: &usize| squared(&query.point(), &self.centroids[*cluster]);
            let mut clusters: Vec<usize> = (0..self.centroids.len()).collect();
            clusters.sort_by(|a, b| away(a).total_cmp(&away(b)));
            clusters.into_iter().filter(|cluster| !self.members[*cluster].is_empty()).take(probes)
        };
        let mut seen = vec![false; self.centroids.len()];
        let clusters: Vec<usize> = queries
            .iter()
            .flat_map(by_nearness)
            .filter(|cluster| !std::mem::replace(&mut seen[*cluster], true))
            .collect();
        clusters.into_iter().flat_map(|cluster| self.members[cluster].iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn other(decibels: Point) -> Feature {
        Feature::new(decibels, false)
    }

    fn base() -> Feature {
        Feature::new([f32::INFINITY; 2], true)
    }

    #[test]
    fn the_base_image_is_assigned_but_moves_no_centroid() {
        let table = ClusterTable::fit(
            [&[base()], &[[4.0, 6.0], [6.0, 8.0], [12.0, 14.0], [14.0, 16.0]].map(other)[..]].concat(),
            2,
        );
        assert_eq!(table.centroids, [[5.0, 7.0], [13.0, 15.0]]);
        assert_eq!(table.members, [vec![1, 2], vec![0, 3, 4]]);
        assert_eq!(table.probe(&[other([5.0, 5.0])], 1).collect::<Vec<_>>(), [1, 2]);
    }

    #[test]
    fn other_poses_and_a_picture_that_shares_one_channel_are_fitted() {
        let features =
            [other([26.0, 30.0]), other([43.9, 44.5]), other([9.0, f32::INFINITY]), Feature::new([31.0, 33.0], true)];
        assert_eq!(fitted_points(&features), [[26.0, 30.0], [43.9, 44.5], [9.0, HIGHEST_DECIBELS]]);
    }

    #[test]
    fn no_records_or_only_the_base_image_still_make_a_table() {
        assert!(ClusterTable::fit(vec![], 8).centroids.is_empty());
        assert_eq!(ClusterTable::fit(vec![base()], 8).members, [[0]]);
    }
}

//! Ways to choose the initial centroids. Each gives at most as many centroids as there are points.

use crate::random::{Random, draw};

/// The first paper's Algorithm 3: sort by the first coordinate, and take the points at 0, n div k, 2(n div k), ...
pub fn evenly_spaced(points: &[f32], dimensions: usize, k: usize) -> Vec<f32> {
    let mut sorted: Vec<&[f32]> = points.chunks_exact(dimensions).collect();
    sorted.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let k = k.min(sorted.len());
    (0..k).flat_map(|cluster| sorted[cluster * (sorted.len() / k)]).copied().collect()
}

/// `k` different points, drawn at random.
pub fn random_points(points: &[f32], dimensions: usize, k: usize, random: &mut Random) -> Vec<f32> {
    let drawn = draw(random, points.len() / dimensions, k);
    drawn.into_iter().flat_map(|index| &points[index * dimensions..][..dimensions]).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seven_records_and_three_clusters_give_the_first_third_and_fifth() {
        assert_eq!(evenly_spaced(&[7.0, 1.0, 6.0, 2.0, 5.0, 3.0, 4.0], 1, 3), [1.0, 3.0, 5.0]);
    }

    #[test]
    fn k_is_cut_to_the_number_of_points() {
        assert_eq!(evenly_spaced(&[2.0, 1.0], 1, 8), [1.0, 2.0]);
    }
}

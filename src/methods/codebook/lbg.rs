//! LBG as the paper has it: split every cluster in two, and take the new centroids.

use super::{Codevector, DIMENSIONS, Window};
use crate::kmeans::{KMeans, UNTIL_SETTLED};

/// A codebook in the making. It starts as the centroid of all windows, and can be split eight times.
pub struct Lbg<'a> {
    windows: &'a [Window],
    /// The sum of each window's 12 numbers.
    levels: Vec<u16>,
    clusters: Vec<u8>,
    codebook: Vec<Codevector>,
    /// For each cluster, the least level that is as near to centroid + 1 as to centroid - 1.
    thresholds: Vec<u16>,
}

impl<'a> Lbg<'a> {
    /// One cluster that holds all `windows`.
    pub fn new(windows: &'a [Window]) -> Self {
        let levels = windows.iter().map(|window| window.iter().map(|value| u16::from(*value)).sum()).collect();
        let clusters = vec![0; windows.len()];
        let mut lbg = Self { windows, levels, clusters, codebook: vec![[0.0; DIMENSIONS]], thresholds: Vec::new() };
        lbg.take_centroids();
        lbg
    }

    /// The codevectors so far.
    pub fn codebook(&self) -> &[Codevector] {
        &self.codebook
    }

    /// The cluster of each window.
    pub fn clusters(&self) -> &[u8] {
        &self.clusters
    }

    /// Divides each cluster's own members between centroid + 1, which comes first and wins ties, and centroid - 1.
    ///
    /// |x - (c + 1)|² ≤ |x - (c - 1)|² comes down to sum(x) ≥ sum(c), so whole numbers decide it exactly.
    pub fn split(&mut self) {
        for (cluster, level) in self.clusters.iter_mut().zip(&self.levels) {
            *cluster = 2 * *cluster + u8::from(*level < self.thresholds[usize::from(*cluster)]);
        }
        self.codebook = self.codebook.iter().flat_map(|parent| [*parent; 2]).collect();
        self.take_centroids();
    }

    /// Lloyd iterations, which the paper leaves out: they lower distortion, but scramble the codebook's order.
    pub fn refine(&mut self) {
        let points: Vec<f32> = self.windows.as_flattened().iter().map(|value| f32::from(*value)).collect();
        let clustering = KMeans::new(&points, DIMENSIONS, self.codebook.as_flattened().to_vec()).run(UNTIL_SETTLED);
        self.clusters = clustering.clusters.iter().map(|cluster| *cluster as u8).collect();
        self.codebook = clustering.centroids.as_chunks().0.to_vec();
        self.take_centroids();
    }

    /// An empty cluster keeps the codevector that it has.
    fn take_centroids(&mut self) {
        let mut totals = vec![([0u32; DIMENSIONS], 0u32); self.codebook.len()];
        for (window, cluster) in self.windows.iter().zip(&self.clusters) {
            let (sums, count) = &mut totals[usize::from(*cluster)];
            sums.iter_mut().zip(window).for_each(|(sum, value)| *sum += u32::from(*value));
            *count += 1;
        }
        self.thresholds.clear();
        for (codevector, (sums, count)) in self.codebook.iter_mut().zip(totals) {
            if count > 0 {
                *codevector = sums.map(|sum| sum as f32 / count as f32);
            }
            self.thresholds.push(sums.iter().sum::<u32>().div_ceil(count.max(1)) as u16);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_splits(levels: &[u8], splits: usize) -> Vec<f32> {
        let windows: Vec<Window> = levels.iter().map(|level| [*level; DIMENSIONS]).collect();
        let mut lbg = Lbg::new(&windows);
        (0..splits).for_each(|_| lbg.split());
        lbg.codebook().iter().map(|codevector| codevector[0]).collect()
    }

    #[test]
    fn the_brighter_half_comes_first() {
        assert_eq!(after_splits(&[0, 10, 100, 130], 0), [60.0]);
        assert_eq!(after_splits(&[0, 10, 100, 130], 1), [115.0, 5.0]);
        assert_eq!(after_splits(&[0, 10, 100, 130], 2), [130.0, 100.0, 10.0, 0.0]);
    }

    #[test]
    fn a_tie_goes_to_plus_one_and_an_empty_child_keeps_its_parent() {
        assert_eq!(after_splits(&[0, 10, 20], 1), [15.0, 0.0]);
        assert_eq!(after_splits(&[0, 10, 20], 2), [20.0, 10.0, 0.0, 0.0]);
    }
}

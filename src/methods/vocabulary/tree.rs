//! A codebook as a tree of two levels, in which a window finds its word in 32 comparisons instead of 256.

use crate::kmeans::{Centroids, KMeans, UNTIL_SETTLED, seeding};
use crate::random::Random;

/// Children of the root, and of each branch.
const FAN: usize = 16;
/// Words in a codebook.
pub const WORDS: usize = FAN * FAN;
/// Codevectors in a tree: the branches, and then each branch's words.
pub const CODEVECTORS: usize = FAN + WORDS;

/// A codebook of windows of `VALUES` values.
pub struct Tree<const VALUES: usize> {
    branches: Centroids,
    words: Vec<Centroids>,
}

impl<const VALUES: usize> Tree<VALUES> {
    /// Takes what [`Self::learn`] gave.
    pub fn new(codevectors: &[f32]) -> Self {
        let (branches, words) = codevectors.split_at(FAN * VALUES);
        let words = words.chunks_exact(FAN * VALUES).map(|words| Centroids::new(words, VALUES));
        Self { branches: Centroids::new(branches, VALUES), words: words.collect() }
    }

    /// K-means over all windows gives the branches, and K-means within each branch its words.
    pub fn learn(windows: &[[f32; VALUES]], random: &mut Random) -> Vec<f32> {
        let mut cluster = |windows: &[[f32; VALUES]]| {
            let points = windows.as_flattened();
            KMeans::new(points, VALUES, seeding::random_points(points, VALUES, FAN, random)).run(UNTIL_SETTLED)
        };
        let branches = cluster(windows);
        let mut codevectors = branches.centroids;
        for branch in 0..FAN as u32 {
            let members = windows.iter().zip(&branches.clusters).filter(|(_, cluster)| **cluster == branch);
            codevectors.extend(cluster(&members.map(|(window, _)| *window).collect::<Vec<_>>()).centroids);
        }
        codevectors
    }

    /// The word that stands for each window.
    pub fn words(&self, windows: &[[f32; VALUES]]) -> Vec<usize> {
        // One level at a time, so that the processor can overlap the searches of neighbouring windows.
        let mut words: Vec<usize> = windows.iter().map(|window| self.branches.nearest(window).index).collect();
        for (window, branch) in windows.iter().zip(&mut words) {
            *branch = *branch * FAN + self.words[*branch].nearest(window).index;
        }
        words
    }
}

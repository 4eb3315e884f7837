//! The global codebook of a set of pictures: K-means over their codevectors.

use super::DIMENSIONS;
use crate::kmeans::{KMeans, UNTIL_SETTLED};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The two readings of the paper's last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    /// K-means over all codevectors together, until none moves.
    #[default]
    Pooled,
    /// One assignment and one update for each picture's codebook in turn.
    Sequential,
}

/// One codebook for `codebooks`, seeded with the first of them. Empty if there is none.
pub fn global_codebook(codebooks: &[&[f32]], variant: Variant) -> Vec<f32> {
    let Some(seed) = codebooks.first().map(|first| first.to_vec()) else { return Vec::new() };
    match variant {
        Variant::Pooled => KMeans::new(&codebooks.concat(), DIMENSIONS, seed).run(UNTIL_SETTLED).centroids,
        Variant::Sequential => {
            codebooks.iter().fold(seed, |global, codebook| KMeans::new(codebook, DIMENSIONS, global).run(1).centroids)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pooled_averages_all_pictures_and_sequential_ends_near_the_last() {
        let codebook = |bright: f32, dark: f32| [[bright; DIMENSIONS], [dark; DIMENSIONS]].concat();
        let (first, second) = (codebook(200.0, 10.0), codebook(220.0, 30.0));
        assert_eq!(global_codebook(&[&first, &second], Variant::Pooled), codebook(210.0, 20.0));
        assert_eq!(global_codebook(&[&first, &second], Variant::Sequential), second);
    }
}

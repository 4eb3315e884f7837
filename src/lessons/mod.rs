//! The steps of the algorithms, laid open for a class. They drive the same code that searches.

mod comparison;
mod heat;
mod kmeans_steps;
mod lbg_steps;
mod matching;

pub use comparison::{Comparison, compare};
pub use heat::{PartHeat, heat_maps};
pub use kmeans_steps::{KMeansLesson, kmeans_lesson};
pub use lbg_steps::{LbgLesson, lbg_lesson};
pub use matching::{MatchLesson, match_lesson};

/// Every how many points one is drawn, so that a plot stays quick. All points are computed with.
fn drawing_stride(points: usize) -> usize {
    points.div_ceil(1500).max(1)
}

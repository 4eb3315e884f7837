//! How well a method finds what is relevant to a query, and both papers' experiments.
//!
//! Relevant are the pictures of the query's own category, or those that a [`Benchmark`] names.
//!
//! A [`Trial`] holds its own copy of the descriptors, so any number of workers can each score a slice of the
//! queries. Nothing larger than one query's costs is ever held.

mod benchmark;
pub mod category_experiment;
pub mod cluster_experiment;
mod export;
mod scores;
pub mod statistics;
mod subset;
mod tally;

pub use benchmark::{Benchmark, QuerySet};
pub use scores::Scores;
pub use subset::Subset;
pub use tally::{Scoring, Tally};

use crate::collection::MethodIndex;
use crate::methods::psnr::Feature;

/// One method on one subset.
pub struct Trial {
    subset: Subset,
    members: Vec<Vec<u32>>,
    index: MethodIndex,
    /// Empty unless the method is `psnr`.
    features: Vec<Feature>,
}

impl Trial {
    /// `None` unless the slots of `index` are the pictures of `subset`.
    pub fn new(subset: Subset, index: MethodIndex, features: Vec<Feature>) -> Option<Self> {
        (index.ids() == subset.ids).then(|| Self { members: subset.members(), subset, index, features })
    }
}

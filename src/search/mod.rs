//! From descriptors to a ranking. Searches, category search and evaluation all go through [`Ranker`].
//!
//! A ranker knows records by *slot*, the order in which they were added, and measures a *cost*: lower is nearer.

mod leads;
mod nearest;
mod pairwise;
mod ranker;
mod rows;
mod vectors;

pub use crate::graph::Example;
pub use leads::Leads;
pub use nearest::{EXCLUDED, Nearest};
pub use pairwise::Pairwise;
pub use ranker::{Query, Ranker};
pub use rows::Rows;
pub use vectors::Vectors;

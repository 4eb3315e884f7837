//! Local features: finding the very thing that a query shows, with proof.
//!
//! It is the second paper's idea, a codebook of small patches, carried to where it can prove something. After Lowe's
//! SIFT, Sivic and Zisserman's visual words, and Jégou's Hamming embedding:
//!
//! 1. *keypoints* are blobs that are found again after cropping, turning and shrinking (`keypoints`, `gradients`);
//! 2. the look of each becomes a *visual word* and a signature (`codebook`, `features`);
//! 3. an inverted index says which pictures have the query's words, and each such word *votes* (`inverted`, `votes`);
//! 4. a picture with many votes is *confirmed* if one map lays many of the query's keypoints on its own (`pairs`,
//!    `ransac`, `evidence`).
//!
//! [`Index::confirm`] searches a collection. [`prove`] shows the steps for two pictures:
//!
//! ```
//! use lookalike::{methods::local, sample::scene};
//!
//! let original = scene(1, 400, 300);
//! let crop = original.cropped([0.2, 0.3, 0.5, 0.5]);
//! assert_eq!(local::prove(&crop, &original).found.unwrap().relation, local::MatchRelation::Contains);
//! assert!(local::prove(&crop, &scene(2, 400, 300)).found.is_none());
//! ```

mod codebook;
mod evidence;
mod features;
mod gradients;
mod homography;
mod inverted;
mod keypoints;
mod learning;
mod outline;
mod pairs;
mod plane;
mod proof;
mod ransac;
mod scenes;
mod search;
mod votes;

pub use features::{Description, PLACES_BYTES, Query, WORDS_BYTES, describe};
pub use learning::learn_codebook;
pub use outline::{Match, MatchRelation};
pub use proof::{Proof, prove};
pub use scenes::same_scene;
pub use search::{Findings, Index, Scope, Shelf};

/// Changes whenever a picture's [`Description`] does, and so with the codebook.
pub const VERSION: u32 = 1;

/// Places and sizes are measured in a frame whose longer side is this, whatever the picture's size.
const FRAME: f32 = 512.0;

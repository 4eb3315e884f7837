//! Finding copies: pictures that were re-saved, resized, converted, turned, mirrored, brightened or slightly cropped.
//!
//! Three steps, each dearer for a pair and run on fewer pairs than the one before:
//!
//! 1. [`signature`] reduces each picture to a small grey square and two keys that turning does not change.
//! 2. [`candidates`] pairs pictures whose keys are near, lays their squares on each other, and keeps the best fits.
//! 3. [`is_copy`] lays the working copies on each other, and looks for any spot where they disagree.
//!
//! People delete what is called a copy, so a pair in doubt is not one.
//!
//! ```
//! use lookalike::{copies, sample::scene};
//!
//! let original = scene(1, 300, 200);
//! let pictures = [original.cropped([0.05, 0.0, 0.9, 0.95]).shrunk(150), scene(2, 300, 200), original];
//! let signatures: Vec<u8> = pictures.iter().flat_map(copies::signature).collect();
//! let [pair] = copies::candidates(&signatures, &[])[..] else { panic!() };
//! assert_eq!((pair.first, pair.second), (0, 2));
//! assert!(copies::is_copy(&pictures[0], &pictures[2], &pair.alignment));
//! ```

mod alignment;
mod candidates;
mod coarse;
mod fine;
mod keys;
mod misfit;
mod plane;
mod registration;
mod signature;
mod tone;

pub use alignment::{Alignment, Symmetry};
pub use candidates::{Candidate, candidates};
pub use fine::is_copy;
pub use signature::{SIGNATURE_BYTES, signature};

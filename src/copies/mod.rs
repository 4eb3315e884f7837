//! Finding copies: pictures that were re-saved, resized, converted, turned, mirrored, brightened or slightly cropped.
//!
//! Four steps, each dearer for a pair and run on fewer pairs than the one before:
//!
//! 1. [`signature`] reduces each picture to a small grey square and two keys that turning does not change.
//! 2. [`candidates`] pairs pictures whose keys are near, lays their squares on each other, and keeps the best fits.
//! 3. [`verify`] lays the working copies on each other, and looks for any spot where they disagree.
//! 4. [`compare`] takes the originals of copies with one framing, and asks whether one can be made again from the other.
//!
//! People delete what is called a reduction, so a pair in doubt holds none.
//!
//! ```
//! use lookalike::{copies, sample::scene};
//!
//! let original = scene(1, 300, 200);
//! let pictures = [original.cropped([0.05, 0.0, 0.9, 0.95]).shrunk(150), scene(2, 300, 200), original];
//! let signatures: Vec<u8> = pictures.iter().flat_map(copies::signature).collect();
//! let [pair] = copies::candidates(&signatures, &[])[..] else { panic!() };
//! assert_eq!((pair.first, pair.second), (0, 2));
//! let relation = copies::verify(&pictures[0], &pictures[2], &pair.alignment);
//! assert_eq!(relation, copies::Relation::Versions(copies::Difference::Framing));
//! ```

mod alignment;
mod block;
mod candidates;
mod coarse;
mod fine;
mod keys;
mod lineage;
mod misfit;
mod originals;
mod plane;
mod prediction;
mod registration;
mod relation;
mod sharpness;
mod signature;
mod survey;
mod tone;

pub use alignment::{Alignment, Symmetry};
pub use candidates::{Candidate, candidates, credible};
pub use fine::{agree_edge_on_edge, verify};
pub use originals::compare;
pub use relation::{Difference, Reduction, Relation, VERSION};
pub use sharpness::sharpness;
pub use signature::{SIGNATURE_BYTES, signature};

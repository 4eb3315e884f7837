//! What a comparison can say of two pictures.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Raise this when the comparison of originals changes. Stored relations are then worked out again.
pub const VERSION: u32 = 1;

/// How a file came from its source. None of these ways adds anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Reduction {
    /// It was shrunk.
    Smaller,
    /// It was saved at a lower quality.
    Coarser,
    /// It was saved again at a higher quality, or without loss, and still shows how the source was rounded.
    Resaved,
    /// It was enlarged.
    Enlarged,
    /// It shows the same, and lacks some of the source's metadata.
    Stripped,
}

/// Why neither of two copies can stand in for the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Difference {
    /// One is cropped, or has a border.
    Framing,
    /// One is turned or mirrored.
    Turn,
    /// They differ in brightness, contrast or colour.
    Tone,
    /// Only one is transparent.
    Transparency,
    /// Their fine detail differs by more than saving explains.
    Detail,
    /// They were taken at different times.
    CaptureTime,
    /// The one that would go holds metadata, more bits or wider colours that the other lacks.
    Metadata,
    /// Nothing shows which is the source.
    Unclear,
    /// An original was not kept, is damaged, or cannot be read.
    Unchecked,
}

/// How the files of a pair are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Relation {
    /// The first can be made again from the second.
    FirstIsReduction(Reduction),
    /// The second can be made again from the first.
    SecondIsReduction(Reduction),
    /// They show one picture, and only the user can choose.
    Versions(Difference),
    /// They differ in what they show, as two screenshots do in a word.
    Different,
}

impl Relation {
    /// The relation of the same pair in the other order.
    pub fn reversed(self) -> Self {
        match self {
            Self::FirstIsReduction(how) => Self::SecondIsReduction(how),
            Self::SecondIsReduction(how) => Self::FirstIsReduction(how),
            symmetric => symmetric,
        }
    }
}

//! What is known about one picture. Records are the user's data: their JSON form is stored, and goes into backups.

use crate::facts::Facts;
use crate::picture::Format;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A picture's number in its collection. Never used again after a removal.
#[tsify::declare]
pub type Id = u32;

/// What the user decided about a picture while reviewing duplicates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Never list it for deletion.
    Keep,
    /// List it for deletion.
    Discard,
}

/// Why a picture's path may not name a file with its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Absence {
    /// It was pasted, or came out of a ZIP.
    Unfiled,
    /// Its folder was added again, and it was not there.
    Missing,
    /// Its folder was added again, and its path held other bytes, or none that could be read.
    Changed,
    /// Its folder is being added again, or that import stopped before it came to this file.
    Unchecked,
}

/// One picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename = "PictureRecord")]
#[tsify(rename = "PictureRecord")]
pub struct Record {
    /// Its number.
    pub id: Id,
    /// Its path inside the dropped folder, or its file name.
    pub path: String,
    /// The [`content_hash`] of the original.
    pub hash: String,
    /// The original's length in bytes.
    pub size: u64,
    /// When the file was last changed, in milliseconds since 1970.
    pub modified: f64,
    /// Of the upright original.
    pub width: u32,
    /// Of the upright original.
    pub height: u32,
    /// What the content is, whatever the name says.
    pub format: Format,
    /// Whether the file is cut short.
    pub damaged: bool,
    /// Whether the file is an animation or has several pages, of which only the first was read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_more_frames: bool,
    /// What its file says about it. Absent until that has been read, and for good if the original was never kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facts: Option<Facts>,
    /// Whether the original is stored, or only the working copy.
    pub has_original: bool,
    /// Records with the same number were seen side by side, and so are different files.
    pub sighting: u32,
    /// Set if its path may name no file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absence: Option<Absence>,
    /// A label that the user gave. An empty one means no category.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The user's own decision, which overrides the suggestion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Records that share one of these numbers are "not duplicates".
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dismissals: Vec<u32>,
    /// When it was removed. It can be brought back until it is purged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub removed: Option<f64>,
}

/// XXH3-128 of `bytes`, in hexadecimal.
pub fn content_hash(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

/// A change to one record.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", tag = "edit")]
#[allow(missing_docs, reason = "the fields are the record's own")]
pub enum Edit {
    /// Gives a label or, without one, goes back to the collection's rule.
    Label {
        #[tsify(optional)]
        label: Option<String>,
    },
    /// Gives a verdict or, without one, goes back to the suggestion.
    Judge {
        #[tsify(optional)]
        verdict: Option<Verdict>,
    },
    /// Marks it as no duplicate of the others that get the same number.
    Dismiss { number: u32 },
    /// Forgets every "not a duplicate".
    Reconsider,
    /// Notes that its file is gone or, without an absence, that it is there.
    Locate {
        #[tsify(optional)]
        absence: Option<Absence>,
    },
    /// Hides it.
    Remove { time: f64 },
    /// Undoes a removal.
    BringBack,
}

impl Record {
    pub(super) fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Label { label } => self.label = label.as_deref().map(|label| label.trim().to_owned()),
            Edit::Judge { verdict } => self.verdict = *verdict,
            Edit::Dismiss { number } => {
                self.dismissals.push(*number);
                self.verdict = None;
            }
            Edit::Reconsider => self.dismissals.clear(),
            Edit::Locate { absence } => self.absence = *absence,
            Edit::Remove { time } => self.removed = Some(*time),
            Edit::BringBack => self.removed = None,
        }
    }
}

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
    /// It was not met in the latest import of a folder with its folder's name. That import may have been cut short, or
    /// have been of another folder, such as a second card's `DCIM`. So it is not called gone, but neither is it trusted.
    Unchecked,
}

/// What of a picture's stored bytes cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Unreadable {
    /// Only the original. The working copy still serves.
    Original,
    /// The working copy too, so the picture is hidden.
    Everything,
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
    /// Set if its stored bytes are lost, until its file is imported again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unreadable: Option<Unreadable>,
    /// Records with the same number were seen side by side, and so are different files.
    pub sighting: u32,
    /// Records with the same number came from one folder on the disk. Without it, the sighting serves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<u32>,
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
    /// The dismissal that set aside a verdict of [`Verdict::Discard`], which comes back if that is undone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spared_by: Option<u32>,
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
    /// Undoes one dismissal, and nothing else.
    Undismiss { number: u32 },
    /// Forgets every "not a duplicate".
    Reconsider,
    /// Notes that its file is gone or, without an absence, that it is there.
    Locate {
        #[tsify(optional)]
        absence: Option<Absence>,
    },
    /// Notes that its file is now at this path, as an import with this sighting found.
    Move { path: String, modified: f64, sighting: u32 },
    /// Notes that its file lies in one folder with those of this origin.
    Join { origin: u32 },
    /// Takes the facts that were read from its original.
    Learn { facts: Box<Facts> },
    /// Notes that its stored bytes cannot be read or, without a value, that they can.
    MarkUnreadable {
        #[tsify(optional)]
        unreadable: Option<Unreadable>,
    },
    /// Hides it.
    Remove { time: f64 },
    /// Undoes a removal.
    BringBack,
}

impl Record {
    /// A record of a file about which nothing more is known yet.
    pub fn new(path: String, hash: String, size: u64, format: Format) -> Self {
        Self {
            id: 0,
            path,
            hash,
            size,
            modified: 0.0,
            width: 0,
            height: 0,
            format,
            damaged: false,
            has_more_frames: false,
            facts: None,
            has_original: true,
            unreadable: None,
            sighting: 0,
            origin: None,
            absence: None,
            label: None,
            verdict: None,
            dismissals: Vec::new(),
            spared_by: None,
            removed: None,
        }
    }

    /// The record of `file`, which has the same bytes, with all that the user decided about this picture.
    pub fn with_file_of(&self, file: Self) -> Self {
        let Self { path, modified, facts, absence, .. } = file;
        Self { path, modified, facts, absence, unreadable: None, ..self.clone() }
    }

    /// The number that it shares with the other pictures from its folder on the disk.
    pub fn origin(&self) -> u32 {
        self.origin.unwrap_or(self.sighting)
    }

    /// Whether its file is known to have been deleted or overwritten.
    pub fn is_gone(&self) -> bool {
        matches!(self.absence, Some(Absence::Missing | Absence::Changed))
    }

    /// Whether its working copy can be read, as far as is known.
    pub fn has_pixels(&self) -> bool {
        self.unreadable != Some(Unreadable::Everything)
    }

    /// Whether its original was kept and can be read, as far as is known.
    pub fn has_readable_original(&self) -> bool {
        self.has_original && self.unreadable.is_none()
    }

    /// Whether it is listed and searched.
    pub fn is_live(&self) -> bool {
        self.removed.is_none() && self.has_pixels()
    }

    pub(super) fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Label { label } => self.label = label.as_deref().map(|label| label.trim().to_owned()),
            Edit::Judge { verdict } => (self.verdict, self.spared_by) = (*verdict, None),
            Edit::Dismiss { number } => {
                self.dismissals.push(*number);
                if self.verdict == Some(Verdict::Discard) {
                    (self.verdict, self.spared_by) = (None, Some(*number));
                }
            }
            Edit::Undismiss { number } => self.forget_dismissals(|other| other == *number),
            Edit::Reconsider => self.forget_dismissals(|_| true),
            Edit::Locate { absence } => self.absence = *absence,
            Edit::Move { path, modified, sighting } => {
                self.origin = Some(self.origin());
                (self.path, self.modified, self.sighting, self.absence) = (path.clone(), *modified, *sighting, None);
            }
            Edit::Join { origin } => self.origin = Some(*origin),
            Edit::Learn { facts } => self.facts = Some((**facts).clone()),
            Edit::MarkUnreadable { unreadable } => self.unreadable = *unreadable,
            Edit::Remove { time } => self.removed = Some(*time),
            Edit::BringBack => self.removed = None,
        }
    }

    fn forget_dismissals(&mut self, is_forgotten: impl Fn(u32) -> bool) {
        if let Some(sparing) = self.spared_by {
            // Any later dismissal would have set the verdict aside too.
            let mut from_then_on = self.dismissals.iter().copied().skip_while(|number| *number != sparing);
            self.spared_by = from_then_on.find(|number| !is_forgotten(*number));
            self.verdict = self.spared_by.is_none().then_some(Verdict::Discard);
        }
        self.dismissals.retain(|number| !is_forgotten(*number));
    }
}

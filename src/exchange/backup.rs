//! The manifest of a backup. `docs/storage.md` describes the format.

use super::naming::harmless;
use crate::collection::path::folded;
use crate::collection::{Collection, Record, Settings};
use crate::own::OwnMethod;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use tsify::Tsify;

const FORMAT: &str = "lookalike-backup";
/// Raise this when an older reader would lose something, and keep reading every earlier version.
const VERSION: u32 = 2;

/// Why a backup is refused.
#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    /// Its manifest cannot be understood.
    #[error("The backup is damaged: its manifest cannot be read ({0})")]
    Damaged(#[from] serde_json::Error),
    /// Its manifest is some other program's.
    #[error("This is not a Lookalike backup")]
    Foreign,
    /// It may hold what this version would lose.
    #[error("The backup was made by a newer version of Lookalike (format {0}; this one reads {VERSION})")]
    Newer(u32),
}

/// A picture in a backup.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BackupPicture {
    /// All that is known about it.
    #[tsify(type = "PictureRecord")]
    pub record: Record,
    /// The file that holds its original, if that was kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
    /// The file that holds its working copy, unless the original is its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub working_copy: Option<String>,
}

/// What a backup holds.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct Manifest {
    format: String,
    version: u32,
    /// The collection's name.
    pub name: String,
    /// Its settings.
    pub settings: Settings,
    /// Its pictures, in order.
    pub pictures: Vec<BackupPicture>,
    /// The user's own methods. The numbers of each are in a file that is named after its place here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub methods: Vec<OwnMethod>,
    /// The names of its notes, whose files are named likewise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Manifest {
    /// Describes `collection`. `has_working_copy` tells whether a record has one besides its original.
    pub fn new(name: &str, collection: &Collection, has_working_copy: impl Fn(&Record) -> bool) -> Self {
        let mut taken = HashSet::new();
        let picture = |record: &Record| {
            let path = harmless(&record.path);
            let folder =
                if taken.insert(folded(&path)) { "pictures".into() } else { format!("same-path/{}", record.id) };
            BackupPicture {
                record: Record { has_original: record.has_readable_original(), unreadable: None, ..record.clone() },
                original: record.has_readable_original().then(|| format!("{folder}/{path}")),
                working_copy: has_working_copy(record).then(|| format!("working-copies/{}", record.id)),
            }
        };
        let pictures = collection.records.live().map(picture).collect();
        Self {
            format: FORMAT.into(),
            version: VERSION,
            name: name.into(),
            settings: collection.settings().clone(),
            pictures,
            methods: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Reads a manifest's JSON.
    pub fn read(json: &[u8]) -> Result<Self, BackupError> {
        #[derive(Deserialize)]
        struct Heading {
            #[serde(default)]
            format: String,
            #[serde(default)]
            version: u32,
        }
        match serde_json::from_slice(json)? {
            Heading { format, .. } if format != FORMAT => Err(BackupError::Foreign),
            Heading { version, .. } if version > VERSION => Err(BackupError::Newer(version)),
            Heading { .. } => Ok(serde_json::from_slice(json)?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_manifest_is_refused_before_its_content_is_read() {
        let newer = Manifest::read(br#"{"format": "lookalike-backup", "version": 3, "pictures": 7}"#);
        assert!(matches!(newer, Err(BackupError::Newer(3))));
    }
}

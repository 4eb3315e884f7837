//! What a file says about its picture. An import reads it, and the background job does so for older records.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Raise this when a fact is added or read differently. Every record's facts are then read again.
pub const VERSION: u32 = 1;

/// The facts of one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    /// The [`VERSION`] that read them.
    pub version: u32,
    /// When it was taken, by the camera's own clock: `2015-07-31T23:30:00`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub taken: Option<String>,
}

impl Facts {
    /// Reads the facts of an original. What cannot be read is left out.
    pub fn read(_original: &[u8]) -> Self {
        Self { version: VERSION, ..Self::default() }
    }
}

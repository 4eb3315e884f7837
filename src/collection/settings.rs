//! A collection's settings. Like records, they are stored as JSON and go into backups.

use super::Labelling;
use crate::methods::Kind;
use crate::methods::codebook::{CodebookSize, Variant};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A number of clusters, from 1 to 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(try_from = "u32")]
pub struct ClusterCount(u32);

impl ClusterCount {
    /// The number.
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

impl Default for ClusterCount {
    fn default() -> Self {
        Self(8)
    }
}

impl TryFrom<u32> for ClusterCount {
    type Error = String;

    fn try_from(k: u32) -> Result<Self, String> {
        (1..=256).contains(&k).then_some(Self(k)).ok_or(format!("k must be from 1 to 256, not {k}"))
    }
}

/// A base image that the user chose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct BaseImage {
    /// The content hash of its working copy.
    pub hash: String,
    /// What to call it.
    pub name: String,
}

/// Everything besides the pictures that results depend on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// The number of clusters in the cluster table.
    pub k: ClusterCount,
    /// The default base image if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<BaseImage>,
    /// The number of codevectors in each codebook.
    pub codebook_size: CodebookSize,
    /// How global codebooks are made.
    pub variant: Variant,
    /// Where categories come from.
    pub labelling: Labelling,
}

impl Settings {
    /// The descriptor that the cluster table is made from.
    pub fn feature_kind(&self) -> Kind {
        Kind::Feature(self.base.as_ref().map_or("default", |base| &base.hash).to_owned())
    }

    /// The descriptors that an import computes at once: all that `psnr`, `codebook` and `histogram` rank by.
    pub fn quick_kinds(&self) -> Vec<Kind> {
        vec![Kind::Reduction, Kind::Codebook(self.codebook_size), Kind::Histogram]
    }
}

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

    /// Every descriptor that these settings call for.
    pub fn kinds(&self) -> Vec<Kind> {
        Kind::all(self.feature_kind(), self.codebook_size)
    }

    /// The descriptors that an import computes at once.
    pub fn import_kinds(&self) -> Vec<Kind> {
        self.kinds().into_iter().filter(Kind::is_made_at_import).collect()
    }

    /// The descriptors worth keeping: those called for, and codebooks of the other sizes, which evaluations use.
    pub fn useful_kinds(&self) -> Vec<Kind> {
        let sizes = (1..=8).filter_map(|power| CodebookSize::try_from(1u32 << power).ok());
        self.kinds().into_iter().chain(sizes.filter(|size| *size != self.codebook_size).map(Kind::Codebook)).collect()
    }
}

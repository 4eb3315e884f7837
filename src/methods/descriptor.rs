//! Descriptors: the fixed-length rows of bytes that are computed from a working copy and stored.

use super::codebook::{self, CodebookSize, Codevector};
use super::network::{self, Network};
use super::{histogram, psnr, vocabulary};
use crate::copies;
use crate::picture::Picture;
use std::cell::LazyCell;

/// Raise this when decoding, resizing or a descriptor without a version of its own changes.
const VERSION: u32 = 1;

/// One kind of descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// PSNR-min and PSNR-max against the base image with this hash.
    Feature(String),
    /// The 32x32 reduction.
    Reduction,
    /// The LBG codebook.
    Codebook(CodebookSize),
    /// The colour histogram.
    Histogram,
    /// Colour and texture word counts.
    Vocabulary,
    /// The network's embedding.
    Network,
    /// What the search for copies starts from.
    Signature,
}

impl Kind {
    /// The name under which it is stored. It changes whenever the descriptor would.
    pub fn key(&self) -> String {
        let name = match self {
            Self::Feature(base) => format!("feature-{base}"),
            Self::Reduction => "reduction".into(),
            Self::Codebook(size) => format!("codebook-{}", size.get()),
            Self::Histogram => "histogram".into(),
            Self::Vocabulary => format!("vocabulary-{}", vocabulary::VERSION),
            Self::Network => format!("network-{}", network::VERSION),
            Self::Signature => "signature".into(),
        };
        format!("{name}.{VERSION}")
    }

    /// The kind that `key` names, unless it is outdated.
    pub fn from_key(key: &str) -> Option<Self> {
        let mut parts = key.split(['-', '.']);
        let kind = match parts.next()? {
            "feature" => Self::Feature(parts.next()?.into()),
            "reduction" => Self::Reduction,
            "codebook" => Self::Codebook(parts.next()?.parse::<u32>().ok()?.try_into().ok()?),
            "histogram" => Self::Histogram,
            "vocabulary" => Self::Vocabulary,
            "network" => Self::Network,
            "signature" => Self::Signature,
            _ => return None,
        };
        (kind.key() == key).then_some(kind)
    }

    /// The length of one descriptor.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Feature(_) => size_of::<psnr::Feature>(),
            Self::Reduction => psnr::REDUCTION_BYTES,
            Self::Codebook(size) => size.get() * size_of::<Codevector>(),
            Self::Histogram => histogram::BINS * size_of::<f32>(),
            Self::Vocabulary => vocabulary::DESCRIPTOR_BYTES,
            Self::Network => network::DESCRIPTOR_BYTES,
            Self::Signature => copies::SIGNATURE_BYTES,
        }
    }
}

/// Computes descriptors, and holds what some of them need.
#[derive(Default)]
pub struct Describer {
    /// The base image at 512x512. The default one if `None`.
    base: Option<Picture>,
    /// Needed for [`Kind::Network`] only.
    pub network: Option<Network>,
}

impl Describer {
    /// Takes features against `base` from now on.
    pub fn set_base(&mut self, base: &Picture) {
        self.base = Some(base.stretched(psnr::SIDE, psnr::SIDE));
    }

    /// The descriptors of `picture`, one after another. `None` if the network is needed and missing.
    pub fn describe(&mut self, picture: &Picture, kinds: &[Kind]) -> Option<Vec<u8>> {
        let small = LazyCell::new(|| codebook::shrink(picture));
        let mut row = Vec::with_capacity(kinds.iter().map(Kind::bytes).sum());
        for kind in kinds {
            match kind {
                Kind::Feature(_) => {
                    let base = self.base.get_or_insert_with(psnr::default_base);
                    row.extend(bytemuck::bytes_of(&psnr::feature(picture, base)));
                }
                Kind::Reduction => row.extend(psnr::reduction(picture).rgb()),
                Kind::Codebook(size) => row.extend(bytemuck::cast_slice::<_, u8>(&codebook::describe(&small, *size))),
                Kind::Histogram => row.extend(bytemuck::cast_slice::<_, u8>(&histogram::describe(&small))),
                Kind::Vocabulary => row.extend(vocabulary::describe(picture)),
                Kind::Network => row.extend(self.network.as_mut()?.describe(picture)),
                Kind::Signature => row.extend(copies::signature(picture)),
            }
        }
        Some(row)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_names_its_kind_and_an_outdated_key_names_none() {
        for kind in [Kind::Feature("ab12".into()), Kind::Codebook(CodebookSize::default()), Kind::Network] {
            assert_eq!(Kind::from_key(&kind.key()), Some(kind));
        }
        assert_eq!(Kind::from_key("reduction.0"), None);
    }
}

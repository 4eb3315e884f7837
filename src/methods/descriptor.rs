//! Descriptors: the fixed-length rows of bytes that are computed from a working copy and stored.
//!
//! A new one is declared in this file alone. The library then computes it for every picture, old and new.

use super::codebook::{self, CodebookSize, Codevector};
use super::deep::{self, DeepNetwork};
use super::network::{self, Network};
use super::{NetworkError, histogram, local, psnr, vocabulary};
use crate::copies;
use crate::picture::Picture;
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;
use tsify::Tsify;

/// Raise this when decoding, resizing or a descriptor without a version of its own changes.
const VERSION: u32 = 1;

/// One kind of descriptor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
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
    /// The small network's embedding.
    Network,
    /// The deep network's class token.
    Deep,
    /// What the search for copies starts from.
    Signature,
    /// What the shots of a burst are ordered by.
    Sharpness,
    /// Local features: their words, signatures, sizes and directions.
    VisualWords,
    /// Where those features lie. It is a row of its own, as a search reads it for a few pictures only.
    Places,
    /// A query's local features. It is never stored, and its length varies, so it comes last in a row.
    LocalQuery,
}

/// A file of weights that travels in the page under this name, and is unpacked when a descriptor first needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Weights {
    /// The small network's.
    Network,
    /// The deep network's.
    Deep,
}

impl Kind {
    /// Every descriptor that a collection stores. The background work computes those that its pictures lack.
    pub fn all(feature: Self, size: CodebookSize) -> Vec<Self> {
        vec![
            Self::Reduction,
            Self::Codebook(size),
            Self::Histogram,
            feature,
            Self::Vocabulary,
            Self::Network,
            Self::Signature,
            Self::Sharpness,
            Self::VisualWords,
            Self::Places,
            Self::Deep,
        ]
    }

    /// The name under which it is stored. It changes whenever the descriptor would.
    pub fn key(&self) -> String {
        let name = match self {
            Self::Feature(base) => format!("feature-2-{base}"),
            Self::Reduction => "reduction".into(),
            Self::Codebook(size) => format!("codebook-{}", size.get()),
            Self::Histogram => "histogram".into(),
            Self::Vocabulary => format!("vocabulary-{}", vocabulary::VERSION),
            Self::Network => format!("network-{}", network::VERSION),
            Self::Deep => format!("deep-{}", deep::VERSION),
            Self::Signature => "signature".into(),
            Self::Sharpness => "sharpness".into(),
            Self::VisualWords => format!("words-{}", local::VERSION),
            Self::Places => format!("places-{}", local::VERSION),
            Self::LocalQuery => "query".into(),
        };
        format!("{name}.{VERSION}")
    }

    /// Whether an import computes it: `psnr`, `codebook` and `histogram` must find a picture as soon as it is stored.
    pub fn is_made_at_import(&self) -> bool {
        matches!(self, Self::Reduction | Self::Codebook(_) | Self::Histogram)
    }

    /// The weights that computing it needs.
    pub fn weights(&self) -> Option<Weights> {
        match self {
            Self::Network => Some(Weights::Network),
            Self::Deep => Some(Weights::Deep),
            _ => None,
        }
    }

    /// Whether only confirming or the search for duplicates needs it, so that it can wait until the graphs are built.
    pub fn is_detail(&self) -> bool {
        matches!(self, Self::Signature | Self::Sharpness | Self::VisualWords | Self::Places)
    }

    /// Whether it costs more than all others together. It is then left to the deep pass, for which nothing else waits.
    pub fn is_deep(&self) -> bool {
        *self == Self::Deep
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
            Self::Deep => deep::DESCRIPTOR_BYTES,
            Self::Signature => copies::SIGNATURE_BYTES,
            Self::Sharpness => size_of::<f32>(),
            Self::VisualWords => local::WORDS_BYTES,
            Self::Places => local::PLACES_BYTES,
            Self::LocalQuery => 0,
        }
    }
}

/// Computes descriptors, and holds what some of them need.
#[derive(Default)]
pub struct Describer {
    /// The default one if `None`.
    base: Option<psnr::Base>,
    /// Needed for [`Kind::Network`] only.
    pub network: Option<Network>,
    /// Needed for [`Kind::Deep`] only.
    pub deep: Option<DeepNetwork>,
}

impl Describer {
    /// Whether `weights` are loaded.
    pub fn has(&self, weights: Weights) -> bool {
        match weights {
            Weights::Network => self.network.is_some(),
            Weights::Deep => self.deep.is_some(),
        }
    }

    /// Takes the file of `weights`.
    pub fn load(&mut self, weights: Weights, file: &[u8]) -> Result<(), NetworkError> {
        match weights {
            Weights::Network => self.network = Some(Network::load(file)?),
            Weights::Deep => self.deep = Some(DeepNetwork::load(file)?),
        }
        Ok(())
    }

    /// Takes features against `base` from now on.
    pub fn set_base(&mut self, base: &Picture) {
        self.base = Some(psnr::Base::new(base.clone()));
    }

    /// The descriptors of `picture`, one after another. `None` if a network is needed and missing.
    pub fn describe(&mut self, picture: &Picture, kinds: &[Kind]) -> Option<Vec<u8>> {
        let small = LazyCell::new(|| codebook::shrink(picture));
        let features = LazyCell::new(|| local::describe(picture));
        let mut row = Vec::with_capacity(kinds.iter().map(Kind::bytes).sum());
        for kind in kinds {
            match kind {
                Kind::Feature(_) => {
                    let base = self.base.get_or_insert_with(|| psnr::Base::new(psnr::default_base()));
                    row.extend(bytemuck::bytes_of(&base.feature(picture)));
                }
                Kind::Reduction => row.extend(psnr::reduction(picture).rgb()),
                Kind::Codebook(size) => row.extend(bytemuck::cast_slice::<_, u8>(&codebook::describe(&small, *size))),
                Kind::Histogram => row.extend(bytemuck::cast_slice::<_, u8>(&histogram::describe(&small))),
                Kind::Vocabulary => row.extend(vocabulary::describe(picture)),
                Kind::Network => row.extend(self.network.as_mut()?.describe(picture)),
                Kind::Deep => row.extend(self.deep.as_mut()?.describe(picture)),
                Kind::Signature => row.extend(copies::signature(picture)),
                Kind::Sharpness => row.extend(copies::sharpness(picture).to_le_bytes()),
                Kind::VisualWords => row.extend(&features.words),
                Kind::Places => row.extend(&features.places),
                Kind::LocalQuery => row.extend(local::Query::new(picture).to_bytes()),
            }
        }
        Some(row)
    }
}

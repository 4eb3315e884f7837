//! The list of methods. The page builds its menus from it, so a new method needs no work there.

use super::codebook::CodebookSize;
use super::descriptor::Kind;
use crate::graph::Recipe;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A way to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The vocabulary joined with a small and a deep neural network.
    #[default]
    Best,
    /// The vocabulary joined with the small network alone.
    Quick,
    /// Colour and texture words.
    Vocabulary,
    /// The second paper's LBG codebooks.
    Codebook,
    /// The first paper's PSNR and cluster table.
    Psnr,
    /// The colour histogram baseline.
    Histogram,
}

/// A setting that some methods take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "each is the option of the same name")]
pub enum Parameter {
    Distance,
    CodebookSize,
    Probes,
    Rerank,
    Confirm,
}

/// What the page needs to know about a method.
#[derive(Serialize, Tsify)]
pub struct MethodInfo {
    /// Its name in the scripting API.
    pub method: Method,
    /// Its name in menus.
    pub title: &'static str,
    /// One sentence on how it works.
    pub summary: &'static str,
    /// The unit of its scores.
    pub unit: &'static str,
    /// The settings that it takes.
    pub parameters: Vec<Parameter>,
}

impl Method {
    /// Every method, in the order of the menus.
    pub const ALL: [Self; 6] = [Self::Best, Self::Quick, Self::Vocabulary, Self::Codebook, Self::Psnr, Self::Histogram];

    /// Its entry in the menus.
    pub fn info(self) -> MethodInfo {
        use Parameter::{CodebookSize, Confirm, Distance, Probes, Rerank};
        let (title, unit, parameters, summary) = match self {
            Self::Best => (
                "Best match",
                "similarity",
                vec![Rerank, Confirm],
                "A deep network (DINOv2), a small one and the vocabulary together, re-ranked on the neighbour graph. Local features confirm the very thing.",
            ),
            Self::Quick => (
                "Quick match",
                "similarity",
                vec![Rerank],
                "A small neural network and the vocabulary together, re-ranked on the neighbour graph. It is ready long before the best match.",
            ),
            Self::Vocabulary => (
                "Vocabulary",
                "similarity",
                vec![Rerank],
                "Counts of colour and texture words, re-ranked on the neighbour graph.",
            ),
            Self::Codebook => (
                "LBG codebook",
                "distance",
                vec![Distance, CodebookSize],
                "Chaurasia and Suryawanshi: each picture's codevectors, compared position by position.",
            ),
            Self::Psnr => (
                "PSNR",
                "dB",
                vec![Probes],
                "Rejito et al.: total PSNR, here between 32×32 reductions, with a cluster table to narrow the search.",
            ),
            Self::Histogram => {
                ("Colour histogram", "distance", vec![], "The usual baseline: how much of each colour a picture has.")
            }
        };
        MethodInfo { method: self, title, summary, unit, parameters }
    }

    /// The descriptors that make up one of its rows, in order.
    pub fn kinds(self, size: CodebookSize) -> Vec<Kind> {
        match self {
            Self::Best => vec![Kind::Vocabulary, Kind::Network, Kind::Deep],
            Self::Quick => vec![Kind::Vocabulary, Kind::Network],
            Self::Vocabulary => vec![Kind::Vocabulary],
            Self::Codebook => vec![Kind::Codebook(size)],
            Self::Psnr => vec![Kind::Reduction],
            Self::Histogram => vec![Kind::Histogram],
        }
    }

    /// Whether it needs the deep pass.
    pub fn is_deep(self) -> bool {
        self.kinds(CodebookSize::default()).iter().any(Kind::is_deep)
    }

    /// How its graph is built, if it has one.
    pub fn recipe(self) -> Option<Recipe> {
        match self {
            Self::Best => Some(Recipe::Best),
            Self::Quick => Some(Recipe::Quick),
            Self::Vocabulary => Some(Recipe::Vocabulary),
            Self::Codebook | Self::Psnr | Self::Histogram => None,
        }
    }
}

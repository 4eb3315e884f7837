//! The user's own methods: a vector for each picture, made by their code or elsewhere, and a way to compare two.
//!
//! Their code never runs here. It runs once, apart, and all that it gave is stored: the vectors and, if it has a
//! distance of its own, that of every pair. So stored pictures are searched and scored without it.

mod index;
mod ranking;

pub use index::{Draft, Index};
pub use ranking::Ranking;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

const LONGEST_NAME: usize = 60;
const LONGEST_SOURCE: usize = 50_000;
/// The numbers in one vector.
pub const LONGEST_VECTOR: usize = 16_384;
/// The numbers in all vectors: 200 MB.
pub const MOST_NUMBERS: usize = 50_000_000;
/// The pictures under a distance of the user's own. Their table takes 100 MB.
pub const MOST_TABULATED: usize = 5000;

/// How two of a method's vectors are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// The square root of the sum of squared differences.
    #[default]
    Euclidean,
    /// The sum of absolute differences.
    Cityblock,
    /// The largest absolute difference.
    Chessboard,
    /// One less the cosine of their angle. A vector of zeros is at 1 from every other.
    Cosine,
    /// The code's own `distance(a, b)`.
    Own,
}

impl Metric {
    /// Its name in SciPy's `cdist`, or scikit-learn's for a table.
    pub fn scipy_name(self) -> &'static str {
        match self {
            Self::Euclidean => "euclidean",
            Self::Cityblock => "cityblock",
            Self::Chessboard => "chebyshev",
            Self::Cosine => "cosine",
            Self::Own => "precomputed",
        }
    }
}

/// One of the user's methods, without its numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct OwnMethod {
    /// Its name in menus and in the scripting API.
    pub name: String,
    /// Its code, unless its vectors came from a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// How its vectors are compared.
    pub distance: Metric,
    /// The numbers in each.
    pub dimensions: usize,
    /// The content hash of its stored [`Index`].
    pub hash: String,
}

/// Refuses a name or a source that a method cannot have.
pub fn check(name: &str, source: Option<&str>) -> Result<(), String> {
    let is_taken = |method: &crate::methods::Method| {
        [method.info().title, &format!("{method:?}")].iter().any(|taken| taken.eq_ignore_ascii_case(name))
    };
    if name.trim() != name || !(1..=LONGEST_NAME).contains(&name.chars().count()) || name.contains(char::is_control) {
        Err(format!("A method needs a name of 1 to {LONGEST_NAME} characters, with no space at either end."))
    } else if crate::methods::Method::ALL.iter().any(is_taken) {
        Err(format!("“{name}” is the name of a built-in method. Choose another."))
    } else if source.is_some_and(|source| source.chars().count() > LONGEST_SOURCE) {
        Err(format!("The code is too long: the limit is {LONGEST_SOURCE} characters."))
    } else {
        Ok(())
    }
}

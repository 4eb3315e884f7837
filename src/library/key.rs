//! The key of every row in a collection's database. `docs/storage.md` says what each row holds.

use crate::collection::Id;
use std::fmt;

/// A number for pictures that were stored together. A segment loses pictures, but never gains any.
pub type Segment = u32;

/// The key of a row.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Head,
    Records(Segment),
    Pack(Segment),
    Original(Id),
    Base {
        hash: String,
    },
    /// The numbers of one of the user's own methods.
    Own {
        hash: String,
    },
    Note(String),
    Descriptors {
        kind: String,
        segment: Segment,
    },
    /// Something computed from the whole collection. The stamp names all that it was computed from.
    Derived {
        name: String,
        stamp: String,
    },
}

/// The keys of rows that can be computed again start with one of these.
pub(super) const COMPUTED_PREFIXES: [&str; 2] = ["descriptors/", "derived/"];

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Head => write!(out, "head"),
            Self::Records(segment) => write!(out, "records/{segment}"),
            Self::Pack(segment) => write!(out, "pack/{segment}"),
            Self::Original(id) => write!(out, "original/{id}"),
            Self::Base { hash } => write!(out, "base/{hash}"),
            Self::Own { hash } => write!(out, "own/{hash}"),
            Self::Note(name) => write!(out, "note/{name}"),
            Self::Descriptors { kind, segment } => write!(out, "descriptors/{kind}/{segment}"),
            Self::Derived { name, stamp } => write!(out, "derived/{name}/{stamp}"),
        }
    }
}

impl Key {
    /// The key of a row that can be computed again, from its text.
    pub(super) fn computed(text: &str) -> Option<Self> {
        let (family, rest) = text.split_once('/')?;
        let (first, last) = rest.rsplit_once('/')?;
        match family {
            "descriptors" => Some(Self::Descriptors { kind: first.into(), segment: last.parse().ok()? }),
            "derived" => Some(Self::Derived { name: first.into(), stamp: last.into() }),
            _ => None,
        }
    }

    pub(super) fn is_computed(&self) -> bool {
        matches!(self, Self::Descriptors { .. } | Self::Derived { .. })
    }
}

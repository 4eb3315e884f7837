//! A collection in memory: records, settings, and whichever indexes have been loaded. No I/O happens here.

mod browsing;
mod category_search;
mod clusters;
pub mod dates;
pub mod duplicates;
mod index;
pub mod labelling;
pub mod pairs;
pub mod path;
mod query;
mod reasons;
mod record;
mod records;
mod settings;

pub use browsing::{Filter, Listing, Month, Sorting};
pub use category_search::CategoryScore;
pub use clusters::{Cluster, ClusterReport};
pub use index::MethodIndex;
pub use labelling::{Categories, Labelling, NO_CATEGORY};
pub use query::{Found, Hit, QueryPicture, Request};
pub use reasons::{Origin, Reasons};
pub use record::{Absence, Edit, Id, Record, Unreadable, Verdict, content_hash};
pub use records::{Order, Records};
pub use settings::{BaseImage, ClusterCount, Settings};

use crate::methods::Method;
use crate::methods::psnr::ClusterTable;
use std::collections::HashMap;

/// Why a collection cannot answer.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CollectionError {
    /// An id that is not, or no longer, in the collection.
    #[error("There is no picture {0} in this collection")]
    NoSuchPicture(Id),
    /// A search without an example.
    #[error("A search needs at least one picture")]
    NoExample,
    /// Text that was to name a day.
    #[error("“{0}” is not a day. Write it like 2015-07-31.")]
    NotADay(String),
    /// A range of days that ends before it begins.
    #[error("The first day, {from}, lies after the last, {to}.")]
    Backwards {
        /// Its first day.
        from: String,
        /// Its last day.
        to: String,
    },
    /// The caller has not loaded what the answer needs, or the collection changed since.
    #[error("The index is not ready")]
    NotReady,
}

/// One collection.
#[derive(Default)]
pub struct Collection {
    /// Its pictures.
    pub records: Records,
    settings: Settings,
    indexes: HashMap<Method, MethodIndex>,
    /// The cluster table, and the stamp of what it was fitted on.
    clusters: Option<(String, ClusterTable)>,
    /// Global codebooks, by the stamp of the pictures and settings that they were made from.
    category_codebooks: HashMap<String, Vec<f32>>,
}

impl Collection {
    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings, and drops what they outdate.
    pub fn configure(&mut self, settings: Settings) {
        if settings.codebook_size != self.settings.codebook_size {
            self.indexes.remove(&Method::Codebook);
        }
        if settings.labelling != self.settings.labelling {
            self.records.set_labelling(settings.labelling.clone());
        }
        self.settings = settings;
    }

    /// The loaded index of `method`.
    pub fn index(&self, method: Method) -> Result<&MethodIndex, CollectionError> {
        self.indexes.get(&method).ok_or(CollectionError::NotReady)
    }

    /// Takes an index, in place of any earlier one.
    pub fn set_index(&mut self, method: Method, index: MethodIndex) {
        self.indexes.insert(method, index);
    }

    /// Frees an index.
    pub fn drop_index(&mut self, method: Method) {
        self.indexes.remove(&method);
    }

    /// Adds `rows` to the index of `method`, or makes one of them.
    pub fn extend_index(&mut self, method: Method, rows: &crate::search::Rows) {
        match self.indexes.get_mut(&method) {
            Some(index) => index.extend(rows),
            None => self.set_index(method, MethodIndex::build(method, rows, &mut |_| ())),
        }
    }

    /// The live records that the index of `method` lacks.
    pub fn unindexed(&self, method: Method) -> Vec<Id> {
        let index = self.indexes.get(&method);
        self.records
            .order()
            .ids
            .iter()
            .copied()
            .filter(|id| index.and_then(|index| index.slot(*id)).is_none())
            .collect()
    }
}

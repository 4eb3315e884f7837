//! How well a method finds the pictures of a query's own category, and both papers' experiments.
//!
//! A [`Trial`] holds its own copy of the descriptors, so any number of workers can each score a slice of the
//! queries. Nothing larger than one query's costs is ever held.

pub mod category_experiment;
pub mod cluster_experiment;
mod scores;
mod tally;

pub use scores::Scores;
pub use tally::{Scoring, Tally};

use crate::collection::{Id, MethodIndex, NO_CATEGORY, Records};
use crate::methods::psnr::Feature;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The pictures that take part in a trial.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct Subset {
    /// In the collection's order.
    pub ids: Vec<Id>,
    /// Each picture's place in `labels`. One that is alone in its category, or has none, only distracts.
    pub categories: Vec<u32>,
    /// The categories of two or more pictures.
    pub labels: Vec<String>,
}

impl Subset {
    /// The pictures of the first `count` categories or, without a count, the whole collection.
    pub fn of(records: &Records, count: Option<usize>) -> Self {
        let all = records.categories();
        let scored = all.labels.iter().zip(&all.members).filter(|(_, members)| members.len() > 1);
        let (mut categories, mut labels) = (vec![NO_CATEGORY; records.count()], Vec::new());
        for (category, (label, members)) in (0..).zip(scored.take(count.unwrap_or(usize::MAX))) {
            members.iter().for_each(|position| categories[*position as usize] = category);
            labels.push(label.clone());
        }
        let pictures = records.order().ids.iter().copied().zip(categories);
        let (ids, categories) = pictures.filter(|(_, category)| count.is_none() || *category != NO_CATEGORY).unzip();
        Self { ids, categories, labels }
    }

    /// The pictures in `slots` that are queries.
    pub fn queries(&self, slots: std::ops::Range<usize>) -> Vec<Id> {
        slots.filter(|slot| self.categories[*slot] != NO_CATEGORY).map(|slot| self.ids[slot]).collect()
    }

    /// Each category's pictures, by their place in `ids`.
    pub fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.labels.len()];
        for (slot, category) in (0..).zip(&self.categories).filter(|(_, category)| **category != NO_CATEGORY) {
            members[*category as usize].push(slot);
        }
        members
    }
}

/// One method on one subset.
pub struct Trial {
    subset: Subset,
    members: Vec<Vec<u32>>,
    index: MethodIndex,
    /// Empty unless the method is `psnr`.
    features: Vec<Feature>,
}

impl Trial {
    /// `None` unless the slots of `index` are the pictures of `subset`.
    pub fn new(subset: Subset, index: MethodIndex, features: Vec<Feature>) -> Option<Self> {
        (index.ids() == subset.ids).then(|| Self { members: subset.members(), subset, index, features })
    }
}

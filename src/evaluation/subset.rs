//! The pictures that take part in a trial, which of them are queries, and what each should find.

use crate::collection::{Id, NO_CATEGORY, Records};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use tsify::Tsify;

/// What a ground truth says of one query, by slot and in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Judged {
    /// What it should find.
    pub relevant: Vec<u32>,
    /// What is taken out of its results.
    pub junk: Vec<u32>,
}

/// A picture that is searched with.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct TrialQuery {
    /// Its place in the subset.
    pub slot: u32,
    /// Without this, it should find the rest of its category.
    #[tsify(optional)]
    pub judged: Option<Judged>,
}

/// The pictures that take part in a trial. A picture's *slot* is its place among them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Subset {
    /// In the collection's order.
    pub ids: Vec<Id>,
    /// Each picture's path and label.
    pub names: Vec<(String, String)>,
    /// Each picture's place in `labels`. One that is alone in its category, or has none, only distracts.
    pub categories: Vec<u32>,
    /// The categories of two or more pictures.
    pub labels: Vec<String>,
    /// In order. Each has something to find.
    pub queries: Vec<TrialQuery>,
    /// The queries of a benchmark that have nothing to find, and so are not scored.
    pub unscored: Vec<u32>,
    /// Whether the queries are kept out of each other's results.
    pub apart: bool,
}

impl Subset {
    /// The pictures of the first `count` categories or, without a count, the whole collection.
    pub fn of(records: &Records, count: Option<usize>) -> Self {
        let all = records.categories();
        let scored = all.labels.iter().zip(&all.members).filter(|(_, members)| members.len() > 1);
        let (mut categories, mut subset) = (vec![NO_CATEGORY; records.count()], Self::default());
        for (category, (label, members)) in (0..).zip(scored.take(count.unwrap_or(usize::MAX))) {
            members.iter().for_each(|position| categories[*position as usize] = category);
            subset.labels.push(label.clone());
        }
        let pictures = records.live().zip(categories);
        for (slot, (record, category)) in (0..).zip(pictures.filter(|(_, of)| count.is_none() || *of != NO_CATEGORY)) {
            subset.ids.push(record.id);
            subset.names.push((record.path.clone(), records.label(record).unwrap_or_default()));
            subset.categories.push(category);
            subset.queries.extend((category != NO_CATEGORY).then_some(TrialQuery { slot, judged: None }));
        }
        subset
    }

    /// The queries among `slots`.
    pub fn queries_in(&self, slots: Range<u32>) -> &[TrialQuery] {
        let place = |slot: u32| self.queries.partition_point(|query| query.slot < slot);
        &self.queries[place(slots.start)..place(slots.end)]
    }

    /// Each category's pictures, by slot.
    pub fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.labels.len()];
        for (slot, category) in (0..).zip(&self.categories).filter(|(_, category)| **category != NO_CATEGORY) {
            members[*category as usize].push(slot);
        }
        members
    }

    /// What `query` should find, in order, given the categories' `members`.
    pub fn relevant(&self, query: &TrialQuery, members: &[Vec<u32>]) -> Vec<u32> {
        let category = || members[self.categories[query.slot as usize] as usize].iter().copied();
        let others = || category().filter(|slot| *slot != query.slot).collect();
        query.judged.as_ref().map_or_else(others, |judged| judged.relevant.clone())
    }

    /// The path of the picture in `slot`.
    pub fn path(&self, slot: u32) -> &str {
        &self.names[slot as usize].0
    }
}

//! The checks of pairs of pictures, and their outcomes. Those are kept by content, so no pair is checked twice.

use crate::collection::{Id, Record, Records};
use crate::copies::{self, Alignment, Candidate, Relation};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap, HashSet};
use tsify::Tsify;

/// The pairs that the indexes propose. Each id stands for all records with its bytes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Suspects {
    /// Possible copies.
    pub candidates: Vec<Candidate>,
    /// Likely shots of one thing, most alike first.
    pub similar: Vec<(Id, Id)>,
    /// The [`copies::sharpness`] of the pictures.
    pub sharpness: BTreeMap<Id, f32>,
}

impl Suspects {
    /// The sharpness of the content of `record`, if it is a suspect.
    pub(super) fn sharpness_of(&self, records: &Records, record: &Record) -> Option<f32> {
        records.with_hash(&record.hash).find_map(|twin| self.sharpness.get(&twin.id)).copied()
    }

    /// Drops the pairs with a sensor's readings, of which only the very bytes are a duplicate.
    pub fn leave_out_sensor_data(&mut self, records: &Records) {
        let is_picture =
            |id: Id| records.get(id).and_then(|record| record.facts.as_ref()).is_none_or(|facts| !facts.is_sensor_data);
        self.candidates.retain(|pair| is_picture(pair.first) && is_picture(pair.second));
        self.similar.retain(|&(first, second)| is_picture(first) && is_picture(second));
    }

    /// The suspects among `ids`, from their `signatures` and from the pairs that are `similar`, most alike first.
    pub fn new(ids: &[Id], signatures: &[u8], similar: impl Iterator<Item = [Id; 2]>) -> Self {
        let rows: HashMap<Id, u32> = ids.iter().copied().zip(0..).collect();
        let hints: Vec<[u32; 2]> = similar.filter_map(|[a, b]| Some([*rows.get(&a)?, *rows.get(&b)?])).collect();
        let id = |row: u32| ids[row as usize];
        let by_ids = |pair: Candidate| Candidate { first: id(pair.first), second: id(pair.second), ..pair };
        Self {
            candidates: copies::candidates(signatures, &hints).into_iter().map(by_ids).collect(),
            similar: copies::credible(signatures, &hints).into_iter().map(|[a, b]| (id(a), id(b))).collect(),
            sharpness: BTreeMap::new(),
        }
    }
}

/// A pair to compare.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Check {
    /// One picture.
    pub first: Id,
    /// The other.
    pub second: Id,
    /// With this, [`copies::verify`] compares the working copies. Without, [`copies::compare`] takes the originals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alignment: Option<Alignment>,
    /// About the most bytes that comparing the originals holds at once.
    pub memory: u64,
}

/// The outcomes of checks. They hold for one [`copies::VERSION`].
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    /// By the two hashes, and whether the check was of the working copies.
    relations: BTreeMap<String, Relation>,
    /// Checks that could not be made. They are not stored, so that they are tried again.
    #[serde(skip)]
    failures: HashSet<String>,
}

fn key(records: &Records, check: &Check) -> Option<String> {
    let [first, second] = [records.get(check.first)?, records.get(check.second)?].map(|Record { hash, .. }| hash);
    Some(format!("{first} {second} {}", if check.alignment.is_some() { "working" } else { "original" }))
}

impl Findings {
    /// Drops the outcomes for pictures that are no longer in `records`.
    pub fn forget_removed(&mut self, records: &Records) {
        self.relations.retain(|key, _| key.split(' ').take(2).all(|hash| records.with_hash(hash).next().is_some()));
    }

    /// Takes the outcome of a check, or `None` if its files could not be read.
    pub fn note(&mut self, records: &Records, check: &Check, outcome: Option<Relation>) {
        match (key(records, check), outcome) {
            (Some(key), Some(relation)) => drop(self.relations.insert(key, relation)),
            (key, _) => self.failures.extend(key),
        }
    }

    /// `None` while the check is pending, and `Some(None)` if it failed.
    pub(super) fn outcome(&self, records: &Records, check: &Check) -> Option<Option<Relation>> {
        let Some(key) = key(records, check) else { return Some(None) };
        let relation = self.relations.get(&key).copied();
        (relation.is_some() || self.failures.contains(&key)).then_some(relation)
    }
}

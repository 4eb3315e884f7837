//! Whether a file is a new picture, or one that the collection has already seen.

use super::path::{endings, file_name, overlap};
use super::{Absence, Edit, Id, Record, Records};
use std::collections::{HashMap, HashSet};

/// The files that one import was given.
pub struct Sighting {
    /// For each path, the hashes of the pictures that were there when the import began.
    paths: HashMap<String, Vec<String>>,
}

impl Sighting {
    /// An import of the files at `paths`.
    pub fn new(records: &Records, paths: impl IntoIterator<Item = String>) -> Self {
        let mut paths: HashMap<_, _> = paths.into_iter().map(|path| (path, Vec::new())).collect();
        for record in records.live() {
            if let Some(hashes) = paths.get_mut(&record.path) {
                hashes.push(record.hash.clone());
            }
        }
        Self { paths }
    }

    /// A file at `path` with one of these hashes need not be decoded, which makes resuming quick.
    pub fn known_hashes(&self, path: &str) -> &[String] {
        self.paths.get(path).map_or(&[], Vec::as_slice)
    }

    /// The edits that mark each picture whose folder was given without it, and unmark those that are back.
    pub fn absences(&self, records: &Records) -> Vec<(Id, Edit)> {
        fn folders(path: &str) -> impl Iterator<Item = &str> {
            endings(path).filter_map(|ending| Some(ending.split_once('/')?.0))
        }
        let given = || self.paths.keys().map(String::as_str);
        let tops: HashSet<&str> = given().filter_map(|path| folders(path).next()).collect();
        let all_folders: HashSet<&str> = given().flat_map(folders).collect();
        let all_endings: HashSet<&str> = given().flat_map(endings).collect();
        let absence = |record: &Record| {
            let path = record.path.as_str();
            let was_looked_for = folders(path).any(|folder| tops.contains(folder))
                || folders(path).next().is_some_and(|top| all_folders.contains(top));
            let is_found = self.includes(record) || all_endings.contains(path);
            match record.absence {
                _ if was_looked_for && self.paths.contains_key(path) => None,
                None if was_looked_for && !is_found => Some(Absence::Missing),
                unchanged => unchanged,
            }
        };
        let changed =
            records.live().map(|record| (record, absence(record))).filter(|(record, now)| record.absence != *now);
        changed.map(|(record, absence)| (record.id, Edit::Locate { absence })).collect()
    }

    /// Whether the file that `known` came from is itself among this import's, perhaps under a shorter path.
    fn includes(&self, known: &Record) -> bool {
        endings(&known.path)
            .any(|ending| (ending.contains('/') || ending == known.path) && self.paths.contains_key(ending))
    }

    /// Whether `new` may be the very file that `known`, which has the same bytes, came from.
    fn sees_again(&self, known: &Record, new: &Record) -> bool {
        let (old_path, path) = (known.path.as_str(), new.path.as_str());
        let in_one_tree = old_path.split('/').next() == path.split('/').next() && self.paths.contains_key(old_path);
        let nested_drop = overlap(old_path, path) && old_path.contains('/') && path.contains('/') && !in_one_tree;
        let moved = file_name(old_path) == file_name(path) && known.modified == new.modified && !self.includes(known);
        old_path == path || nested_drop || moved
    }

    /// Sorts `arrivals` into new records and, for the others, the reason for passing them over.
    pub fn admit(&self, records: &Records, arrivals: Vec<Record>) -> Vec<Result<Record, String>> {
        let mut outcomes: Vec<Result<Record, String>> = Vec::with_capacity(arrivals.len());
        for mut new in arrivals {
            let same_bytes =
                || records.with_hash(&new.hash).chain(outcomes.iter().flatten().filter(|r| r.hash == new.hash));
            let outcome = if same_bytes().any(|known| known.path == new.path) {
                Err(ALREADY_THERE.to_owned())
            } else if let Some(known) = same_bytes().find(|known| self.sees_again(known, &new)) {
                Err(format!("{ALREADY_THERE} as {}", known.path))
            } else {
                let beside = same_bytes().find(|known| self.includes(known)).map(|known| known.sighting);
                new.sighting = beside.unwrap_or(new.sighting);
                Ok(new)
            };
            outcomes.push(outcome);
        }
        outcomes
    }
}

const ALREADY_THERE: &str = "Already in the collection";

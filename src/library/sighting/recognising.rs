//! Telling that a dropped folder is one that was added before.
//!
//! The evidence is a picture of that origin at the place where it would be. Other pictures at such places count against
//! it, as two cards have the same file names and may have a few files in common.

use super::Sighting;
use crate::collection::{Absence, Record, Records};
use std::collections::{BTreeMap, HashSet};

/// So many paths with other pictures outweigh one path with the same picture.
const MOST_CONFLICTS_PER_MATCH: usize = 4;

/// A folder of the collection that may be one of this import.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Folder {
    origin: u32,
    /// Its path in the collection, with a slash at its end. Empty for files that were picked by themselves.
    was: String,
    /// The same in this import.
    is: String,
}

/// The folders of the collection that an import has shown again.
#[derive(Default)]
pub(super) struct Recognised(Vec<Folder>);

impl Folder {
    /// The widest folder by which the file of `record` can be at `path`. `Photos/2024/a.jpg` at `2024/a.jpg` makes it
    /// `Photos/2024/`, which is now `2024/`.
    fn holding(record: &Record, path: &str) -> Self {
        let [mut was, mut is] = [record.path.as_str(), path].map(|path| path.split('/').collect::<Vec<_>>());
        was.pop();
        is.pop();
        while was.len() > 1 && is.len() > 1 && was.last() == is.last() {
            was.pop();
            is.pop();
        }
        let [was, is] = [was, is].map(|folders| folders.iter().map(|name| format!("{name}/")).collect());
        Self { origin: record.origin(), was, is }
    }

    /// Whether this path of the import lies in it.
    fn holds(&self, path: &str) -> bool {
        path.starts_with(&self.is) && self.is.is_empty() != path.contains('/')
    }

    fn expected_path(&self, record: &Record) -> Option<String> {
        let is_inside = record.origin() == self.origin && self.was.is_empty() != record.path.contains('/');
        Some(format!("{}{}", self.is, record.path.strip_prefix(&self.was).filter(|_| is_inside)?))
    }
}

impl Recognised {
    /// From pictures and the paths at which their files were met.
    pub fn new<'a>(
        sighting: &Sighting,
        records: &Records,
        matches: impl Iterator<Item = (&'a Record, &'a str)>,
    ) -> Self {
        let mut found: BTreeMap<Folder, usize> = BTreeMap::new();
        let mut matched = HashSet::new();
        for (record, path) in matches.filter(|(record, _)| record.absence != Some(Absence::Unfiled)) {
            *found.entry(Folder::holding(record, path)).or_default() += 1;
            matched.insert(record.id);
        }
        let hashes: HashSet<&str> = sighting.met.values().map(|file| file.hash.as_str()).collect();
        let mut unmet: BTreeMap<u32, Vec<&Record>> = BTreeMap::new();
        for record in records.live().filter(|r| !r.is_gone() && !matched.contains(&r.id) && !hashes.contains(&*r.hash))
        {
            unmet.entry(record.origin()).or_default().push(record);
        }
        found.retain(|folder, matches| {
            let lacking: Vec<String> =
                unmet.get(&folder.origin).into_iter().flatten().filter_map(|r| folder.expected_path(r)).collect();
            let conflicts = lacking.iter().filter(|path| sighting.paths.contains_key(*path)).count();
            // Under another name, a few files that were moved out of a folder say nothing of the rest.
            let keeps_its_name = folder.was.rsplit('/').nth(1) == folder.is.rsplit('/').nth(1);
            conflicts <= MOST_CONFLICTS_PER_MATCH * *matches && (keeps_its_name || *matches > lacking.len())
        });
        Self(found.into_keys().collect())
    }

    /// The path that the file of `record` would have in this import, if its folder is recognised.
    pub fn expected_path(&self, record: &Record) -> Option<String> {
        self.0.iter().find_map(|folder| folder.expected_path(record))
    }

    /// Whether `path` lies in the folder that `record` came from, under the name that the folder has always had.
    pub fn has_in_place(&self, record: &Record, path: &str) -> bool {
        self.0.iter().any(|folder| folder.origin == record.origin() && folder.was == folder.is && folder.holds(path))
    }

    /// The origin of the recognised folder that holds this path of the import.
    pub fn origin_at(&self, path: &str) -> Option<u32> {
        self.0.iter().find(|folder| folder.holds(path)).map(|folder| folder.origin)
    }
}

//! Whether a file is a new picture, and what an import tells about the files of the pictures that are there.
//!
//! The list of files to delete trusts a record without an [`Absence`] to have been seen, at its path and with its
//! bytes, in the latest import of its folder. So an import doubts every such record before it reads anything, and
//! clears each doubt when it meets those bytes. An import that is cut short then errs on the safe side.

use crate::collection::path::{endings, file_name, overlap};
use crate::collection::{Absence, Edit, Id, Record, Records};
use std::collections::{BTreeSet, HashMap, HashSet};

/// Why a file that the collection has is passed over.
pub(super) const ALREADY_THERE: &str = "Already in the collection";

/// The files that one import was given.
pub struct Sighting {
    /// For each path, the pictures that were there when the import began.
    paths: HashMap<String, Vec<Id>>,
    /// The pictures whose files are among these, and have not been met with their bytes yet.
    awaited: BTreeSet<Id>,
    met: Vec<Id>,
}

/// What to do with a file that has been read.
#[derive(Debug, PartialEq)]
pub enum Admission {
    /// Store it as this record.
    New(Box<Record>),
    /// Store it as this record, in place of that picture, whose stored bytes are lost.
    Repair(Box<Record>, Id),
    /// Pass it over, for this reason.
    Refused(String),
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    endings(path).filter_map(|ending| Some(ending.split_once('/')?.0))
}

impl Sighting {
    /// An import of the files at `paths`.
    pub fn new(records: &Records, paths: impl IntoIterator<Item = String>) -> Self {
        let mut paths: HashMap<_, _> = paths.into_iter().map(|path| (path, Vec::new())).collect();
        for record in records.live() {
            if let Some(ids) = paths.get_mut(&record.path) {
                ids.push(record.id);
            }
        }
        Self { paths, awaited: BTreeSet::new(), met: Vec::new() }
    }

    /// The pictures that were at `path` when the import began.
    pub fn known_at(&self, path: &str) -> &[Id] {
        self.paths.get(path).map_or(&[], Vec::as_slice)
    }

    /// The edits to store before any file is read. `on_disk` are those of its paths that name files on a disk.
    pub fn doubts<'a>(&mut self, records: &Records, on_disk: impl Iterator<Item = &'a str> + Clone) -> Vec<(Id, Edit)> {
        let given: HashSet<&str> = on_disk.clone().collect();
        let tops: HashSet<&str> = on_disk.clone().filter_map(|path| folders(path).next()).collect();
        let all_folders: HashSet<&str> = on_disk.clone().flat_map(folders).collect();
        let all_endings: HashSet<&str> = on_disk.flat_map(endings).collect();
        let mut edits = Vec::new();
        for record in records.live() {
            let path = record.path.as_str();
            let was_looked_for = given.contains(path)
                || folders(path).any(|folder| tops.contains(folder))
                || folders(path).next().is_some_and(|top| all_folders.contains(top));
            if !was_looked_for {
                continue;
            }
            let is_found = self.includes(record) || all_endings.contains(path);
            let absence = match record.absence {
                // A picture from a ZIP gains a file only if one turns up at its very path.
                Some(Absence::Unfiled) if !given.contains(path) => continue,
                Some(Absence::Unfiled) => Absence::Unfiled,
                _ if is_found => Absence::Unchecked,
                _ => Absence::Missing,
            };
            self.awaited.extend(is_found.then_some(record.id));
            edits.extend(
                (record.absence != Some(absence)).then_some((record.id, Edit::Locate { absence: Some(absence) })),
            );
        }
        edits
    }

    /// Notes that the file on the disk at `path` has this content hash.
    pub fn meet(&mut self, records: &Records, path: &str, hash: &str) {
        let at_path = self.known_at(path).iter().filter_map(|id| records.get(*id)).find(|known| known.hash == hash);
        // `2024/a.jpg` speaks for `Photos/2024/a.jpg`, unless that path is in the import and speaks for itself.
        let is_its_file = |known: &&Record| overlap(&known.path, path) && !self.paths.contains_key(&known.path);
        let ids: Vec<Id> = records.with_hash(hash).filter(is_its_file).chain(at_path).map(|known| known.id).collect();
        self.met.extend(ids.into_iter().filter(|id| self.awaited.remove(id)));
    }

    /// The edits to store at the end. Once every file has been read, a picture that was not met has changed.
    pub fn findings(&self, records: &Records, is_complete: bool) -> Vec<(Id, Edit)> {
        let is_changed =
            |id: &&Id| is_complete && records.get(**id).is_some_and(|r| r.absence == Some(Absence::Unchecked));
        let changed = self.awaited.iter().filter(is_changed).map(|id| (*id, Some(Absence::Changed)));
        self.met
            .iter()
            .map(|id| (*id, None))
            .chain(changed)
            .map(|(id, absence)| (id, Edit::Locate { absence }))
            .collect()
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

    /// Decides on each of `arrivals`, which are to be stored together.
    pub fn admit(&self, records: &Records, arrivals: Vec<Record>) -> Vec<Admission> {
        let mut admissions: Vec<Admission> = Vec::with_capacity(arrivals.len());
        let mut lost: HashMap<String, Vec<&Record>> = HashMap::new();
        records.unreadable().for_each(|record| lost.entry(record.hash.clone()).or_default().push(record));
        for mut new in arrivals {
            let admitted = admissions.iter().filter_map(|admission| match admission {
                Admission::New(record) | Admission::Repair(record, _) => Some(&**record),
                Admission::Refused(_) => None,
            });
            let twins: Vec<&Record> = (records.with_hash(&new.hash).filter(|known| known.unreadable.is_none()))
                .chain(admitted.filter(|known| known.hash == new.hash))
                .collect();
            let lost = lost.entry(new.hash.clone()).or_default();
            let repaired = (lost.iter().position(|known| known.path == new.path))
                .or_else(|| lost.iter().position(|known| self.sees_again(known, &new)));
            let admission = if twins.iter().any(|known| known.path == new.path) {
                Admission::Refused(ALREADY_THERE.into())
            } else if let Some(old) = repaired.map(|place| lost.remove(place)) {
                Admission::Repair(Box::new(old.with_file_of(new)), old.id)
            } else if let Some(known) = twins.iter().find(|known| self.sees_again(known, &new)) {
                Admission::Refused(format!("{ALREADY_THERE} as {}", known.path))
            } else {
                new.sighting =
                    twins.iter().find(|known| self.includes(known)).map_or(new.sighting, |known| known.sighting);
                Admission::New(Box::new(new))
            };
            admissions.push(admission);
        }
        admissions
    }
}

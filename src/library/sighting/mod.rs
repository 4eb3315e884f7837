//! What an import tells about the files of the pictures that are there: which stayed, moved, changed or went.
//!
//! A browser never says where a dropped folder lies, so its name proves nothing: every card has a `DCIM`. An import goes
//! in four steps.
//!
//! 1. It [doubts](Sighting::doubts) every picture from a folder of that name, before it reads anything. The list of
//!    files to delete trusts only records without an [`Absence`], so an import that is cut short errs on the safe side.
//! 2. It [meets](Sighting::meet) each file. Unknown bytes are stored at once, and known bytes wait.
//! 3. It [sorts](Sighting::sort) those into the same files, moved files and copies.
//! 4. It [concludes](Sighting::conclude) what has changed or gone, but only in folders that it has [`Recognised`].

mod recognising;
mod sorting;

use crate::collection::path::{endings, file_name, overlap};
use crate::collection::{Absence, Edit, Id, Record, Records};
use recognising::Recognised;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use tsify::Tsify;

pub(super) use sorting::Fate;

/// The most hashes that go to a worker with one file, to spare it the decoding of known bytes.
const MOST_KNOWN_HASHES: usize = 32;

/// What the user knows of files that may have been moved or copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Whereabouts {
    /// They are the files that were added before, and are now here.
    Moved,
    /// They are copies, and those files are still where they were.
    Copied,
}

/// A picture, and a path that its file had or may have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct OtherPath {
    /// The picture.
    pub id: Id,
    /// Not the path that the picture has now.
    pub path: String,
}

/// A file whose bytes have changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Revision {
    /// The picture of what it held before.
    pub earlier: Id,
    /// The picture of what it holds now, if that is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
}

/// What an import found to be different from before.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Changes {
    /// The pictures that were added, other than new versions.
    pub new: Vec<Id>,
    /// The files that were edited.
    pub changed: Vec<Revision>,
    /// The pictures whose files moved, each with the path that it had.
    pub moved: Vec<OtherPath>,
    /// The pictures whose files have gone since the import before.
    pub gone: Vec<Id>,
    /// Files that were passed over, each with the picture whose file it is or copies. Only the user can tell which.
    pub unsure: Vec<OtherPath>,
    /// The paths of all files that were passed over because the collection has their pictures.
    pub known: Vec<String>,
}

/// A file that has been read.
struct Met {
    hash: String,
    modified: f64,
    is_on_disk: bool,
}

/// The files that one import was given.
pub(super) struct Sighting {
    /// The sighting and the origin of its new pictures.
    pub number: u32,
    /// Whether these are only some of their folders' files, so that nothing follows from a lack.
    is_partial: bool,
    /// For each path, the pictures that were there when the import began.
    paths: HashMap<String, Vec<Id>>,
    /// The content hashes that were there, by the size of their files.
    by_size: HashMap<u64, BTreeSet<String>>,
    met: BTreeMap<String, Met>,
    /// The pictures whose files have been met.
    present: BTreeSet<Id>,
    /// The files that are copies, each with the picture that the user called it a copy of, if that was asked.
    copies: HashMap<String, Option<Id>>,
    recognised: Recognised,
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    endings(path).filter_map(|ending| Some(ending.split_once('/')?.0))
}

fn locate(id: Id, absence: Option<Absence>) -> (Id, Edit) {
    (id, Edit::Locate { absence })
}

impl Sighting {
    /// An import of the files at `paths`.
    pub fn new(records: &Records, paths: impl Iterator<Item = String>, number: u32, is_partial: bool) -> Self {
        let mut paths: HashMap<_, _> = paths.map(|path| (path, Vec::new())).collect();
        let mut by_size: HashMap<u64, BTreeSet<String>> = HashMap::new();
        for record in records.live() {
            paths.get_mut(&record.path).into_iter().for_each(|ids| ids.push(record.id));
            by_size.entry(record.size).or_default().insert(record.hash.clone());
        }
        let (met, present, copies, recognised) = Default::default();
        Self { number, is_partial, paths, by_size, met, present, copies, recognised }
    }

    /// The known contents that a file of this size may have. Among very many, as with bitmaps, only that at its `path`.
    pub fn known_hashes(&self, records: &Records, path: &str, size: u64) -> Vec<String> {
        match self.by_size.get(&size) {
            Some(hashes) if hashes.len() <= MOST_KNOWN_HASHES => hashes.iter().cloned().collect(),
            _ => self.paths[path].iter().filter_map(|id| Some(records.get(*id)?.hash.clone())).collect(),
        }
    }

    /// Whether the collection had these bytes when the import began.
    pub fn had(&self, hash: &str, size: u64) -> bool {
        self.by_size.get(&size).is_some_and(|hashes| hashes.contains(hash))
    }

    /// The edits to store before any file is read. `on_disk` are those of its paths that name files on a disk.
    pub fn doubts<'a>(&self, records: &Records, on_disk: impl Iterator<Item = &'a str> + Clone) -> Vec<(Id, Edit)> {
        let given: HashSet<&str> = on_disk.clone().collect();
        let tops: HashSet<&str> = on_disk.clone().filter_map(|path| folders(path).next()).collect();
        let all_folders: HashSet<&str> = on_disk.flat_map(folders).collect();
        let shares_a_folder = |path: &str| {
            folders(path).any(|folder| tops.contains(folder))
                || folders(path).next().is_some_and(|top| all_folders.contains(top))
        };
        let is_looked_for = |path: &str| given.contains(path) || !self.is_partial && shares_a_folder(path);
        let doubted = records.live().filter(|record| record.absence.is_none() && is_looked_for(&record.path));
        doubted.map(|record| locate(record.id, Some(Absence::Unchecked))).collect()
    }

    /// Notes that the file at `path` has this content hash.
    pub fn meet(&mut self, records: &Records, path: &str, hash: &str, modified: f64, is_on_disk: bool) {
        if is_on_disk {
            self.present.extend(records.with_hash(hash).filter(|known| known.path == path).map(|known| known.id));
        }
        self.met.insert(path.into(), Met { hash: hash.into(), modified, is_on_disk });
    }

    /// Whether the file that `known` came from is itself among this import's, perhaps under a shorter path.
    fn includes(&self, known: &Record) -> bool {
        endings(&known.path)
            .any(|ending| (ending.contains('/') || ending == known.path) && self.paths.contains_key(ending))
    }

    /// Whether `path` and that of `known` look like one file, seen from a folder and from a folder inside it.
    fn is_nested(&self, known: &Record, path: &str) -> bool {
        let in_one_tree = folders(&known.path).next() == folders(path).next() && self.paths.contains_key(&known.path);
        overlap(&known.path, path) && known.path.contains('/') && path.contains('/') && !in_one_tree
    }

    /// Whether the file at `path` may be the very one that `known`, which has the same bytes, came from.
    pub fn may_be_file_of(&self, known: &Record, path: &str, modified: f64) -> bool {
        let may_have_moved =
            file_name(&known.path) == file_name(path) && known.modified == modified && !self.includes(known);
        !self.copies.contains_key(path) && (self.is_nested(known, path) || may_have_moved)
    }

    /// The sighting of the file at `path`: that of one of its `twins` that is known to be another file, if any is.
    pub fn number_beside<'a>(&self, path: &str, mut twins: impl Iterator<Item = &'a Record>) -> u32 {
        let original = self.copies.get(path).copied().flatten();
        let is_another_file = |known: &&Record| {
            known.path != path && (original == Some(known.id) || self.includes(known) && !known.is_gone())
        };
        twins.find(is_another_file).map_or(self.number, |known| known.sighting)
    }

    /// The edits that clear the doubts about the files that were met.
    pub fn confirmations(&self, records: &Records) -> Vec<(Id, Edit)> {
        let doubted = self.present.iter().filter(|id| records.get(**id).is_some_and(|r| r.absence.is_some()));
        doubted.map(|id| locate(*id, None)).collect()
    }

    /// The picture of the file that was met at `path`.
    fn picture_at<'a>(&self, records: &'a Records, path: &str) -> Option<&'a Record> {
        records.with_hash(&self.met.get(path)?.hash).find(|record| record.path == path)
    }

    /// The edits to store once every file has been read and stored. `changes` gains what changed and what went.
    pub fn conclude(&self, records: &Records, changes: &mut Changes) -> Vec<(Id, Edit)> {
        let mut edits = Vec::new();
        for record in records.live().filter(|record| record.absence != Some(Absence::Unfiled)) {
            let is_met = self.met.get(&record.path).is_some_and(|file| file.is_on_disk && file.hash == record.hash);
            if is_met || self.present.contains(&record.id) {
                let origin = self.recognised.origin_at(&record.path).filter(|origin| *origin != record.origin());
                edits.extend(origin.filter(|_| is_met).map(|origin| (record.id, Edit::Join { origin })));
            } else if let Some(path) = self.recognised.expected_path(record).filter(|_| !record.is_gone()) {
                if self.paths.contains_key(&path) {
                    let latest = self.picture_at(records, &path);
                    changes.changed.push(Revision { earlier: record.id, id: latest.map(|latest| latest.id) });
                    edits.push(locate(record.id, Some(Absence::Changed)));
                    let heir = latest.filter(|latest| latest.label.is_none() && record.label.is_some());
                    edits.extend(heir.map(|heir| (heir.id, Edit::Label { label: record.label.clone() })));
                } else if self.lists_folder_of(record) {
                    changes.gone.push(record.id);
                    edits.push(locate(record.id, Some(Absence::Missing)));
                }
            }
        }
        let versions: HashSet<Id> = changes.changed.iter().filter_map(|revision| revision.id).collect();
        changes.new.retain(|id| !versions.contains(id));
        edits
    }

    /// Whether the import would have the file of `record`, if its folder still had it. Loose files are only a choice.
    fn lists_folder_of(&self, record: &Record) -> bool {
        !self.is_partial && record.path.contains('/') && self.recognised.expected_path(record).is_some()
    }
}

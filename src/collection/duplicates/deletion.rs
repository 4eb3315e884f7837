//! The list of files that are safe to delete.
//!
//! People delete what the list names. So a path is withheld whenever it may be a kept picture's own file, and whenever
//! the picture kept in its place may not be on the disk.

use super::family::Substitutes;
use crate::collection::path::{endings, file_name, folded};
use crate::collection::{Id, Record, Records};
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use tsify::Tsify;

/// The outcome of a review.
#[derive(Debug, Default, PartialEq, Serialize, Tsify)]
pub struct DeletionList {
    /// Paths whose files can go.
    pub paths: Vec<String>,
    /// Discarded pictures that it may not be safe to delete.
    pub withheld: Vec<Id>,
}

/// Whether two pictures of one group may be one file, moved, renamed or edited between two imports.
fn may_be_one_file(a: &Record, b: &Record) -> bool {
    let untouched = a.hash == b.hash && a.modified == b.modified;
    let edited = a.hash != b.hash && folded(file_name(&a.path)) == folded(file_name(&b.path));
    a.sighting != b.sighting && (untouched || edited)
}

/// What is known of the pictures at some paths.
#[derive(Default)]
struct Tenants<'a> {
    has_kept: bool,
    hashes: HashSet<&'a str>,
}

/// Two paths may name one file if one is an ending of the other. Gives the pictures that share a path in that way with
/// a kept picture, and those that share it with other bytes.
fn shared_paths(records: &Records, discarded: &Substitutes) -> [HashSet<Id>; 2] {
    let paths: Vec<String> = records.live().map(|record| folded(&record.path)).collect();
    let mut at: HashMap<&str, [Tenants; 2]> = paths.iter().map(|path| (path.as_str(), Default::default())).collect();
    for (record, path) in records.live().zip(&paths) {
        for ending in endings(path) {
            let Some([exact, longer]) = at.get_mut(ending) else { continue };
            let tenants = if ending == path { exact } else { longer };
            tenants.has_kept |= !discarded.contains_key(&record.id);
            tenants.hashes.insert(&record.hash);
        }
    }
    let [mut with_kept, mut with_other_bytes] = [HashSet::new(), HashSet::new()];
    for (record, path) in records.live().zip(&paths) {
        let shorter = endings(path).filter_map(|ending| Some(&at.get(ending)?[0]));
        for tenants in shorter.chain([&at[path.as_str()][1]]) {
            with_kept.extend(tenants.has_kept.then_some(record.id));
            with_other_bytes.extend(tenants.hashes.iter().any(|hash| *hash != record.hash).then_some(record.id));
        }
    }
    [with_kept, with_other_bytes]
}

/// The paths of the `discarded` pictures, less any that it may not be safe to delete.
pub(super) fn list(records: &Records, discarded: &Substitutes) -> DeletionList {
    let [with_kept, overwritten] = shared_paths(records, discarded);
    let is_on_disk = |record: &&Record| record.absence.is_none() && !overwritten.contains(&record.id);
    let (mut list, mut listed) = (DeletionList::default(), HashSet::new());
    for (record, substitutes) in records.live().filter_map(|record| Some((record, discarded.get(&record.id)?))) {
        let may_be_kept =
            with_kept.contains(&record.id) || substitutes.iter().any(|kept| may_be_one_file(record, kept));
        let is_safe = record.absence.is_none() && substitutes.iter().any(is_on_disk) && !may_be_kept;
        // A line break in a name would make two paths of one.
        if !is_safe || record.path.contains(['\n', '\r']) {
            list.withheld.push(record.id);
        } else if listed.insert(&record.path) {
            list.paths.push(record.path.clone());
        }
    }
    list
}

//! Whether a file that has been read is stored as a new picture.

use super::sighting::Sighting;
use crate::collection::{Id, Record, Records};
use std::collections::HashMap;

/// What to do with a file that has been read.
pub(super) enum Admission {
    /// Store it as this record.
    New(Box<Record>),
    /// Store it as this record, in place of that picture, whose stored bytes are lost.
    Repair(Box<Record>, Id),
    /// Pass it over, as it is the file of the picture at this path.
    Known(String),
}

/// Decides on each of `arrivals`, which are to be stored together.
pub(super) fn admit(sighting: &Sighting, records: &Records, arrivals: Vec<Record>) -> Vec<Admission> {
    let mut admissions: Vec<Admission> = Vec::with_capacity(arrivals.len());
    let mut lost: HashMap<String, Vec<&Record>> = HashMap::new();
    records.unreadable().for_each(|record| lost.entry(record.hash.clone()).or_default().push(record));
    for mut new in arrivals {
        let admitted = admissions.iter().filter_map(|admission| match admission {
            Admission::New(record) | Admission::Repair(record, _) => Some(&**record),
            Admission::Known(_) => None,
        });
        let twins: Vec<&Record> = (records.with_hash(&new.hash).filter(|known| known.unreadable.is_none()))
            .chain(admitted.filter(|known| known.hash == new.hash))
            .collect();
        let may_be_its_file = |known: &&Record| sighting.may_be_file_of(known, &new.path, new.modified);
        let lost = lost.entry(new.hash.clone()).or_default();
        let repaired =
            (lost.iter().position(|known| known.path == new.path)).or_else(|| lost.iter().position(may_be_its_file));
        let admission = if twins.iter().any(|known| known.path == new.path) {
            Admission::Known(new.path)
        } else if let Some(old) = repaired.map(|place| lost.remove(place)) {
            Admission::Repair(Box::new(old.with_file_of(new)), old.id)
        } else if let Some(known) = twins.iter().copied().find(may_be_its_file) {
            Admission::Known(known.path.clone())
        } else {
            new.sighting = sighting.number_beside(&new.path, twins.into_iter());
            Admission::New(Box::new(new))
        };
        admissions.push(admission);
    }
    admissions
}

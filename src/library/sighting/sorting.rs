//! Sorting the files whose bytes the collection has: the same file, a moved one, or a copy.

use super::recognising::Recognised;
use super::{Changes, OtherPath, Sighting, Whereabouts};
use crate::collection::path::{file_name, overlap};
use crate::collection::{Absence, Edit, Id, Record, Records};

/// What becomes of a file whose bytes the collection has.
pub enum Fate {
    /// It is passed over, as the file of the picture at this path.
    Known(String),
    /// A picture follows it to its path.
    Moved,
    /// It is stored.
    Stored,
}

fn is_filed(record: &Record) -> bool {
    record.absence != Some(Absence::Unfiled)
}

impl Sighting {
    /// The fate of each of `files`, given by path and hash, and the edits that move pictures. Every file must have been met.
    pub fn sort(
        &mut self,
        records: &Records,
        files: &[(&str, &str)],
        told: Option<Whereabouts>,
        changes: &mut Changes,
    ) -> (Vec<Fate>, Vec<(Id, Edit)>) {
        self.recognise(records, told);
        let (mut edits, lost): (_, Vec<&Record>) = (Vec::new(), records.unreadable().collect());
        let mut fate = |&(path, hash): &(&str, &str)| {
            let file = &self.met[path];
            let twins: Vec<&Record> = records.with_hash(hash).filter(|twin| twin.unreadable.is_none()).collect();
            let may_be_it = |known: &Record| known.path == path || self.may_be_file_of(known, path, file.modified);
            if twins.iter().any(|twin| twin.path == path) {
                return Fate::Known(path.into());
            }
            if lost.iter().any(|known| known.hash == hash && may_be_it(known)) {
                return Fate::Stored;
            }
            let unmet = || twins.iter().copied().filter(|twin| !self.present.contains(&twin.id));
            let nested = twins.iter().copied().find(|twin| self.is_nested(twin, path));
            let departed = unmet()
                .filter(|twin| file.is_on_disk && is_filed(twin) && (twin.is_gone() || self.lists_folder_of(twin)))
                .min_by_key(|twin| (twin.absence == Some(Absence::Changed), file_name(&twin.path) != file_name(path)));
            let candidate = nested.or_else(|| unmet().find(|twin| may_be_it(twin)));

            let moving = match (candidate, departed.filter(|_| nested.is_none())) {
                (_, Some(twin)) => twin,
                (None, None) => {
                    self.copies.insert(path.into(), None);
                    return Fate::Stored;
                }
                (Some(twin), None) if !self.is_unsure(twin, path) => {
                    let is_seen = file.is_on_disk && is_filed(twin) && overlap(&twin.path, path) && path.contains('/');
                    self.present.extend(is_seen.then_some(twin.id));
                    return Fate::Known(twin.path.clone());
                }
                (Some(twin), None) => match told {
                    Some(Whereabouts::Moved) => twin,
                    Some(Whereabouts::Copied) => {
                        self.copies.insert(path.into(), Some(twin.id));
                        return Fate::Stored;
                    }
                    None => {
                        changes.unsure.push(OtherPath { id: twin.id, path: path.into() });
                        return Fate::Known(twin.path.clone());
                    }
                },
            };
            let others = twins.iter().copied().filter(|twin| twin.id != moving.id);
            let sighting = self.number_beside(path, others);
            edits.push((moving.id, Edit::Move { path: path.into(), modified: file.modified, sighting }));
            changes.moved.push(OtherPath { id: moving.id, path: moving.path.clone() });
            self.present.insert(moving.id);
            Fate::Moved
        };
        (files.iter().map(&mut fate).collect(), edits)
    }

    /// Whether only the user can tell if the file at `path` is that of `known`. `Backup/Photos/a.jpg` may be what was
    /// added as `Photos/a.jpg`, or a copy of it. If `Backup` is known to be where that picture came from, it is the same file.
    fn is_unsure(&self, known: &Record, path: &str) -> bool {
        let is_same_file =
            self.is_nested(known, path) && (known.path.ends_with(path) || self.recognised.has_in_place(known, path));
        let are_filed = self.met[path].is_on_disk && is_filed(known) && path.contains('/') && known.path.contains('/');
        are_filed && !is_same_file && !self.present.contains(&known.id) && !self.paths.contains_key(&known.path)
    }

    /// Gathers the evidence: files at their old paths, and pictures' files under other ones.
    fn recognise(&mut self, records: &Records, told: Option<Whereabouts>) {
        let mut matches: Vec<(&Record, &str)> = Vec::new();
        for (path, file) in self.met.iter().filter(|(_, file)| file.is_on_disk) {
            // A program that writes tags into every file leaves no bytes alike, but the moment of each shot.
            let taken = self.picture_at(records, path).and_then(Record::taken);
            let is_same = |known: &&Record| known.hash == file.hash || taken.is_some() && known.taken() == taken;
            let at_path: Vec<&Record> = self.paths[path].iter().filter_map(|id| records.get(*id)).collect();
            let in_place = at_path.iter().find(|known| known.hash == file.hash).or(at_path.iter().find(|k| is_same(k)));
            let is_elsewhere = |known: &&Record| match told {
                _ if self.paths.contains_key(&known.path) => false,
                _ if self.is_nested(known, path) && known.path.ends_with(path) => true,
                Some(Whereabouts::Moved) => path.contains('/') && self.may_be_file_of(known, path, file.modified),
                _ => false,
            };
            let elsewhere = || records.with_hash(&file.hash).find(is_elsewhere);
            matches.extend(in_place.copied().or_else(elsewhere).map(|known| (known, path.as_str())));
        }
        self.recognised = Recognised::new(self, records, matches.into_iter());
    }
}

//! All records of a collection, in the *segments* in which they are stored and in their one fixed order.

use super::path::natural_key;
use super::{Categories, Edit, Id, Labelling, Record, content_hash};
use crate::search::EXCLUDED;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use xxhash_rust::xxh3::Xxh3;

struct Entry {
    record: Record,
    segment: u32,
    sort_key: Vec<u8>,
}

/// The live records by path and then content, so that nothing depends on the order of import.
pub struct Order {
    /// Ids by position.
    pub ids: Vec<Id>,
    /// Positions by id.
    positions: Vec<u32>,
    /// Tells this list of ids from any other, for the sake of stored indexes.
    pub stamp: String,
}

impl Order {
    /// The position of `id`, or [`EXCLUDED`] if it is not live.
    pub fn position(&self, id: Id) -> u32 {
        self.positions.get(id as usize).copied().unwrap_or(EXCLUDED)
    }
}

/// The records, removed ones included until they are purged.
#[derive(Default)]
pub struct Records {
    entries: Vec<Option<Box<Entry>>>,
    segments: BTreeMap<u32, Vec<Id>>,
    by_hash: HashMap<String, Vec<Id>>,
    live_count: usize,
    unreadable: BTreeSet<Id>,
    labelling: Labelling,
    order: OnceCell<Order>,
    /// The last order, which is nearly the next one and so makes sorting cheap.
    previous_order: Vec<Id>,
    categories: OnceCell<Categories>,
}

impl Records {
    /// Replaces a segment's records. An empty list drops the segment.
    pub fn set_segment(&mut self, segment: u32, records: Vec<Record>) {
        for id in self.segments.remove(&segment).unwrap_or_default() {
            let Some(entry) = self.entries[id as usize].take() else { continue };
            self.live_count -= usize::from(entry.record.is_live());
            self.unreadable.remove(&id);
            self.by_hash.entry(entry.record.hash).or_default().retain(|other| *other != id);
        }
        for record in records {
            let id = record.id;
            self.segments.entry(segment).or_default().push(id);
            if record.removed.is_none() && record.unreadable.is_some() {
                self.unreadable.insert(id);
            }
            if record.is_live() {
                self.live_count += 1;
                self.by_hash.entry(record.hash.clone()).or_default().push(id);
            }
            self.entries.resize_with(self.entries.len().max(id as usize + 1), || None);
            self.entries[id as usize] = Some(Box::new(Entry { sort_key: natural_key(&record.path), segment, record }));
        }
        if let Some(order) = self.order.take() {
            self.previous_order = order.ids;
        }
        self.categories.take();
    }

    pub(super) fn set_labelling(&mut self, labelling: Labelling) {
        self.labelling = labelling;
        self.categories.take();
    }

    fn entry(&self, id: Id) -> Option<&Entry> {
        self.entries.get(id as usize)?.as_deref()
    }

    /// The record of a live picture.
    pub fn get(&self, id: Id) -> Option<&Record> {
        self.stored(id).filter(|record| record.is_live())
    }

    /// The record of a picture that has not been purged.
    pub fn stored(&self, id: Id) -> Option<&Record> {
        self.entry(id).map(|entry| &entry.record)
    }

    /// The records whose stored bytes are lost, wholly or in part, and that have not been removed.
    pub fn unreadable(&self) -> impl Iterator<Item = &Record> {
        self.unreadable.iter().filter_map(|id| self.stored(*id))
    }

    /// The segments that hold `ids`, each once.
    pub fn segments_of(&self, ids: &[Id]) -> Vec<u32> {
        ids.iter().filter_map(|id| self.segment_of(*id)).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The segment that holds `id`, live or removed.
    pub fn segment_of(&self, id: Id) -> Option<u32> {
        self.entry(id).map(|entry| entry.segment)
    }

    /// The numbers of all segments.
    pub fn segments(&self) -> impl Iterator<Item = u32> {
        self.segments.keys().copied()
    }

    /// A segment's records, live or removed.
    pub fn in_segment(&self, segment: u32) -> impl Iterator<Item = &Record> {
        self.segments.get(&segment).into_iter().flatten().filter_map(|id| Some(&self.entry(*id)?.record))
    }

    /// The live records with these bytes.
    pub fn with_hash(&self, hash: &str) -> impl Iterator<Item = &Record> {
        self.by_hash.get(hash).into_iter().flatten().filter_map(|id| self.get(*id))
    }

    /// The number of live records.
    pub fn count(&self) -> usize {
        self.live_count
    }

    /// The order of the live records.
    pub fn order(&self) -> &Order {
        self.order.get_or_init(|| {
            let mut listed = vec![false; self.entries.len()];
            let ids = self.previous_order.iter().copied().chain(0..self.entries.len() as Id);
            let unlisted = ids.filter(|id| !std::mem::replace(&mut listed[*id as usize], true));
            let mut live: Vec<&Entry> = unlisted.filter_map(|id| self.get(id).and(self.entry(id))).collect();
            live.sort_by_key(|entry| (&entry.sort_key, &entry.record.path, &entry.record.hash));
            let ids: Vec<Id> = live.iter().map(|entry| entry.record.id).collect();
            let mut positions = vec![EXCLUDED; self.entries.len()];
            (0..).zip(&ids).for_each(|(position, id)| positions[*id as usize] = position);
            Order { stamp: content_hash(bytemuck::cast_slice(&ids)), ids, positions }
        })
    }

    /// The live records, in order.
    pub fn live(&self) -> impl ExactSizeIterator<Item = &Record> {
        (0..self.order().ids.len() as u32).map(|position| self.at(position))
    }

    /// The record at a position of the order.
    pub fn at(&self, position: u32) -> &Record {
        self.get(self.order().ids[position as usize]).expect("the order holds live records only")
    }

    /// The user's label for `record`, or else the rule's.
    pub fn label(&self, record: &Record) -> Option<String> {
        record.label.clone().or_else(|| self.labelling.label(&record.path)).filter(|label| !label.is_empty())
    }

    /// The live records by category.
    pub fn categories(&self) -> &Categories {
        self.categories.get_or_init(|| Categories::new(self.live().map(|record| self.label(record))))
    }

    /// A short code that is equal for two collections of the same paths, bytes and labels.
    pub fn fingerprint(&self) -> String {
        let mut hasher = Xxh3::new();
        for record in self.live() {
            for part in [&record.path, &record.hash, &self.label(record).unwrap_or_default()] {
                hasher.update(part.as_bytes());
                hasher.update(&[0]);
            }
        }
        format!("{:016x}", hasher.digest())
    }

    /// The segments as `edits` would leave them. Nothing changes here until they are stored and set.
    pub fn edited(&self, edits: &[(Id, Edit)]) -> BTreeMap<u32, Vec<Record>> {
        let mut segments: BTreeMap<u32, Vec<Record>> = BTreeMap::new();
        for (id, edit) in edits {
            let Some(Entry { record, segment, .. }) = self.entry(*id) else { continue };
            let imported_again = || self.with_hash(&record.hash).any(|other| other.path == record.path);
            if matches!(edit, Edit::BringBack) && imported_again() {
                continue;
            }
            let records = segments.entry(*segment).or_insert_with(|| self.in_segment(*segment).cloned().collect());
            records.iter_mut().filter(|record| record.id == *id).for_each(|record| record.apply(edit));
        }
        segments
    }
}

//! Erasing what is no longer wanted: removed pictures, and rows that nothing will read again.

use super::commit::{Change, Writes};
use super::descriptors::{descriptor_rows, split_row};
use super::packs::Packer;
use super::{Data, Host, Job, Key, Library, LibraryError, Result, Segment, Store, Turn};
use crate::collection::{Id, Record};
use crate::methods::Method;
use std::collections::{BTreeMap, HashSet};

/// How long a removal can be undone. After that its bytes are purged.
pub const UNDO_MILLISECONDS: f64 = 60_000.0;

/// The keys under which format 1 stored derived rows. They are computed again under today's keys.
const FIRST_FORMAT_PREFIXES: [&str; 5] = ["graph", "clusters", "category-codebooks", "map", "likenesses"];

fn is_due(record: &Record, time: f64) -> bool {
    record.removed.is_some_and(|removed| removed + UNDO_MILLISECONDS <= time)
}

impl<H: Host> Library<H> {
    /// When the first purge after `time` is due. Both are in milliseconds since 1970.
    pub fn next_purge(&self, time: f64) -> Option<f64> {
        let records = &self.collection().records;
        let removals = records.segments().flat_map(|segment| records.in_segment(segment)).filter_map(|r| r.removed);
        removals.map(|removed| removed + UNDO_MILLISECONDS).filter(|due| *due > time).reduce(f64::min)
    }

    /// The segments with pictures that can no longer be brought back at `time`. A pack that cannot be read cannot be
    /// rewritten either, so it waits until all its pictures have been repaired or removed.
    pub(super) fn purgeable(&self, time: f64) -> Vec<Segment> {
        let records = &self.collection().records;
        let is_purgeable = |segment: &Segment| {
            records.in_segment(*segment).any(|record| is_due(record, time))
                && records.in_segment(*segment).all(|record| is_due(record, time) || record.has_pixels())
        };
        records.segments().filter(is_purgeable).collect()
    }

    /// Erases the records, bytes and descriptors of the pictures that can no longer be brought back at `time`.
    pub(super) async fn purge(&self, job: &impl Job<H::Data>, time: f64) -> Result<()> {
        for segment in self.purgeable(time) {
            job.check()?;
            match self.purge_segment(segment, time).await {
                Err(LibraryError::Unreadable) => {
                    let ids: Vec<Id> = self.collection().records.in_segment(segment).map(|record| record.id).collect();
                    self.check_readable(job, &ids).await?;
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    async fn purge_segment(&self, segment: Segment, time: f64) -> Result<()> {
        // In this order, as in a search that describes pictures while commits wait.
        let _still = self.take_turn(Turn::Stillness).await?;
        let _describing = self.take_turn(Turn::Describe(segment)).await?;
        self.commit_despite_stillness(async |_| {
            let (gone, staying): (Vec<Record>, Vec<Record>) =
                self.collection().records.in_segment(segment).cloned().partition(|record| is_due(record, time));
            if gone.is_empty() {
                return Ok(None);
            }
            let ids: HashSet<Id> = staying.iter().map(|record| record.id).collect();
            let mut rows = self.descriptors_of_only(segment, &ids).await?;
            let mut packer = Packer::new();
            if !ids.is_empty() {
                let pack = self.pack(segment).await?;
                let kept = pack.layout.iter().filter(|(id, _)| ids.contains(id));
                kept.for_each(|(id, parts)| packer.copy(*id, *parts, &pack));
            }
            rows.push((Key::Pack(segment), packer.finish()?));
            rows.extend(gone.iter().map(|record| (Key::Original(record.id), None)));
            Ok(Some(Change { segments: BTreeMap::from([(segment, staying)]), rows }))
        })
        .await?;
        // These indexes only ever gain pictures, and would keep the purged ones in memory.
        for method in Method::ALL.into_iter().filter(|method| method.recipe().is_none()) {
            self.collection_mut().drop_index(method);
        }
        Ok(())
    }

    /// The keys of a segment's descriptors, as far as the coverage knows.
    pub(super) fn descriptor_keys(&self, wanted: Segment) -> Vec<Key> {
        let is_its = |key: &&Key| matches!(key, Key::Descriptors { segment, .. } if *segment == wanted);
        self.coverage.borrow().keys().filter(is_its).cloned().collect()
    }

    /// The writes that leave a segment with the descriptors of `ids` alone.
    pub(super) async fn descriptors_of_only(&self, segment: Segment, ids: &HashSet<Id>) -> Result<Writes<H::Data>> {
        self.list_coverage().await?;
        let mut writes: Writes<H::Data> = self.descriptor_keys(segment).into_iter().map(|key| (key, None)).collect();
        let kinds = if ids.is_empty() { Vec::new() } else { self.collection().settings().useful_kinds() };
        let keys: Vec<Key> = kinds.iter().map(|kind| Key::Descriptors { kind: kind.key(), segment }).collect();
        for (kind, row) in kinds.into_iter().zip(self.read(&keys).await?) {
            let Some(row) = row else { continue };
            let bytes = row.value.bytes().await?;
            let (stored, descriptors) = split_row(&bytes, kind.bytes());
            let pictures = stored.into_iter().zip(descriptors.chunks(kind.bytes())).filter(|(id, _)| ids.contains(id));
            writes.extend(descriptor_rows(segment, &[kind], &pictures.collect::<Vec<_>>()));
        }
        Ok(writes)
    }

    /// The descriptors of older versions and of other base images.
    pub(super) fn outdated_descriptors(&self) -> Vec<Key> {
        let useful: HashSet<String> =
            self.collection().settings().useful_kinds().iter().map(|kind| kind.key()).collect();
        let is_outdated = |key: &&Key| matches!(key, Key::Descriptors { kind, .. } if !useful.contains(kind));
        self.coverage.borrow().keys().filter(is_outdated).cloned().collect()
    }

    pub(super) async fn drop_first_format_rows(&self) -> Result<()> {
        let store = &self.home().store;
        let mut rows = Vec::new();
        for prefix in FIRST_FORMAT_PREFIXES {
            rows.extend(store.keys(prefix).await?.into_iter().map(|key| (key, None)));
        }
        if rows.is_empty() { Ok(()) } else { store.write(rows).await }
    }
}

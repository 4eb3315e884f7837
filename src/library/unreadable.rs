//! Pictures whose stored bytes cannot be read: a browser can lose a Blob, and a temporary collection only points to
//! the user's files. Such a picture is marked and named, all work goes on without it, and importing its file repairs it.

use super::commit::Change;
use super::{Data, Host, Job, Library, LibraryError, Result, Segment, in_lanes};
use crate::collection::{Edit, Id, Unreadable};
use serde::Serialize;
use tsify::Tsify;

const PROBES_AT_ONCE: usize = 16;

/// A picture that needs its file again.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct UnreadablePicture {
    /// Its number, by which it can be removed.
    pub id: Id,
    /// Its path.
    pub path: String,
    /// What is lost.
    pub unreadable: Unreadable,
}

/// Whether `file` is there, and can be read to its end.
pub(super) async fn can_read<D: Data>(file: Result<D>) -> Result<bool> {
    let last_byte = async {
        let file = file?;
        file.slice(file.size().saturating_sub(1)..file.size()).bytes().await
    };
    match last_byte.await {
        Err(LibraryError::Unreadable) => Ok(false),
        outcome => outcome.map(|byte| !byte.is_empty()),
    }
}

impl<H: Host> Library<H> {
    /// The pictures that are marked as unreadable, by path.
    pub fn unreadable(&self) -> Vec<UnreadablePicture> {
        let collection = self.collection();
        let mut pictures: Vec<UnreadablePicture> = (collection.records.unreadable())
            .filter_map(|record| {
                Some(UnreadablePicture { id: record.id, path: record.path.clone(), unreadable: record.unreadable? })
            })
            .collect();
        pictures.sort_by(|a, b| a.path.cmp(&b.path));
        pictures
    }

    /// Tries the stored bytes of `ids`, and marks those that cannot be read.
    pub async fn check_readable(&self, job: &impl Job<H::Data>, ids: &[Id]) -> Result<()> {
        let mut found = self.probe(job, ids).await?;
        found.retain(|(_, unreadable)| unreadable.is_some());
        self.mark_unreadable(found).await
    }

    /// Tries the marked pictures again, in case the failure has passed.
    pub(super) async fn recheck_unreadable(&self, job: &impl Job<H::Data>) -> Result<()> {
        let ids: Vec<Id> = self.unreadable().iter().map(|picture| picture.id).collect();
        self.mark_unreadable(self.probe(job, &ids).await?).await
    }

    async fn probe(&self, job: &impl Job<H::Data>, ids: &[Id]) -> Result<Vec<(Id, Option<Unreadable>)>> {
        let probe_segment = async |segment: Segment| {
            job.check()?;
            // A file that was opened before the browser closed the database may fail where a fresh one would not.
            self.open_packs.borrow_mut().forget(segment);
            let has_pack = can_read(self.pack(segment).await.map(|pack| pack.file.clone())).await?;
            Ok((segment, has_pack))
        };
        let segments = self.collection().records.segments_of(ids);
        let has_pack: std::collections::HashMap<Segment, bool> =
            in_lanes(segments, PROBES_AT_ONCE, probe_segment).await?.into_iter().collect();
        let probe_picture = async |id: &Id| {
            job.check()?;
            let (segment, has_original) = {
                let records = &self.collection().records;
                (records.segment_of(*id), records.stored(*id).is_some_and(|record| record.has_original))
            };
            let Some(has_pack) = segment.and_then(|segment| has_pack.get(&segment)) else { return Ok((*id, None)) };
            if !has_pack {
                return Ok((*id, Some(Unreadable::Everything)));
            }
            let is_apart = has_original && self.locate(*id).await?.1.original.is_none();
            Ok((*id, (is_apart && !can_read(self.original(*id).await).await?).then_some(Unreadable::Original)))
        };
        in_lanes(ids, PROBES_AT_ONCE, probe_picture).await
    }

    /// Sets or clears the marks.
    pub(super) async fn mark_unreadable(&self, marks: Vec<(Id, Option<Unreadable>)>) -> Result<()> {
        if marks.is_empty() {
            return Ok(());
        }
        self.commit_despite_stillness(async |_| {
            self.list_coverage().await?;
            let records = &self.collection().records;
            let differs =
                |(id, mark): &(Id, Option<Unreadable>)| records.stored(*id).is_some_and(|old| old.unreadable != *mark);
            let marks: Vec<_> = marks.into_iter().filter(differs).collect();
            let edits: Vec<_> =
                marks.iter().map(|&(id, unreadable)| (id, Edit::MarkUnreadable { unreadable })).collect();
            // Descriptors that were computed while a picture was lost lack that picture.
            let is_back = |id: &Id| records.stored(*id).is_some_and(|old| !old.has_pixels());
            let back: Vec<Id> = marks.iter().map(|(id, _)| *id).filter(is_back).collect();
            let outdated = records.segments_of(&back).into_iter().flat_map(|segment| self.descriptor_keys(segment));
            let rows = outdated.map(|key| (key, None)).collect();
            Ok(Change::of_records(records.edited(&edits)).map(|change| Change { rows, ..change }))
        })
        .await
    }
}

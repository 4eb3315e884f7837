//! Stored descriptors: one row for each kind and segment, which holds the pictures' ids and then their descriptors.

use super::commit::Writes;
use super::in_lanes;
use super::packs::Parts;
use super::task::LINKING;
use super::{Counter, Data, Describing, Host, Job, Key, Library, LibraryError, NewRow, Result, Segment, Task, Turn};
use crate::collection::{Id, Unreadable};
use crate::methods::{Kind, Method};
use crate::search::Rows;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use tsify::Tsify;

/// Few enough that an import never waits long for a worker.
const PICTURES_PER_TASK: usize = 8;
const PICTURES_PER_DEEP_TASK: usize = 2;
/// A segment's descriptors are stored together, so a pause loses the work on those in progress.
const DEEP_SEGMENTS_AT_ONCE: usize = 2;

/// Stored descriptors on their way to a worker.
#[derive(Clone, Serialize, Deserialize, Tsify)]
pub struct Gathered<D> {
    /// The pictures that are wanted, in order.
    pub ids: Vec<Id>,
    /// The descriptors that are wanted, in order.
    pub kinds: Vec<Kind>,
    /// For each kind in turn, the rows of the segments that hold those pictures.
    pub stored: Vec<D>,
}

/// The bytes that the ids take in a stored row of this `length`, whose descriptors are `width` bytes long.
fn ids_length(length: usize, width: usize) -> usize {
    length / (size_of::<Id>() + width) * size_of::<Id>()
}

/// The ids in a stored row whose descriptors are `width` bytes long, and those descriptors.
pub(super) fn split_row(row: &[u8], width: usize) -> (Vec<Id>, &[u8]) {
    let (ids, descriptors) = row.split_at(ids_length(row.len(), width));
    (bytemuck::pod_collect_to_vec(ids), descriptors)
}

/// A segment's rows, from each picture's descriptors of `kinds` one after another.
pub(super) fn descriptor_rows<D: Data>(segment: Segment, kinds: &[Kind], pictures: &[(Id, &[u8])]) -> Writes<D> {
    let mut offset = 0;
    let row = |kind: &Kind| {
        let mut row: Vec<u8> = pictures.iter().flat_map(|(id, _)| id.to_le_bytes()).collect();
        pictures.iter().for_each(|(_, descriptors)| row.extend(&descriptors[offset..][..kind.bytes()]));
        offset += kind.bytes();
        (Key::Descriptors { kind: kind.key(), segment }, Some(NewRow::value(D::of(&row))))
    };
    kinds.iter().map(row).collect()
}

/// The descriptors of `ids`, from the rows that were [`Gathered`] for them.
pub fn rows_from(ids: Vec<Id>, kinds: &[Kind], stored: impl ExactSizeIterator<Item = Vec<u8>>) -> Result<Rows> {
    let (mut rows, rows_per_kind) = (Rows::new(ids, kinds), stored.len() / kinds.len());
    for (place, row) in stored.enumerate() {
        let column = place / rows_per_kind;
        let (ids, descriptors) = split_row(&row, kinds[column].bytes());
        rows.fill(column, &ids, descriptors);
    }
    if rows.is_complete() { Ok(rows) } else { Err(LibraryError::Changed) }
}

impl<H: Host> Library<H> {
    /// What a worker needs to compute `kinds`.
    pub async fn describing(&self, kinds: Vec<Kind>) -> Result<Describing<H::Data>> {
        let Some(feature) = kinds.iter().find(|kind| matches!(kind, Kind::Feature(_))) else {
            return Ok(Describing { kinds, base: None });
        };
        if *feature != self.collection().settings().feature_kind() {
            return Err(LibraryError::Changed);
        }
        Ok(Describing { base: self.base_image().await?, kinds })
    }

    /// The segments that hold live pictures.
    pub fn live_segments(&self) -> Vec<Segment> {
        let records = &self.collection().records;
        records.segments().filter(|segment| records.in_segment(*segment).any(|record| record.is_live())).collect()
    }

    /// Those of `segments` that are not known to have all of `kinds`.
    pub(super) fn undescribed(&self, kinds: &[Kind], segments: &[Segment]) -> Vec<Segment> {
        let coverage = self.coverage.borrow();
        segments.iter().copied().filter(|segment| !coverage.lacking(kinds, *segment).is_empty()).collect()
    }

    pub(super) fn pictures_in(&self, segments: &[Segment]) -> usize {
        segments.iter().map(|segment| self.collection().records.in_segment(*segment).count()).sum()
    }

    /// Computes what `segments` lack of `kinds`. A picture that cannot be read is marked so, and left out.
    pub async fn describe(&self, job: &impl Job<H::Data>, kinds: &[Kind], segments: &[Segment]) -> Result<()> {
        let (deep, quick): (Vec<Kind>, Vec<Kind>) = kinds.iter().cloned().partition(Kind::is_deep);
        let stage = if quick.iter().all(Kind::is_detail) { "Noting details" } else { "Describing pictures" };
        self.describe_in_lanes(job, &quick, segments, stage, job.lanes()).await?;
        self.describe_in_lanes(job, &deep, segments, "Running the deep network", DEEP_SEGMENTS_AT_ONCE).await
    }

    async fn describe_in_lanes(
        &self,
        job: &impl Job<H::Data>,
        kinds: &[Kind],
        segments: &[Segment],
        stage: &'static str,
        lanes: usize,
    ) -> Result<()> {
        self.know_coverage().await?;
        if self.undescribed(kinds, segments).is_empty() {
            return Ok(());
        }
        self.list_coverage().await?;
        let pending = self.undescribed(kinds, segments);
        let counter = Counter::new(stage, self.pictures_in(&pending));
        counter.advance(job, 0);
        let describe = async |segment: Segment| {
            let undecodable = match self.describe_segment(job, kinds, segment, &counter).await {
                Err(LibraryError::Unreadable) => {
                    let ids: Vec<Id> = self.collection().records.in_segment(segment).map(|record| record.id).collect();
                    self.check_readable(job, &ids).await?;
                    let has_live = self.collection().records.in_segment(segment).any(|record| record.is_live());
                    if has_live { self.describe_segment(job, kinds, segment, &counter).await? } else { Vec::new() }
                }
                outcome => outcome?,
            };
            self.mark_unreadable(undecodable.into_iter().map(|id| (id, Some(Unreadable::Everything))).collect()).await
        };
        in_lanes(pending, lanes, describe).await.map(drop)
    }

    /// Gives the pictures whose working copies are there, but cannot be decoded.
    async fn describe_segment(
        &self,
        job: &impl Job<H::Data>,
        kinds: &[Kind],
        segment: Segment,
        counter: &Counter,
    ) -> Result<Vec<Id>> {
        let is_deep = kinds.iter().any(Kind::is_deep);
        let _turn =
            self.take_turn(if is_deep { Turn::DescribeDeeply(segment) } else { Turn::Describe(segment) }).await?;
        job.check()?;
        let lacking = self.coverage.borrow().lacking(kinds, segment);
        if lacking.is_empty() || self.pictures_in(&[segment]) == 0 {
            counter.advance(job, self.pictures_in(&[segment]));
            return Ok(Vec::new());
        }
        let (pack, Describing { kinds, base }) = (self.pack(segment).await?, self.describing(lacking).await?);
        let is_readable = |id: Id| self.collection().records.stored(id).is_some_and(|record| record.has_pixels());
        let pictures: Vec<(Id, Parts)> = pack.layout.iter().copied().filter(|(id, _)| is_readable(*id)).collect();
        let describe_run = async |run: &[(Id, Parts)]| {
            job.check()?;
            let (start, end) = (run[0].1.working_copy.0, run[run.len() - 1].1.working_copy.1);
            let span =
                |(_, parts): &(Id, Parts)| (parts.working_copy.0 - start) as u32..(parts.working_copy.1 - start) as u32;
            let task = Task::Describe { kinds: kinds.clone(), spans: run.iter().map(span).collect() };
            let rows = job.run(task, [pack.slice((start, end))].into_iter().chain(base.clone()).collect()).await?;
            counter.advance(job, run.len());
            rows.bytes().await
        };
        let runs = pictures.chunks(if is_deep { PICTURES_PER_DEEP_TASK } else { PICTURES_PER_TASK });
        let rows = in_lanes(runs, job.lanes(), describe_run).await?.concat();
        // A purge does not wait for the deep network, so what it has erased meanwhile is left out here.
        let _no_purge = if is_deep { Some(self.take_turn(Turn::Describe(segment)).await?) } else { None };
        let (mut described, mut undecodable) = (Vec::new(), Vec::new());
        for ((id, _), row) in pictures.iter().zip(rows.chunks(1 + kinds.iter().map(Kind::bytes).sum::<usize>())) {
            if row[0] == 1 { described.push((*id, &row[1..])) } else { undecodable.push(*id) }
        }
        described.retain(|(id, _)| is_readable(*id));
        if self.pictures_in(&[segment]) > 0 {
            self.cache(descriptor_rows(segment, &kinds, &described)).await?;
        }
        Ok(undecodable)
    }

    /// The descriptors of `ids`, computed first if need be. Fails with `Changed` if one of them goes meanwhile.
    pub async fn gather(&self, job: &impl Job<H::Data>, ids: Vec<Id>, kinds: Vec<Kind>) -> Result<Gathered<H::Data>> {
        let segments = self.collection().records.segments_of(&ids);
        self.describe(job, &kinds, &segments).await?;
        let keys = |kind: &Kind| {
            let kind = kind.key();
            segments.iter().map(move |segment| Key::Descriptors { kind: kind.clone(), segment: *segment })
        };
        let rows = self.read(&kinds.iter().flat_map(keys).collect::<Vec<_>>()).await?;
        let Some(stored) = rows.into_iter().map(|row| Some(row?.value)).collect() else {
            // Another tab threw rows away, as it does after a change of the base image.
            self.coverage.borrow_mut().doubt();
            return Err(LibraryError::Changed);
        };
        Ok(Gathered { ids, kinds, stored })
    }

    /// The descriptors of every picture, in the collection's order.
    pub async fn gather_all(&self, job: &impl Job<H::Data>, kinds: Vec<Kind>) -> Result<Gathered<H::Data>> {
        self.describe(job, &kinds, &self.live_segments()).await?;
        let ids = self.collection().records.order().ids.clone();
        self.gather(job, ids, kinds).await
    }
}

impl<D: Data> Gathered<D> {
    /// The stored form of the graph of these pictures.
    pub async fn into_graph(self, job: &impl Job<D>, method: Method) -> Result<D> {
        Counter::new(LINKING, self.ids.len()).advance(job, 0);
        job.run(Task::BuildGraph { method, ids: self.ids, kinds: self.kinds }, self.stored).await
    }

    /// Each picture's descriptors, in the order of their kinds. They stay outside the core's memory.
    pub(super) async fn into_pieces(self) -> Result<HashMap<Id, Vec<D>>> {
        let mut pieces: HashMap<Id, Vec<D>> = self.ids.iter().map(|id| (*id, Vec::new())).collect();
        let rows_per_kind = self.stored.len() / self.kinds.len();
        for (place, row) in self.stored.iter().enumerate() {
            let width = self.kinds[place / rows_per_kind].bytes();
            let start = ids_length(row.size() as usize, width) as u64;
            let ids: Vec<Id> = bytemuck::pod_collect_to_vec(&row.slice(0..start).bytes().await?);
            for (id, start) in ids.into_iter().zip((start..).step_by(width)) {
                pieces.entry(id).and_modify(|own| own.push(row.slice(start..start + width as u64)));
            }
        }
        let is_complete = pieces.values().all(|own| own.len() == self.kinds.len());
        if is_complete { Ok(pieces) } else { Err(LibraryError::Changed) }
    }

    /// Copies the descriptors into the core's memory.
    pub async fn into_rows(self) -> Result<Rows> {
        let stored = in_lanes(&self.stored, 1, async |row: &D| row.bytes().await).await?;
        rows_from(self.ids, &self.kinds, stored.into_iter())
    }
}

//! Long work that a user can watch and cancel, and the workers that it may use.
#![allow(async_fn_in_trait, reason = "everything runs on one thread")]

use super::{Result, Task};
use crate::exchange::archive::ArchiveEntry;
use crate::facts::Facts;
use crate::methods::Kind;
use crate::picture::Format;
use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use tsify::Tsify;

/// How far a job has come.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Progress {
    /// What is going on, in words for the user.
    pub stage: &'static str,
    /// Steps done.
    pub done: usize,
    /// Steps in all.
    pub total: usize,
}

/// A file, or the packed form of one inside a ZIP.
#[derive(Clone, Serialize, Deserialize, Tsify)]
pub struct Source<D> {
    /// Its bytes.
    pub data: D,
    /// How to unpack them.
    #[tsify(optional)]
    pub entry: Option<ArchiveEntry>,
}

/// Which descriptors to compute.
#[derive(Clone, Serialize, Deserialize, Tsify)]
pub struct Describing<D> {
    /// The descriptors, in order.
    pub kinds: Vec<Kind>,
    /// The working copy of the base image, if a descriptor needs one that the user chose.
    #[tsify(optional)]
    pub base: Option<D>,
}

/// A file for a worker to make ready.
#[derive(Clone, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Arrival<D> {
    /// The file.
    pub source: Source<D>,
    /// With one of these hashes it is in the collection already, and need not be decoded.
    pub known_hashes: Vec<String>,
    /// Whether to hand its bytes back. They also come back if they are their own working copy.
    pub wants_bytes: bool,
}

/// What decoding a file tells.
#[derive(Clone, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the fields are the record's own")]
pub struct Content {
    pub hash: String,
    pub size: u64,
    pub width: u32,
    pub height: u32,
    pub format: Format,
    pub damaged: bool,
    pub has_more_frames: bool,
    pub facts: Facts,
}

/// A file made ready for the collection.
#[derive(Clone, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Ready<D> {
    /// What it is.
    pub content: Content,
    /// Those that were asked for, one after another.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    pub descriptors: Vec<u8>,
    /// Absent if the original is its own working copy.
    #[tsify(optional)]
    pub working_copy: Option<D>,
    /// Absent if the working copy serves.
    #[tsify(optional)]
    pub thumbnail: Option<D>,
    /// The file's own bytes, if they were handed back.
    #[tsify(optional)]
    pub original: Option<D>,
}

/// What became of an [`Arrival`].
#[derive(Clone, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Preparation<D> {
    /// It is a picture.
    Ready(Box<Ready<D>>),
    /// It has this known hash.
    Known(String),
    /// It is a ZIP archive.
    Archive,
    /// It cannot be used, for this reason.
    Failed(String),
}

/// Left, top, width and height, in fractions of a picture's sides.
#[tsify::declare]
pub type Region = [f64; 4];

/// One call of the user's, or one run of the background work.
pub trait Job<D> {
    /// How many tasks at once keep the workers busy.
    fn lanes(&self) -> usize;
    /// Fails once the job is cancelled.
    fn check(&self) -> Result<()>;
    /// Shows how far it has come.
    fn report(&self, progress: Progress);

    /// Gives what a [`Runner`](super::Runner) on some worker makes of `task`.
    async fn run(&self, task: Task, inputs: Vec<D>) -> Result<D>;
    /// Decodes and describes files. One that crashes a decoder fails alone.
    async fn prepare(&self, arrivals: Vec<Arrival<D>>, describing: &Describing<D>) -> Result<Vec<Preparation<D>>>;
    /// Describes a picture, or a part of it, that a user is waiting to search with.
    async fn describe(&self, picture: D, region: Option<Region>, describing: &Describing<D>) -> Result<Vec<u8>>;
    /// The files of a ZIP archive.
    async fn list(&self, archive: &D) -> Result<Vec<ArchiveEntry>>;
}

/// Counts the steps of one stage of a job.
pub struct Counter {
    stage: &'static str,
    done: Cell<usize>,
    total: Cell<usize>,
}

impl Counter {
    /// A stage of `total` steps.
    pub fn new(stage: &'static str, total: usize) -> Self {
        Self { stage, done: Cell::new(0), total: Cell::new(total) }
    }

    pub(super) fn expect_more(&self, steps: usize) {
        self.total.update(|total| total + steps);
    }

    /// Reports `steps` more as done.
    pub fn advance<D>(&self, job: &impl Job<D>, steps: usize) {
        self.done.update(|done| done + steps);
        job.report(Progress { stage: self.stage, done: self.done.get(), total: self.total.get() });
    }
}

/// Maps `items` in order, `lanes` at a time. A failure starts no more, and waits for those in progress: one that was
/// dropped instead could let go of a lock while its write is still under way.
pub async fn in_lanes<T, R>(
    items: impl IntoIterator<Item = T>,
    lanes: usize,
    map: impl AsyncFn(T) -> Result<R>,
) -> Result<Vec<R>> {
    let (results, failure) = (RefCell::new(Vec::new()), RefCell::new(None));
    let wanted = items.into_iter().enumerate().take_while(|_| failure.borrow().is_none());
    let one = async |(place, item)| match map(item).await {
        Ok(result) => results.borrow_mut().push((place, result)),
        Err(error) => drop(failure.borrow_mut().get_or_insert(error)),
    };
    stream::iter(wanted).for_each_concurrent(lanes, &one).await;
    let mut results: Vec<(usize, R)> = results.into_inner();
    results.sort_unstable_by_key(|(place, _)| *place);
    failure.into_inner().map_or_else(|| Ok(results.into_iter().map(|(_, result)| result).collect()), Err)
}

const FILES_PER_TASK: usize = 16;
const BYTES_PER_TASK: u64 = 1 << 20;

/// Runs of small files, or single large ones. The runs shrink toward the end, so that all lanes finish together.
pub(super) fn batches<T>(mut items: &[T], lanes: usize, size_of: impl Fn(&T) -> u64) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let (most, mut bytes) = (FILES_PER_TASK.min(items.len().div_ceil(lanes)), 0);
        let has_room = |item: &&T| {
            let before = bytes;
            bytes += size_of(item);
            before < BYTES_PER_TASK
        };
        let count = items.iter().take(most).take_while(has_room).count();
        items.split_off(..count).filter(|batch| !batch.is_empty())
    })
}

impl<D: super::Data> Source<D> {
    /// A file in `archive`.
    pub fn inside(archive: &D, entry: ArchiveEntry) -> Self {
        Self { data: archive.slice(entry.start..entry.end), entry: Some(entry) }
    }

    /// Its length once unpacked.
    pub(super) fn size(&self) -> u64 {
        self.entry.as_ref().map_or_else(|| self.data.size(), |entry| entry.size)
    }

    pub(super) fn is_deflated(&self) -> bool {
        self.entry.as_ref().is_some_and(|entry| entry.deflated)
    }
}

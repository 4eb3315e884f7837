//! Gathering prepared pictures into segments, and the rows that store one.

use super::commit::Writes;
use super::descriptors::descriptor_rows;
use super::packs::{Packer, Parts};
use super::{Arrival, Data, Host, Key, Library, LibraryError, NewRow, Protection, Ready, Result, Segment, Source};
use crate::collection::Record;
use crate::methods::Kind;

const MOST_PICTURES: usize = 128;
const MOST_BYTES: u64 = 12 << 20;
/// What has waited this long is stored however little it is, so that the gallery fills as the import goes.
const LONGEST_WAIT_MILLISECONDS: f64 = 500.0;
/// A larger original gets a row of its own, which the browser copies from the disk far more quickly.
const PACKED_ORIGINAL_BYTES: u64 = 512 << 10;

/// Where a picture's original goes.
#[derive(Clone)]
pub(super) enum Original<D> {
    IsWorkingCopy,
    Packed(D),
    Apart(D),
    NotKept,
}

/// A picture on its way into a segment.
#[derive(Clone)]
pub(super) struct Incoming<D> {
    /// Its id is given when it is stored.
    pub record: Record,
    pub descriptors: Vec<u8>,
    pub working_copy: D,
    pub thumbnail: Option<D>,
    pub original: Original<D>,
}

impl<D: Data> Incoming<D> {
    /// A small picture is its own working copy, and so is kept even if `file`, its original, is not given.
    pub fn new(record: Record, ready: Ready<D>, file: Option<D>) -> Result<Self> {
        let Ready { descriptors, working_copy, thumbnail, original: bytes, .. } = ready;
        let (working_copy, original) = match (working_copy, bytes, file) {
            (None, bytes, _) => (bytes.ok_or(LibraryError::Unreadable)?, Original::IsWorkingCopy),
            (Some(copy), _, None) => (copy, Original::NotKept),
            (Some(copy), Some(bytes), _) if bytes.size() <= PACKED_ORIGINAL_BYTES => (copy, Original::Packed(bytes)),
            (Some(copy), bytes, Some(file)) => (copy, Original::Apart(bytes.unwrap_or(file))),
        };
        Ok(Self { record, descriptors, working_copy, thumbnail, original })
    }

    fn weight(&self) -> u64 {
        let has_both = matches!(self.original, Original::Packed(_) | Original::Apart(_));
        self.working_copy.size() + if has_both { self.record.size } else { 0 }
    }
}

/// The pictures that wait for their segment to fill.
pub(super) struct Pending<D> {
    pictures: Vec<Incoming<D>>,
    bytes: u64,
    since: f64,
}

impl<D: Data> Pending<D> {
    pub fn new(now: f64) -> Self {
        Self { pictures: Vec::new(), bytes: 0, since: now }
    }

    /// Takes a picture, and gives a segment's worth if that is due.
    pub fn push(&mut self, picture: Incoming<D>, now: f64) -> Option<Vec<Incoming<D>>> {
        self.bytes += picture.weight();
        self.pictures.push(picture);
        let is_full = self.pictures.len() >= MOST_PICTURES || self.bytes >= MOST_BYTES;
        (is_full || now - self.since >= LONGEST_WAIT_MILLISECONDS).then(|| self.take(now))
    }

    pub fn take(&mut self, now: f64) -> Vec<Incoming<D>> {
        std::mem::replace(self, Self::new(now)).pictures
    }
}

/// The records of a new segment, and all its other rows. The `pictures` have their ids, and descriptors of `kinds`.
pub(super) fn segment_rows<D: Data>(
    segment: Segment,
    pictures: &[Incoming<D>],
    kinds: &[Kind],
) -> Result<(Vec<Record>, Writes<D>)> {
    let descriptors: Vec<_> = pictures.iter().map(|picture| (picture.record.id, &picture.descriptors[..])).collect();
    let (mut rows, mut packer) = (descriptor_rows(segment, kinds, &descriptors), Packer::new());
    let mut records = Vec::new();
    for picture in pictures {
        let working_copy = packer.append(picture.working_copy.clone());
        let thumbnail = picture.thumbnail.clone().map_or(working_copy, |file| packer.append(file));
        let original = match &picture.original {
            Original::IsWorkingCopy => Some(working_copy),
            Original::Packed(file) => Some(packer.append(file.clone())),
            Original::Apart(file) => {
                rows.push((Key::Original(picture.record.id), Some(NewRow::file(file.clone()))));
                None
            }
            Original::NotKept => None,
        };
        packer.note(picture.record.id, Parts { working_copy, thumbnail, original });
        records.push(Record { has_original: !matches!(picture.original, Original::NotKept), ..picture.record.clone() });
    }
    rows.push((Key::Pack(segment), packer.finish()?));
    Ok((records, rows))
}

impl<H: Host> Library<H> {
    /// Asks a worker for `source`, and for its bytes if they will be stored from memory.
    pub(super) fn arrival(&self, source: Source<H::Data>, known_hashes: Vec<String>, keep: bool) -> Arrival<H::Data> {
        let is_stored_from_memory = match self.home().protection {
            Protection::Open => source.size() <= PACKED_ORIGINAL_BYTES,
            Protection::Sealed(_) => true,
            // It points to the user's own file, which takes no memory.
            Protection::Temporary => false,
        };
        Arrival { wants_bytes: keep && (is_stored_from_memory || source.is_deflated()), source, known_hashes }
    }
}

//! The pictures' bytes. A segment's working copies, thumbnails and small originals share one file, its *pack*.

use super::{Data, Host, Key, Library, LibraryError, NewRow, Result, Segment};
use crate::collection::{CollectionError, Id};
use lru::LruCache;
use serde::{Deserialize, Serialize};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::rc::Rc;

const PACKS_KEPT_OPEN: NonZeroUsize = NonZeroUsize::new(2048).unwrap();

/// A start and an end in a pack.
pub(super) type Span = (u64, u64);

/// Where a picture's files lie in its pack. Several may be the same bytes.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Parts {
    pub working_copy: Span,
    pub thumbnail: Span,
    /// Absent if the original has a row of its own, or was not kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<Span>,
}

pub(super) struct Pack<D> {
    pub file: D,
    /// In the order in which they lie in the file.
    pub layout: Vec<(Id, Parts)>,
}

impl<D: Data> Pack<D> {
    pub fn parts(&self, id: Id) -> Result<Parts> {
        self.layout.iter().find(|(other, _)| *other == id).map(|(_, parts)| *parts).ok_or(LibraryError::Unreadable)
    }

    pub fn slice(&self, (start, end): Span) -> D {
        self.file.slice(start..end)
    }
}

/// Lays pictures end to end.
pub(super) struct Packer<D> {
    pieces: Vec<D>,
    length: u64,
    layout: Vec<(Id, Parts)>,
}

impl<D: Data> Packer<D> {
    pub fn new() -> Self {
        Self { pieces: Vec::new(), length: 0, layout: Vec::new() }
    }

    pub fn append(&mut self, piece: D) -> Span {
        let start = self.length;
        self.length += piece.size();
        self.pieces.push(piece);
        (start, self.length)
    }

    pub fn note(&mut self, id: Id, parts: Parts) {
        self.layout.push((id, parts));
    }

    /// Takes a picture over from another pack.
    pub fn copy(&mut self, id: Id, parts: Parts, from: &Pack<D>) {
        let Range { start, end } = parts.extent();
        let (to, _) = self.append(from.slice((start, end)));
        let moved = |span: Span| (span.0 - start + to, span.1 - start + to);
        let Parts { working_copy, thumbnail, original } = parts;
        self.note(
            id,
            Parts { working_copy: moved(working_copy), thumbnail: moved(thumbnail), original: original.map(moved) },
        );
    }

    /// The pack's row, unless it holds no picture.
    pub fn finish(self) -> Result<Option<NewRow<D>>> {
        let row = NewRow { pieces: self.pieces, ..NewRow::json(&self.layout)? };
        Ok((!self.layout.is_empty()).then_some(row))
    }
}

impl Parts {
    /// A picture's files lie side by side, from the working copy on.
    fn extent(&self) -> Range<u64> {
        let ends = [self.working_copy.1, self.thumbnail.1, self.original.map_or(0, |span| span.1)];
        self.working_copy.0..ends.into_iter().fold(0, u64::max)
    }

    pub fn original_is_working_copy(&self) -> bool {
        self.original == Some(self.working_copy)
    }
}

/// The packs that were used last.
pub(super) struct OpenPacks<D> {
    packs: LruCache<Segment, Rc<Pack<D>>>,
}

impl<D> Default for OpenPacks<D> {
    fn default() -> Self {
        Self { packs: LruCache::new(PACKS_KEPT_OPEN) }
    }
}

impl<D> OpenPacks<D> {
    pub fn forget(&mut self, segment: Segment) {
        self.packs.pop(&segment);
    }
}

impl<H: Host> Library<H> {
    pub(super) async fn pack(&self, segment: Segment) -> Result<Rc<Pack<H::Data>>> {
        if let Some(pack) = self.open_packs.borrow_mut().packs.get(&segment) {
            return Ok(pack.clone());
        }
        let revision = self.head.borrow().revision;
        let row = self.read_one(Key::Pack(segment)).await?.ok_or(LibraryError::Unreadable)?;
        let layout = serde_json::from_slice(&row.value.bytes().await?)?;
        let pack = Rc::new(Pack { file: row.file.ok_or(LibraryError::Unreadable)?, layout });
        // A purge may have replaced the pack while it was being read.
        if self.head.borrow().stamps.get(segment as usize).is_some_and(|stamp| *stamp <= revision) {
            self.open_packs.borrow_mut().packs.put(segment, pack.clone());
        }
        Ok(pack)
    }

    pub(super) async fn locate(&self, id: Id) -> Result<(Rc<Pack<H::Data>>, Parts)> {
        let segment = self.collection().records.segment_of(id).ok_or(CollectionError::NoSuchPicture(id))?;
        let pack = self.pack(segment).await?;
        pack.parts(id).map(|parts| (pack, parts))
    }

    /// A small JPEG of a picture.
    pub async fn thumbnail(&self, id: Id) -> Result<H::Data> {
        self.locate(id).await.map(|(pack, parts)| pack.slice(parts.thumbnail))
    }

    /// The file that a picture's descriptors come from.
    pub async fn working_copy(&self, id: Id) -> Result<H::Data> {
        self.locate(id).await.map(|(pack, parts)| pack.slice(parts.working_copy))
    }

    /// A picture's file, as it was imported.
    pub async fn original(&self, id: Id) -> Result<H::Data> {
        let (pack, parts) = self.locate(id).await?;
        if let Some(span) = parts.original {
            return Ok(pack.slice(span));
        }
        if self.collection().records.stored(id).is_some_and(|record| !record.has_original) {
            return Err(LibraryError::refused("Only the working copy of this picture was kept"));
        }
        self.file(Key::Original(id)).await
    }

    /// The working copy of the base image, if the user chose one.
    pub async fn base_image(&self) -> Result<Option<H::Data>> {
        let Some(base) = self.collection().settings().base.clone() else { return Ok(None) };
        let row = self.read_one(Key::Base { hash: base.hash }).await?;
        row.and_then(|row| row.file).map(Some).ok_or(LibraryError::Changed)
    }

    async fn file(&self, key: Key) -> Result<H::Data> {
        self.read_one(key).await?.and_then(|row| row.file).ok_or(LibraryError::Unreadable)
    }
}

//! The files of many pictures at once, for a backup or an export.
//!
//! A browser takes as long to cut one file out of a pack as to copy some hundred kilobytes. So the packs of small
//! pictures are read whole, and cut in memory. All others stay on the disk, which leaves an archive any size.

use super::packs::{Pack, Parts};
use super::{Data, Host, Job, Library, Result, Segment, in_lanes};
use crate::collection::Id;
use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// A pack is read whole if it has no more than this for each picture that is wanted of it.
const BYTES_FOR_A_PICTURE: u64 = 64 << 10;
const MOST_BYTES_IN_MEMORY: u64 = 384 << 20;
const PACKS_AT_ONCE: usize = 4;

pub(super) struct PackedFiles<'a, H: Host> {
    library: &'a Library<H>,
    in_memory: HashMap<Segment, Rc<Pack<H::Data>>>,
}

impl<'a, H: Host> PackedFiles<'a, H> {
    /// Makes ready to give the files of `ids`, which must be readable.
    pub async fn of(library: &'a Library<H>, job: &impl Job<H::Data>, ids: &[Id]) -> Result<Self> {
        let mut wanted: BTreeMap<Segment, u64> = BTreeMap::new();
        for segment in ids.iter().filter_map(|id| library.collection().records.segment_of(*id)) {
            *wanted.entry(segment).or_default() += 1;
        }
        let room = Cell::new(MOST_BYTES_IN_MEMORY);
        let read = async |(segment, count): (Segment, u64)| {
            job.check()?;
            let pack = library.pack(segment).await?;
            if pack.file.size() > room.get().min(count * BYTES_FOR_A_PICTURE) {
                return Ok(None);
            }
            room.update(|room| room - pack.file.size());
            let file = H::Data::of(&pack.file.bytes().await?);
            Ok(Some((segment, Rc::new(Pack { file, layout: pack.layout.clone() }))))
        };
        Ok(Self { library, in_memory: in_lanes(wanted, PACKS_AT_ONCE, read).await?.into_iter().flatten().collect() })
    }

    async fn locate(&self, id: Id) -> Result<(Rc<Pack<H::Data>>, Parts)> {
        let segment = self.library.collection().records.segment_of(id);
        match segment.and_then(|segment| self.in_memory.get(&segment)) {
            Some(pack) => Ok((pack.clone(), pack.parts(id)?)),
            None => self.library.locate(id).await,
        }
    }

    pub async fn working_copy(&self, id: Id) -> Result<H::Data> {
        self.locate(id).await.map(|(pack, parts)| pack.slice(parts.working_copy))
    }

    pub async fn original(&self, id: Id) -> Result<H::Data> {
        let (pack, parts) = self.locate(id).await?;
        match parts.original {
            Some(span) => Ok(pack.slice(span)),
            None => self.library.original(id).await,
        }
    }
}

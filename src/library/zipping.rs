//! Making an uncompressed ZIP that is composed of its files as they are given, so stored ones need no memory.

use super::{Counter, Data, Host, Job, LibraryError, Result};
use crate::exchange::framing::Framer;
use futures::{StreamExt, stream};

pub(super) const READS_AT_ONCE: usize = 16;
/// Files are read for their checksums in batches of about this size: a part of a large one, or many small ones.
const PART_BYTES: u64 = 2 << 20;
const BATCHES_AT_ONCE: usize = 4;

/// A file of an archive.
pub(super) struct ZipFile<D> {
    pub path: String,
    /// Its content, which is not empty.
    pub pieces: Vec<D>,
    /// In milliseconds since 1970, or 0 for none.
    pub modified: f64,
}

impl<D> ZipFile<D> {
    pub fn undated(path: String, pieces: Vec<D>) -> Self {
        Self { path, pieces, modified: 0.0 }
    }
}

fn in_parts<D: Data>(piece: &D) -> impl Iterator<Item = D> {
    let size = piece.size();
    // Slicing a Blob is a call to another process.
    let part =
        move |start| if size <= PART_BYTES { piece.clone() } else { piece.slice(start..size.min(start + PART_BYTES)) };
    (0..size).step_by(PART_BYTES as usize).map(part)
}

/// The pieces of an archive of `files`, to be joined.
pub(super) async fn zip<H: Host>(job: &impl Job<H::Data>, files: &[ZipFile<H::Data>]) -> Result<Vec<H::Data>> {
    let counter = Counter::new("Packing", files.len());
    let mut parts = files.iter().flat_map(|file| {
        let parts = file.pieces.iter().flat_map(in_parts);
        parts.enumerate().map(move |(place, part)| ((place == 0).then_some(file), part))
    });
    let batches = std::iter::from_fn(|| {
        let (mut batch, mut size) = ((Vec::new(), Vec::new()), 0);
        while let Some((begun, part)) = (size < PART_BYTES).then(|| parts.next()).flatten() {
            size += part.size();
            batch.extend([(begun, part)]);
        }
        (size > 0).then_some(batch)
    });
    let read =
        async |(begun, parts): (Vec<_>, Vec<H::Data>)| (Data::joined(&parts).await, begun.into_iter().zip(parts));
    let mut batches = stream::iter(batches).map(read).buffered(BATCHES_AT_ONCE);
    let mut framer = Framer::default();
    let failed =
        |error: &dyn std::error::Error| LibraryError::Failed(format!("The ZIP file cannot be packed ({error})"));
    while let Some((bytes, parts)) = batches.next().await {
        job.check()?;
        let mut rest = &bytes?[..];
        for (begun, part) in parts {
            if let Some(file) = begun {
                framer.start_dated_file(&file.path, file.modified, H::zone_offset).map_err(|error| failed(&error))?;
                counter.advance(job, 1);
            }
            let own = rest.split_off(..part.size() as usize).ok_or(LibraryError::Unreadable)?;
            framer.pass(own).map_err(|error| failed(&error))?;
        }
    }
    let frames = framer.finish().map_err(|error| failed(&error))?;
    let contents = files.iter().map(|file| file.pieces.clone()).chain([Vec::new()]);
    Ok(frames.iter().zip(contents).flat_map(|(frame, file)| [H::Data::of(frame)].into_iter().chain(file)).collect())
}

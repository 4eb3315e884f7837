//! Making an uncompressed ZIP that is composed of stored files, and so is never held in memory.

use super::{Counter, Data, Host, Job, LibraryError, Result};
use crate::exchange::framing::Framer;
use futures::{StreamExt, stream};

pub(super) const READS_AT_ONCE: usize = 16;
/// A larger file is read in parts of this size for its checksum.
const PART_BYTES: u64 = 2 << 20;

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

/// The pieces of an archive of `files`, to be joined.
pub(super) async fn zip<H: Host>(job: &impl Job<H::Data>, files: &[ZipFile<H::Data>]) -> Result<Vec<H::Data>> {
    let counter = Counter::new("Packing", files.len());
    let parts = files.iter().flat_map(|file| {
        let parts = file.pieces.iter().flat_map(|piece| {
            let starts = (0..piece.size()).step_by(PART_BYTES as usize);
            starts.map(|start| piece.slice(start..piece.size().min(start + PART_BYTES)))
        });
        parts.enumerate().map(move |(place, part)| ((place == 0).then_some(file), part))
    });
    let mut parts = stream::iter(parts).map(async |(file, part)| (file, part.bytes().await)).buffered(READS_AT_ONCE);
    let mut framer = Framer::default();
    let failed =
        |error: &dyn std::error::Error| LibraryError::Failed(format!("The ZIP file cannot be packed ({error})"));
    while let Some((begun, bytes)) = parts.next().await {
        job.check()?;
        if let Some(file) = begun {
            framer.start_dated_file(&file.path, file.modified, H::zone_offset).map_err(|error| failed(&error))?;
            counter.advance(job, 1);
        }
        framer.pass(&bytes?).map_err(|error| failed(&error))?;
    }
    let frames = framer.finish().map_err(|error| failed(&error))?;
    let contents = files.iter().map(|file| file.pieces.clone()).chain([Vec::new()]);
    Ok(frames.iter().zip(contents).flat_map(|(frame, file)| [H::Data::of(frame)].into_iter().chain(file)).collect())
}

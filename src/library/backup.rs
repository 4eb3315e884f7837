//! Making a backup: an uncompressed ZIP that is composed of the stored files, and so is never held in memory.

use super::restore::{BASE_IMAGE, MANIFEST};
use super::{Counter, Data, Host, Job, Library, LibraryError, Result, in_lanes};
use crate::collection::Id;
use crate::exchange::backup::{BackupPicture, Manifest};
use crate::exchange::framing::Framer;
use futures::{StreamExt, stream};
use std::collections::HashSet;

const READS_AT_ONCE: usize = 16;
/// A larger file is read in parts of this size for its checksum.
const PART_BYTES: u64 = 2 << 20;

impl<H: Host> Library<H> {
    /// The pieces of a backup, to be joined. What [`Self::unreadable`] then lists is not in it.
    pub async fn backup(&self, job: &impl Job<H::Data>) -> Result<Vec<H::Data>> {
        self.refresh().await?;
        let ids = self.collection().records.order().ids.clone();
        self.check_readable(job, &ids).await?;
        let mut files = Vec::new();
        // Inside a commit that changes nothing, so that the manifest matches the files.
        self.commit(async |_| self.backup_files().await.map(|found| files = found).map(|()| None)).await?;

        let counter = Counter::new("Packing", files.len());
        let parts = files.iter().flat_map(|(name, file)| {
            let starts = (0..file.size()).step_by(PART_BYTES as usize);
            starts.map(move |start| {
                ((start == 0).then_some(name), file.slice(start..file.size().min(start + PART_BYTES)))
            })
        });
        let mut parts =
            stream::iter(parts).map(async |(name, part)| (name, part.bytes().await)).buffered(READS_AT_ONCE);
        let mut framer = Framer::default();
        let failed =
            |error: &dyn std::error::Error| LibraryError::Failed(format!("The backup cannot be packed ({error})"));
        while let Some((name, bytes)) = parts.next().await {
            job.check()?;
            if let Some(name) = name {
                framer.start_file(name).map_err(|error| failed(&error))?;
                counter.advance(job, 1);
            }
            framer.pass(&bytes?).map_err(|error| failed(&error))?;
        }
        let frames = framer.finish().map_err(|error| failed(&error))?;
        let contents = files.iter().map(|(_, file)| Some(file.clone())).chain([None]);
        Ok(frames.iter().zip(contents).flat_map(|(frame, file)| [H::Data::of(frame)].into_iter().chain(file)).collect())
    }

    /// Each file of a backup, with its name.
    async fn backup_files(&self) -> Result<Vec<(String, H::Data)>> {
        let ids = self.collection().records.order().ids.clone();
        let is_reduced = async |id: Id| Ok((!self.locate(id).await?.1.original_is_working_copy()).then_some(id));
        let reduced: HashSet<Id> = in_lanes(ids, READS_AT_ONCE, is_reduced).await?.into_iter().flatten().collect();
        let manifest = Manifest::new(&self.name(), &self.collection(), |record| reduced.contains(&record.id));
        let mut files = vec![(MANIFEST.to_owned(), H::Data::of(&serde_json::to_vec_pretty(&manifest)?))];
        files.extend(self.base_image().await?.map(|file| (BASE_IMAGE.to_owned(), file)));
        let files_of = async |BackupPicture { record, original, working_copy }| {
            let mut own = Vec::new();
            if let Some(name) = original {
                own.push((name, self.original(record.id).await?));
            }
            if let Some(name) = working_copy {
                own.push((name, self.working_copy(record.id).await?));
            }
            Ok(own)
        };
        files.extend(in_lanes(manifest.pictures, READS_AT_ONCE, files_of).await?.into_iter().flatten());
        Ok(files)
    }
}

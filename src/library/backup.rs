//! Making a backup.

use super::packed_files::PackedFiles;
use super::restore::{BASE_IMAGE, MANIFEST, method_file, note_file};
use super::zipping::{READS_AT_ONCE, ZipFile, zip};
use super::{Data, Host, Job, Library, Result, in_lanes};
use crate::collection::Id;
use crate::exchange::backup::{BackupPicture, Manifest};
use std::collections::HashSet;

impl<H: Host> Library<H> {
    /// The pieces of a backup, to be joined. What [`Self::unreadable`] then lists is not in it.
    pub async fn backup(&self, job: &impl Job<H::Data>) -> Result<Vec<H::Data>> {
        self.refresh().await?;
        let ids = self.collection().records.order().ids.clone();
        self.check_readable(job, &ids).await?;
        let mut files = Vec::new();
        // Inside a commit that changes nothing, so that the manifest matches the files.
        self.commit(async |_| self.backup_files(job).await.map(|found| files = found).map(|()| None)).await?;
        let files: Vec<_> = files.into_iter().map(|(path, content)| ZipFile::undated(path, vec![content])).collect();
        zip::<H>(job, &files).await
    }

    /// Each file of a backup, with its name.
    async fn backup_files(&self, job: &impl Job<H::Data>) -> Result<Vec<(String, H::Data)>> {
        let ids = self.collection().records.order().ids.clone();
        let packed = PackedFiles::of(self, job, &ids).await?;
        let is_reduced = async |id: Id| Ok((!self.locate(id).await?.1.original_is_working_copy()).then_some(id));
        let reduced: HashSet<Id> = in_lanes(ids, READS_AT_ONCE, is_reduced).await?.into_iter().flatten().collect();
        let notes = self.stored_notes("").await?;
        let mut manifest = Manifest::new(&self.name(), &self.collection(), |record| reduced.contains(&record.id));
        (manifest.methods, manifest.notes) = (self.head.borrow().methods.clone(), notes.keys().cloned().collect());
        let mut files = vec![(MANIFEST.to_owned(), H::Data::of(&serde_json::to_vec_pretty(&manifest)?))];
        files.extend(self.base_image().await?.map(|file| (BASE_IMAGE.to_owned(), file)));
        for (place, method) in manifest.methods.iter().enumerate() {
            files.push((method_file(place), self.stored_method(method).await?));
        }
        files.extend((0..).map(note_file).zip(notes.into_values()));
        let files_of = async |BackupPicture { record, original, working_copy }| {
            let mut own = Vec::new();
            if let Some(name) = original {
                own.push((name, packed.original(record.id).await?));
            }
            if let Some(name) = working_copy {
                own.push((name, packed.working_copy(record.id).await?));
            }
            Ok(own)
        };
        files.extend(in_lanes(manifest.pictures, READS_AT_ONCE, files_of).await?.into_iter().flatten());
        Ok(files)
    }
}

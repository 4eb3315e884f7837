//! Getting the user's files out again, with their names, bytes and dates.

use super::packed_files::PackedFiles;
use super::zipping::{READS_AT_ONCE, ZipFile, zip};
use super::{Data, Host, Job, Library, LibraryError, Result, in_lanes};
use crate::collection::path::file_name;
use crate::collection::{CollectionError, Id, Record};
use crate::exchange::naming::{Folders, distinct_paths, split_extension};
use crate::picture;
use serde::Serialize;
use std::collections::HashSet;
use tsify::Tsify;

const NOTE: &str = "Not the originals.txt";
const NOTE_HEADING: &str = "Lookalike does not have the original files of these pictures.";

/// An export.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Export<D> {
    /// The pieces of its ZIP, to be joined.
    pub pieces: Vec<D>,
    /// The paths of the pictures that are in it as working copies.
    pub working_copies: Vec<String>,
    /// The paths of the pictures that are not in it, as nothing of them can be read.
    pub unreadable: Vec<String>,
}

impl<H: Host> Library<H> {
    /// A ZIP of the originals of `ids`. A text file in it names those that are lacking, if any are.
    pub async fn export(&self, job: &impl Job<H::Data>, ids: &[Id], folders: Folders) -> Result<Export<H::Data>> {
        self.refresh().await?;
        if ids.is_empty() {
            return Err(LibraryError::refused("There are no pictures to export"));
        }
        self.check_readable(job, ids).await?;
        let mut seen = HashSet::new();
        let record = |id: &Id| {
            let record = self.collection().records.stored(*id).filter(|record| record.removed.is_none()).cloned();
            record.ok_or(CollectionError::NoSuchPicture(*id))
        };
        let mut records =
            ids.iter().filter(|id| seen.insert(**id)).map(record).collect::<std::result::Result<Vec<_>, _>>()?;
        // Of two versions of one file, the present one keeps the name.
        records.sort_by_key(|record| (record.is_gone(), self.collection().records.order().position(record.id)));
        let (readable, lost): (Vec<Record>, Vec<Record>) = records.into_iter().partition(Record::has_pixels);

        let packed = PackedFiles::of(self, job, &readable.iter().map(|record| record.id).collect::<Vec<_>>()).await?;
        let file_of = async |record: &Record| job.check().and(self.exported_file(&packed, record, folders).await);
        let (mut places, mut contents): (Vec<_>, Vec<_>) =
            in_lanes(&readable, READS_AT_ONCE, file_of).await?.into_iter().unzip();
        let working_copies: Vec<String> =
            readable.iter().filter(|record| !record.has_readable_original()).map(|r| r.path.clone()).collect();
        let unreadable: Vec<String> = lost.into_iter().map(|record| record.path).collect();
        if !working_copies.is_empty() || !unreadable.is_empty() {
            let reduced = working_copies.iter().map(|path| format!("{path}: only a small working copy\r\n"));
            let lines: String = reduced.chain(unreadable.iter().map(|path| format!("{path}: left out\r\n"))).collect();
            places.push(vec![NOTE.into()]);
            contents.push(H::Data::of(format!("{NOTE_HEADING}\r\n\r\n{lines}").as_bytes()));
        }
        let dates = readable.iter().map(|record| record.modified).chain([self.host.now()]);
        let files = distinct_paths(&places).into_iter().zip(contents).zip(dates);
        let files: Vec<_> =
            files.map(|((path, content), modified)| ZipFile { path, pieces: vec![content], modified }).collect();
        Ok(Export { pieces: zip::<H>(job, &files).await?, working_copies, unreadable })
    }

    /// Where a picture goes, and its bytes. A working copy is named so that it cannot be taken for the original.
    async fn exported_file(
        &self,
        packed: &PackedFiles<'_, H>,
        record: &Record,
        folders: Folders,
    ) -> Result<(Vec<String>, H::Data)> {
        let category = self.collection().records.label(record);
        if record.has_readable_original() {
            return Ok((folders.place(&record.path, category), packed.original(record.id).await?));
        }
        let copy = packed.working_copy(record.id).await?;
        let is_png = picture::inspect(&copy.bytes().await?)?.format == picture::Format::Png;
        let (_, extension) = split_extension(file_name(&record.path));
        let stem = &record.path[..record.path.len() - extension.len()];
        Ok((folders.place(&format!("{stem} (working copy).{}", if is_png { "png" } else { "jpg" }), category), copy))
    }
}

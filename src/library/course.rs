//! What a course file carries: a ZIP of a collection's rows, the computed ones included, so that nothing is indexed.
//!
//! The page that holds it is the very version that wrote it, so this is no format that must stay readable.

use super::commit::Writes;
use super::packs::{Packer, Parts};
use super::restore::checked;
use super::visits::VISITS;
use super::zipping::{ZipFile, zip};
use super::{Counter, Data, Host, Job, Key, Library, LibraryError, NewRow, Result, Segment, Store, Task};
use crate::collection::{Id, Record};
use serde::Deserialize;
use std::collections::{BTreeMap, HashSet};
use tsify::Tsify;

/// The folders of the rows' values, and of their files.
const VALUES: &str = "values/";
const FILES: &str = "files/";
/// What a file's two headers in a ZIP take, besides its name in each.
const HEADER_BYTES: u64 = 76;
const BYTES_PER_WRITE: u64 = 16 << 20;

/// What goes into a course file, besides the pictures' working copies, labels, settings and indexes.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[tsify(rename = "CourseContents")]
pub struct CourseOptions {
    /// The pictures at full size.
    pub originals: bool,
    /// The user's own methods, with their code.
    pub methods: bool,
    /// Its only notes, by name.
    #[tsify(type = "Record<string, string>")]
    pub notes: BTreeMap<String, String>,
}

impl<H: Host> Library<H> {
    /// The length of [`Self::course`].
    pub async fn course_size(&self, job: &impl Job<H::Data>, options: &CourseOptions) -> Result<u64> {
        let size = |(name, pieces): &(String, Vec<H::Data>)| {
            HEADER_BYTES + 2 * name.len() as u64 + pieces.iter().map(Data::size).sum::<u64>()
        };
        Ok(self.course_files(job, options).await?.iter().map(size).sum())
    }

    /// The pieces of the ZIP, to be joined. It has the indexes that the background work has made so far.
    pub async fn course(&self, job: &impl Job<H::Data>, options: &CourseOptions) -> Result<Vec<H::Data>> {
        self.refresh().await?;
        let ids = self.collection().records.order().ids.clone();
        self.check_readable(job, &ids).await?;
        let files = self.course_files(job, options).await?.into_iter();
        zip::<H>(job, &files.map(|(path, pieces)| ZipFile::undated(path, pieces)).collect::<Vec<_>>()).await
    }

    async fn course_files(
        &self,
        job: &impl Job<H::Data>,
        options: &CourseOptions,
    ) -> Result<Vec<(String, Vec<H::Data>)>> {
        let mut rows = Vec::new();
        // Inside a commit that changes nothing, so that all rows are of one moment.
        self.commit(async |_| self.course_rows(job, options).await.map(|found| rows = found).map(|()| None)).await?;
        let rows = rows.into_iter().filter_map(|(key, row)| Some((key, row?)));
        let files = rows.flat_map(|(key, row)| {
            [(format!("{VALUES}{key}"), vec![row.value]), (format!("{FILES}{key}"), row.pieces)]
        });
        Ok(files.filter(|(_, pieces)| pieces.iter().any(|piece| piece.size() > 0)).collect())
    }

    async fn course_rows(&self, job: &impl Job<H::Data>, options: &CourseOptions) -> Result<Writes<H::Data>> {
        if self.collection().records.count() == 0 {
            return Err(LibraryError::refused("A course file needs some pictures."));
        }
        let mut head = self.head.borrow().clone();
        head.staged.clear();
        head.methods.retain(|_| options.methods);
        let mut rows = vec![(Key::Head, Some(NewRow::json(&head)?))];
        for segment in self.live_segments() {
            job.check()?;
            rows.extend(self.live_rows(segment, options.originals).await?);
        }
        if let Some(base) = &head.settings.base {
            rows.push((Key::Base { hash: base.hash.clone() }, self.base_image().await?.map(NewRow::file)));
        }
        for method in BTreeMap::from_iter(head.methods.iter().map(|method| (&method.hash, method))).into_values() {
            rows.push((Key::Own { hash: method.hash.clone() }, Some(NewRow::file(self.stored_method(method).await?))));
        }
        // Where the lecturer has been, and what they typed there, is not the class's business.
        let is_index = |key: &&Key| matches!(key, Key::Derived { name, .. } if name != VISITS);
        let derived: Vec<Key> = self.coverage.borrow().keys().filter(is_index).cloned().collect();
        let values = self.read(&derived).await?.into_iter().map(|row| Some(NewRow::value(row?.value)));
        rows.extend(derived.into_iter().zip(values));
        let note = |(name, text): (&String, &String)| {
            (Key::Note(name.clone()), Some(NewRow::value(H::Data::of(text.as_bytes()))))
        };
        rows.extend(options.notes.iter().map(note));
        Ok(rows)
    }

    /// A segment's rows without its removed pictures, which lie in them until they are purged.
    async fn live_rows(&self, segment: Segment, with_originals: bool) -> Result<Writes<H::Data>> {
        let mut records: Vec<Record> =
            self.collection().records.in_segment(segment).filter(|r| r.is_live()).cloned().collect();
        let mut rows =
            self.descriptors_of_only(segment, &records.iter().map(|r| r.id).collect::<HashSet<Id>>()).await?;
        let (pack, mut packer) = (self.pack(segment).await?, Packer::new());
        for &(id, parts) in &pack.layout {
            let Some(record) = records.iter_mut().find(|record| record.id == id) else { continue };
            record.has_original = parts.original_is_working_copy() || with_originals && record.has_readable_original();
            record.unreadable = None;
            if record.has_original && parts.original.is_none() {
                rows.push((Key::Original(id), Some(NewRow::file(self.original(id).await?))));
            }
            packer.copy(id, Parts { original: parts.original.filter(|_| record.has_original), ..parts }, &pack);
        }
        rows.extend([(Key::Pack(segment), packer.finish()?), (Key::Records(segment), Some(NewRow::json(&records)?))]);
        Ok(rows)
    }

    /// Fills this new library, which no other tab knows yet, from the ZIP of a course file.
    pub(super) async fn take_course(&self, job: &impl Job<H::Data>, archive: &H::Data) -> Result<()> {
        let damaged = |error: LibraryError| match error {
            error if error.ends_job() => error,
            _ => LibraryError::refused("This course file is incomplete or damaged. Download or copy it again."),
        };
        let entries = job.list(archive).await.map_err(damaged)?;
        let key_of = |path: &str| path.split_once('/').map(|(_, key)| key.to_owned()).unwrap_or_default();
        let counter = Counter::new("Opening the course", entries.len());
        let (home, mut rows, mut bytes) = (self.home(), Vec::new(), 0);
        // A row's value and its file lie side by side.
        for parts in entries.chunk_by(|a, b| key_of(&a.path) == key_of(&b.path)) {
            let mut row = NewRow::value(H::Data::of(&[]));
            for entry in parts {
                let data = checked(job, Task::Unpack, archive, entry.clone()).await.map_err(damaged)?;
                if entry.path.starts_with(VALUES) {
                    row.value = data
                } else {
                    row.pieces.push(data)
                }
                bytes += entry.size;
            }
            rows.push((key_of(&parts[0].path), Some(row)));
            if bytes >= BYTES_PER_WRITE {
                home.store.write(std::mem::take(&mut rows)).await?;
                bytes = 0;
            }
            counter.advance(job, parts.len());
        }
        home.store.write(rows).await?;
        self.refresh().await
    }
}

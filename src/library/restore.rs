//! Turning a backup into a collection, whole or not at all.
//!
//! A restore *stages* its segments: it writes their rows, but the head does not show them. One last commit shows them
//! all. If that commit never comes, the staged rows are deleted, and whatever other tabs stored meanwhile is untouched.

use super::commit::{Change, Writes};
use super::editing::base_rows;
use super::job::batches;
use super::own_methods::replace_methods;
use super::segment::{Incoming, Pending, segment_rows};
use super::{Counter, Data, Describing, Host, Job, Key, Library, LibraryError, NewRow, Preparation, Result, Source};
use super::{Task, Turn, in_lanes};
use crate::collection::Record;
use crate::exchange::archive::ArchiveEntry;
use crate::exchange::backup::{BackupPicture, Manifest};
use crate::own::{self, OwnMethod};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

pub(super) const MANIFEST: &str = "lookalike-backup.json";
pub(super) const BASE_IMAGE: &str = "base-image";
/// Enough for about 250,000 pictures.
const LARGEST_MANIFEST_BYTES: u64 = 250_000_000;
const LARGEST_READ_BYTES: u64 = 1 << 20;

pub(super) fn method_file(place: usize) -> String {
    format!("own-methods/{place}")
}

pub(super) fn note_file(place: usize) -> String {
    format!("notes/{place}")
}

/// A backup that was unpacked and zipped again has gained a folder.
pub(super) fn is_manifest(entry: &ArchiveEntry) -> bool {
    entry.path.split_once('/').map_or(entry.path.as_str(), |(_, rest)| rest) == MANIFEST
}

/// Whether an archive with these entries is a backup.
pub fn is_backup(entries: &[ArchiveEntry]) -> bool {
    entries.iter().any(is_manifest)
}

/// Tells which of `paths` are the inner files of an unpacked backup, as opposed to the originals in it.
pub(super) fn unpacked_backups<'a>(paths: impl Iterator<Item = &'a str>) -> impl Fn(&str) -> bool + 'static {
    let is_folder = |folder: &&str| folder.is_empty() || folder.ends_with('/');
    let folders: HashSet<String> =
        paths.filter_map(|path| path.strip_suffix(MANIFEST)).filter(is_folder).map(String::from).collect();
    move |path| {
        let numbered = ["working-copies/", "own-methods/", "notes/"].iter().filter_map(|inner| path.rsplit_once(inner));
        let numbered = numbered.filter(|(_, name)| name.parse::<u32>().is_ok()).map(|(folder, _)| folder).next();
        let folder = numbered.or_else(|| path.strip_suffix(MANIFEST)).or_else(|| path.strip_suffix(BASE_IMAGE));
        folder.is_some_and(|folder| folders.contains(folder))
    }
}

fn damaged(cause: impl std::fmt::Display) -> LibraryError {
    LibraryError::Refused(format!("The backup is damaged: {cause}"))
}

/// A backup whose manifest has been read, and whose files are all there.
pub(super) struct Backup<D> {
    pub manifest: Manifest,
    archive: D,
    entries: HashMap<String, ArchiveEntry>,
}

impl<D: Data> Backup<D> {
    pub async fn open(job: &impl Job<D>, archive: D) -> Result<Self> {
        let entries = job.list(&archive).await.map_err(|error| match error {
            error if error.ends_job() => error,
            error => LibraryError::Refused(format!("This is not a backup, or it is damaged. {error}")),
        })?;
        let Some(entry) = entries.iter().find(|entry| is_manifest(entry)).cloned() else {
            return Err(LibraryError::Refused(format!("This is not a Lookalike backup: it has no {MANIFEST}")));
        };
        if entry.size > LARGEST_MANIFEST_BYTES {
            let limit = LARGEST_MANIFEST_BYTES / 1_000_000;
            return Err(LibraryError::Refused(format!("The backup's manifest is too large: the limit is {limit} MB.")));
        }
        let folder = entry.path[..entry.path.len() - MANIFEST.len()].to_owned();
        let json = checked(job, Task::Unpack, &archive, entry).await?.bytes().await?;
        let named = |entry: ArchiveEntry| Some((entry.path.strip_prefix(&folder)?.nfc().collect(), entry));
        let backup = Self {
            manifest: Manifest::read(&json)?,
            archive,
            entries: entries.into_iter().filter_map(named).collect(),
        };
        for picture in &backup.manifest.pictures {
            backup.working_copy(picture)?;
            picture.original.as_deref().map(|name| backup.entry(name)).transpose()?;
        }
        Ok(backup)
    }

    fn entry(&self, name: &str) -> Result<ArchiveEntry> {
        self.entries.get(&name.nfc().collect::<String>()).cloned().ok_or_else(|| damaged(format!("{name} is missing")))
    }

    /// The file that a picture's descriptors come from, so that no large photo is decoded.
    fn working_copy(&self, picture: &BackupPicture) -> Result<ArchiveEntry> {
        let name = picture.working_copy.as_ref().or(picture.original.as_ref());
        self.entry(name.ok_or_else(|| damaged(format!("{} is missing", picture.record.path)))?)
    }

    /// The files of `pictures` that descriptors come from. Where they lie side by side, they are read in one go.
    async fn working_copies(&self, pictures: &[BackupPicture]) -> Result<Vec<Source<D>>> {
        let entries = pictures.iter().map(|picture| self.working_copy(picture)).collect::<Result<Vec<_>>>()?;
        let start = entries.iter().map(|entry| entry.start).min().unwrap_or(0);
        let end = entries.iter().map(|entry| entry.end).fold(start, u64::max);
        if end - start > LARGEST_READ_BYTES {
            return Ok(entries.into_iter().map(|entry| Source::inside(&self.archive, entry)).collect());
        }
        let run = self.archive.slice(start..end).bytes().await?;
        let source = |entry: ArchiveEntry| {
            let bytes = run.get((entry.start - start) as usize..(entry.end - start) as usize);
            Ok(Source { data: D::of(bytes.ok_or_else(|| damaged("it is cut short"))?), entry: Some(entry) })
        };
        entries.into_iter().map(source).collect()
    }

    /// The rows of its own methods and of its notes.
    async fn methods_and_notes(&self, job: &impl Job<D>) -> Result<Writes<D>> {
        let mut rows = Vec::new();
        for (place, OwnMethod { name, source, hash, .. }) in self.manifest.methods.iter().enumerate() {
            own::check(name, source.as_deref()).map_err(damaged)?;
            let numbers = self.verified(job, &method_file(place), hash).await?;
            rows.push((Key::Own { hash: hash.clone() }, Some(NewRow::file(numbers))));
        }
        for (place, name) in self.manifest.notes.iter().enumerate() {
            let text = checked(job, Task::Unpack, &self.archive, self.entry(&note_file(place))?).await?;
            rows.push((Key::Note(name.clone()), Some(NewRow::value(text))));
        }
        Ok(rows)
    }

    /// The file `name`, once it is known to have this content hash.
    async fn verified(&self, job: &impl Job<D>, name: &str, hash: &str) -> Result<D> {
        let entry = self.entry(name)?;
        if checked(job, Task::Hash, &self.archive, entry.clone()).await?.bytes().await? != hash.as_bytes() {
            return Err(damaged(format!("{name} does not match its checksum")));
        }
        if entry.deflated {
            checked(job, Task::Unpack, &self.archive, entry).await
        } else {
            Ok(Source::inside(&self.archive, entry).data)
        }
    }
}

/// Runs a task that checks a file of `archive` against its checksum.
pub(super) async fn checked<D: Data>(
    job: &impl Job<D>,
    task: fn(ArchiveEntry) -> Task,
    archive: &D,
    entry: ArchiveEntry,
) -> Result<D> {
    let (name, packed) = (entry.path.clone(), archive.slice(entry.start..entry.end));
    job.run(task(entry), vec![packed]).await.map_err(|error| match error {
        LibraryError::Refused(_) | LibraryError::Failed(_) => damaged(format!("{name} does not match its checksum")),
        other => other,
    })
}

impl<H: Host> Library<H> {
    /// Fills this collection, which must be empty at the start and still be so at the end.
    pub(super) async fn restore(&self, job: &impl Job<H::Data>, backup: &Backup<H::Data>) -> Result<()> {
        let _turn = self.take_turn(Turn::Restore).await?;
        self.discard_staged().await?;
        self.check_empty()?;
        let Err(error) = self.stage_and_show(job, backup).await else { return Ok(()) };
        // If this fails as well, the rows stay hidden, and the background work deletes them later.
        self.discard_staged().await.ok();
        Err(error)
    }

    pub(super) fn check_empty(&self) -> Result<()> {
        let records = &self.collection().records;
        if records.count() + records.unreadable().count() == 0 {
            Ok(())
        } else {
            Err(LibraryError::NotEmpty(self.name()))
        }
    }

    async fn stage_and_show(&self, job: &impl Job<H::Data>, backup: &Backup<H::Data>) -> Result<()> {
        let Manifest { settings, pictures, methods, .. } = &backup.manifest;
        let base = match &settings.base {
            Some(base) => Some((base, backup.verified(job, BASE_IMAGE, &base.hash).await?)),
            None => None,
        };
        let extras = backup.methods_and_notes(job).await?;
        let describing = Describing { kinds: settings.import_kinds(), base: None };
        let (counter, pending) = (Counter::new("Restoring", pictures.len()), RefCell::new(Pending::new(0.0)));
        let restore_run = async |run: &[BackupPicture]| {
            job.check()?;
            for picture in self.unpack(job, backup, run, &describing).await? {
                // Nothing is on show meanwhile, so the clock stands still and only full segments are stored.
                let due = pending.borrow_mut().push(picture, 0.0);
                self.stage(due.unwrap_or_default(), &describing).await?;
            }
            counter.advance(job, run.len());
            Ok(())
        };
        in_lanes(batches(pictures, job.lanes(), |picture| picture.record.size), job.lanes(), restore_run).await?;
        self.stage(pending.into_inner().take(0.0), &describing).await?;
        job.check()?;
        self.commit(async |head| {
            self.check_empty()?;
            let segments = self.stored_records(&std::mem::take(&mut head.staged)).await?;
            let mut rows = base_rows(&std::mem::replace(&mut head.settings, settings.clone()), base);
            rows.extend(replace_methods(head, methods.clone()).into_iter().chain(extras));
            Ok(Some(Change { segments, rows }))
        })
        .await
    }

    /// Checks and describes some pictures of `backup`.
    async fn unpack(
        &self,
        job: &impl Job<H::Data>,
        backup: &Backup<H::Data>,
        pictures: &[BackupPicture],
        describing: &Describing<H::Data>,
    ) -> Result<Vec<Incoming<H::Data>>> {
        let sources = backup.working_copies(pictures).await?;
        let arrivals = sources.iter().map(|source| self.arrival(source.clone(), Vec::new(), true));
        let preparations = job.prepare(arrivals.collect(), describing).await?.into_iter().zip(sources);
        let mut unpacked = Vec::new();
        for (BackupPicture { record, original, working_copy }, (preparation, source)) in
            pictures.iter().zip(preparations)
        {
            let Preparation::Ready(mut ready) = preparation else {
                return Err(damaged(format!("{} cannot be read", record.path)));
            };
            let original = match (original, working_copy) {
                (Some(name), Some(_)) => Some(backup.verified(job, name, &record.hash).await?),
                (None, _) => None,
                (Some(_), None) if ready.content.hash == record.hash => Some(source.data),
                (Some(name), None) => return Err(damaged(format!("{name} does not match its checksum"))),
            };
            if working_copy.is_some() {
                // The file that was prepared is the working copy, and not the original.
                ready.working_copy = ready.working_copy.or(ready.original.take());
                ready.original = original.clone();
            }
            unpacked.push(Incoming::new(
                Record { unreadable: None, removed: None, ..record.clone() },
                *ready,
                original,
            )?);
        }
        Ok(unpacked)
    }

    async fn stage(&self, mut pictures: Vec<Incoming<H::Data>>, describing: &Describing<H::Data>) -> Result<()> {
        if pictures.is_empty() {
            return Ok(());
        }
        self.commit(async |head| {
            self.check_empty()?;
            pictures.iter_mut().for_each(|picture| picture.record.id = head.new_id());
            let segment = head.new_segment();
            head.staged.push(segment);
            let (records, mut rows) = segment_rows(segment, &pictures, &describing.kinds)?;
            rows.push((Key::Records(segment), Some(NewRow::json(&records)?)));
            Ok(Change::of_rows(rows))
        })
        .await
    }

    /// Deletes the staged rows. The caller holds [`Turn::Restore`].
    pub(super) async fn discard_staged(&self) -> Result<()> {
        self.commit(async |head| {
            if head.staged.is_empty() {
                return Ok(None);
            }
            self.list_coverage().await?;
            let mut keys = Vec::new();
            for (segment, records) in self.stored_records(&std::mem::take(&mut head.staged)).await? {
                keys.extend(
                    [Key::Records(segment), Key::Pack(segment)].into_iter().chain(self.descriptor_keys(segment)),
                );
                keys.extend(records.iter().map(|record| Key::Original(record.id)));
            }
            Ok(Change::of_rows(keys.into_iter().map(|key| (key, None)).collect()))
        })
        .await
    }
}

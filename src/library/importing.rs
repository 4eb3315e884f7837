//! Adding files, and the files inside ZIP archives, to a collection.

use super::admission::ALREADY_THERE;
use super::commit::Change;
use super::job::batches;
use super::restore::{is_manifest, unpacked_backups};
use super::segment::{Incoming, Original, Pending, segment_rows};
use super::unreadable::can_read;
use super::{Admission, Content, Counter, Describing, Host, Job, Library, LibraryError, Preparation, Ready};
use super::{Result, Sighting, Source, in_lanes};
use crate::collection::path::{file_name, natural_key};
use crate::collection::{Absence, Edit, Id, Record};
use crate::exchange::archive::ArchiveEntry;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use tsify::Tsify;

/// Files that operating systems leave in folders, in lower case.
const LITTER: [&str; 6] = [".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", ".localized", ".nomedia"];

/// A file that the user gave.
#[derive(Clone, Deserialize, Tsify)]
pub struct Picked<D> {
    /// Its path inside the dropped folder, or its name.
    pub path: String,
    /// Its bytes.
    pub source: Source<D>,
    /// When it was last changed, in milliseconds since 1970.
    pub modified: f64,
    /// Whether it is on no disk, as a pasted picture is.
    pub unfiled: bool,
}

/// A file that was not added.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct Skipped {
    /// Its path.
    pub path: String,
    /// Why, in a sentence for the user.
    pub reason: String,
}

/// What an import did.
#[derive(Debug, Default, Serialize, Tsify)]
#[tsify(rename = "AddResult")]
pub struct Imported {
    /// The number of new pictures.
    pub added: usize,
    /// The number of unreadable pictures that got their bytes back.
    pub repaired: usize,
    /// The other files, by path.
    pub skipped: Vec<Skipped>,
    /// The collections that backups among the files were restored into.
    pub restored: Vec<String>,
    /// What cut it short. The counts tell what was stored until then, and that stays.
    #[serde(skip)]
    pub stopped: Option<LibraryError>,
}

fn is_litter(path: &str) -> bool {
    let name = file_name(path).to_lowercase();
    name.starts_with("._") || LITTER.contains(&name.as_str()) || path.split('/').any(|part| part == "__MACOSX")
}

/// What goes before the paths of the files in the archive at `path`.
fn prefix_of(path: &str, entries: &[ArchiveEntry]) -> String {
    // An archive found inside a folder stays in its files' paths, so that they name nothing else on the disk.
    if path.contains('/') {
        return format!("{path}/");
    }
    if entries.iter().any(|entry| entry.path.contains('/') && !is_litter(&entry.path)) {
        return String::new();
    }
    let name = path.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("zip"));
    format!("{}/", name.map_or(path, |(name, _)| name))
}

/// One call of `add`.
struct Import<'a, H: Host, J> {
    library: &'a Library<H>,
    job: &'a J,
    keep_originals: bool,
    counter: Counter,
    result: RefCell<Imported>,
}

/// The files that were given together, or those of one archive.
struct Batch<D> {
    sighting: RefCell<Sighting>,
    /// The number that its records share.
    number: u32,
    describing: Describing<D>,
    pending: RefCell<Pending<D>>,
    archives: RefCell<Vec<Picked<D>>>,
}

impl<H: Host> Library<H> {
    /// Imports `files`, and gives the backups among them, which are to be restored instead.
    pub(super) async fn import(
        &self,
        job: &impl Job<H::Data>,
        files: Vec<Picked<H::Data>>,
        keep_originals: bool,
    ) -> (Imported, Vec<Picked<H::Data>>) {
        let counter = Counter::new("Importing", 0);
        let import = Import { library: self, job, keep_originals, counter, result: RefCell::default() };
        let outcome = import.add_all(files).await;
        let mut result = import.result.into_inner();
        result.stopped = outcome.as_ref().err().cloned();
        (result, outcome.unwrap_or_default())
    }
}

impl<H: Host, J: Job<H::Data>> Import<'_, H, J> {
    fn skip(&self, path: &str, reason: impl ToString) {
        self.result.borrow_mut().skipped.push(Skipped { path: path.into(), reason: reason.to_string() });
    }

    async fn add_all(&self, files: Vec<Picked<H::Data>>) -> Result<Vec<Picked<H::Data>>> {
        self.library.refresh().await?;
        let mut backups = Vec::new();
        for archive in self.add(files).await? {
            let (path, data) = (&archive.path, &archive.source.data);
            match self.job.list(data).await {
                Err(error) if error.ends_job() => return Err(error),
                Err(error) => self.skip(path, error),
                Ok(entries) if entries.iter().all(|entry| is_litter(&entry.path)) => {
                    self.skip(path, "The ZIP file is empty.");
                }
                Ok(entries) if !entries.iter().any(is_manifest) => {
                    let prefix = prefix_of(path, &entries);
                    let picked = |entry: ArchiveEntry| Picked {
                        path: format!("{prefix}{}", entry.path),
                        modified: entry.modified,
                        source: Source::inside(data, entry),
                        unfiled: true,
                    };
                    self.add(entries.into_iter().map(picked).collect()).await?;
                }
                Ok(_) if path.contains('/') => {
                    self.skip(path, "The file is a Lookalike backup. Drop it by itself to restore it.");
                }
                Ok(_) => backups.push(archive),
            }
        }
        Ok(backups)
    }

    /// Stores the pictures among `files`, and gives the archives.
    async fn add(&self, mut files: Vec<Picked<H::Data>>) -> Result<Vec<Picked<H::Data>>> {
        let Self { library, job, .. } = *self;
        // Litter counts here: it may be all that is left in a folder.
        let on_disk: Vec<String> = files.iter().filter(|file| !file.unfiled).map(|file| file.path.clone()).collect();
        files.retain(|file| !is_litter(&file.path));
        // In the gallery's order, what is on show stays put while the rest arrives.
        files.sort_by_cached_key(|file| natural_key(&file.path));
        let is_backups_own = unpacked_backups(files.iter().map(|file| file.path.as_str()));
        for file in files.extract_if(.., |file| is_backups_own(&file.path)) {
            self.skip(
                &file.path,
                "The file is part of an unpacked backup. Zip that folder, and drop it to restore it.",
            );
        }
        self.counter.expect_more(files.len());

        let kinds = library.collection().settings().import_kinds();
        let sighting = Sighting::new(&library.collection().records, files.iter().map(|file| file.path.clone()));
        let batch = Batch {
            sighting: RefCell::new(sighting),
            number: library.random(),
            describing: library.describing(kinds).await?,
            pending: RefCell::new(Pending::new(library.host.stopwatch())),
            archives: RefCell::default(),
        };
        let on_disk = on_disk.iter().map(String::as_str);
        library.edit_with(|records| Ok(batch.sighting.borrow_mut().doubts(records, on_disk))).await?;
        let known: Vec<Id> =
            files.iter().flat_map(|file| batch.sighting.borrow().known_at(&file.path).to_vec()).collect();
        library.check_readable(job, &known).await?;

        let runs = batches(&files, job.lanes(), |file| file.source.size());
        let read = in_lanes(runs, job.lanes(), async |run| self.read(&batch, run).await).await;
        let last = batch.pending.borrow_mut().take(0.0);
        let stored = self.store(&batch, last).await;
        let noted = library.edit_with(|records| Ok(batch.sighting.borrow().findings(records, read.is_ok()))).await;
        read.and(stored).and(noted).map(|()| batch.archives.into_inner())
    }

    async fn read(&self, batch: &Batch<H::Data>, files: &[Picked<H::Data>]) -> Result<()> {
        let Self { library, job, .. } = *self;
        job.check()?;
        let arrival = |file: &Picked<H::Data>| {
            let (sighting, collection) = (batch.sighting.borrow(), library.collection());
            let known = sighting.known_at(&file.path).iter().filter_map(|id| collection.records.get(*id));
            let hashes = known.filter(|record| record.unreadable.is_none()).map(|record| record.hash.clone());
            library.arrival(file.source.clone(), hashes.collect(), self.keep_originals)
        };
        let preparations = job.prepare(files.iter().map(arrival).collect(), &batch.describing).await?;
        let meet = |file: &Picked<H::Data>, hash: &str| {
            if !file.unfiled {
                batch.sighting.borrow_mut().meet(&library.collection().records, &file.path, hash);
            }
        };
        for (file, preparation) in files.iter().zip(preparations) {
            self.counter.advance(job, 1);
            match preparation {
                Preparation::Known(hash) => {
                    meet(file, &hash);
                    self.skip(&file.path, ALREADY_THERE);
                }
                Preparation::Archive if file.source.entry.is_none() => batch.archives.borrow_mut().push(file.clone()),
                Preparation::Archive => {
                    self.skip(&file.path, "The file is a ZIP archive inside another. Unpack that first.")
                }
                Preparation::Failed(reason) => self.skip(&file.path, reason),
                Preparation::Ready(ready) => {
                    meet(file, &ready.content.hash);
                    let incoming = self.incoming(batch, file, *ready)?;
                    let due = batch.pending.borrow_mut().push(incoming, library.host.stopwatch());
                    self.store(batch, due.unwrap_or_default()).await?;
                }
            }
        }
        Ok(())
    }

    fn incoming(
        &self,
        batch: &Batch<H::Data>,
        file: &Picked<H::Data>,
        ready: Ready<H::Data>,
    ) -> Result<Incoming<H::Data>> {
        let Content { hash, size, width, height, format, damaged, has_more_frames, facts } = ready.content.clone();
        let record = Record {
            modified: file.modified,
            width,
            height,
            damaged,
            has_more_frames,
            facts: Some(facts),
            sighting: batch.number,
            absence: file.unfiled.then_some(Absence::Unfiled),
            ..Record::new(file.path.clone(), hash, size, format)
        };
        Incoming::new(record, ready, self.keep_originals.then(|| file.source.data.clone()))
    }

    /// Stores one segment. A file that vanished after it was read fails the whole write, so the rest are tried again.
    async fn store(&self, batch: &Batch<H::Data>, mut pictures: Vec<Incoming<H::Data>>) -> Result<()> {
        while !pictures.is_empty() {
            let failure = match self.commit(batch, &pictures).await {
                Err(error @ (LibraryError::Failed(_) | LibraryError::Unreadable)) => error,
                outcome => return outcome,
            };
            let count = pictures.len();
            for picture in std::mem::take(&mut pictures) {
                match &picture.original {
                    Original::Apart(file) if !can_read(Ok(file.clone())).await? => {
                        self.skip(&picture.record.path, LibraryError::Unreadable);
                    }
                    _ => pictures.push(picture),
                }
            }
            if pictures.len() == count {
                return Err(failure);
            }
        }
        Ok(())
    }

    async fn commit(&self, batch: &Batch<H::Data>, pictures: &[Incoming<H::Data>]) -> Result<()> {
        let Self { library, job, .. } = *self;
        // A file from a folder that has moved may be all that is left of a picture with its bytes.
        let mut twins: Vec<Id> = {
            let records = &library.collection().records;
            pictures.iter().flat_map(|new| records.with_hash(&new.record.hash).take(1)).map(|twin| twin.id).collect()
        };
        twins.sort_unstable();
        twins.dedup();
        library.check_readable(job, &twins).await?;

        let (mut refused, mut repaired) = (Vec::new(), Vec::new());
        library
            .commit(async |head| {
                let records = &library.collection().records;
                let arrivals = pictures.iter().map(|picture| picture.record.clone()).collect();
                let mut admitted = Vec::new();
                for (picture, admission) in pictures.iter().zip(batch.sighting.borrow().admit(records, arrivals)) {
                    let record = match admission {
                        Admission::New(record) => record,
                        Admission::Repair(record, old) => {
                            repaired.push((old, Edit::Remove { time: 0.0 }));
                            record
                        }
                        Admission::Refused(reason) => {
                            refused.push((&picture.record.path, reason));
                            continue;
                        }
                    };
                    admitted.push(Incoming { record: Record { id: head.new_id(), ..*record }, ..picture.clone() });
                }
                if admitted.is_empty() {
                    return Ok(None);
                }
                let (segment, mut segments) = (head.new_segment(), records.edited(&repaired));
                let (new_records, rows) = segment_rows(segment, &admitted, &batch.describing.kinds)?;
                segments.insert(segment, new_records);
                Ok(Some(Change { segments, rows }))
            })
            .await?;
        self.result.borrow_mut().added += pictures.len() - refused.len() - repaired.len();
        self.result.borrow_mut().repaired += repaired.len();
        refused.into_iter().for_each(|(path, reason)| self.skip(path, reason));
        Ok(())
    }
}

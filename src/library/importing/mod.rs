//! Adding files, and the files inside ZIP archives, to a collection.

mod storing;

use super::restore::{is_manifest, unpacked_backups};
use super::segment::Pending;
use super::sighting::{Changes, Fate, Sighting, Whereabouts};
use super::{Counter, Describing, Host, Job, Library, LibraryError, Result, Source};
use crate::collection::Id;
use crate::collection::path::{file_name, natural_key};
use crate::exchange::archive::ArchiveEntry;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeSet;
use tsify::Tsify;

/// Files that operating systems leave in folders, in lower case.
const LITTER: [&str; 6] = [".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", ".localized", ".nomedia"];

/// Why a file that the collection has is passed over.
const ALREADY_THERE: &str = "Already in the collection";

/// How to import.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(default)]
pub struct ImportOptions {
    /// Whether to keep the originals of large pictures.
    pub originals: bool,
    /// Whether these are only some of their folders' files, so that those left out are not gone.
    pub partial: bool,
    /// What the files are that would otherwise be unsure.
    pub unsure: Option<Whereabouts>,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self { originals: true, partial: false, unsure: None }
    }
}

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
    /// The number of pictures that were stored, new versions of changed files included.
    pub added: usize,
    /// The number of files that were edited since their folder was last added.
    pub changed: usize,
    /// The number of pictures that followed their files to other paths.
    pub moved: usize,
    /// The number of pictures whose files have left their folder since it was last added.
    pub gone: usize,
    /// Which pictures these are.
    pub changes: Changes,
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
    options: ImportOptions,
    counter: Counter,
    result: RefCell<Imported>,
}

/// The files that were given together, or those of one archive.
struct Batch<D> {
    sighting: RefCell<Sighting>,
    /// The files whose bytes the collection has, each with its content hash.
    waiting: RefCell<Vec<(Picked<D>, String)>>,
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
        options: ImportOptions,
    ) -> (Imported, Vec<Picked<H::Data>>) {
        let counter = Counter::new("Importing", 0);
        let import = Import { library: self, job, options, counter, result: RefCell::default() };
        let outcome = import.add_all(files).await;
        let mut result = import.result.into_inner();
        let Changes { changed, moved, gone, .. } = &result.changes;
        (result.changed, result.moved, result.gone) = (changed.len(), moved.len(), gone.len());
        result.stopped = outcome.as_ref().err().cloned();
        (result, outcome.unwrap_or_default())
    }
}

impl<H: Host, J: Job<H::Data>> Import<'_, H, J> {
    fn skip(&self, path: &str, reason: impl ToString) {
        self.result.borrow_mut().skipped.push(Skipped { path: path.into(), reason: reason.to_string() });
    }

    /// Passes over the file at `path`, which is that of the picture at `known`.
    fn skip_known(&self, path: &str, known: &str) {
        self.skip(path, if path == known { ALREADY_THERE.into() } else { format!("{ALREADY_THERE} as {known}") });
        self.result.borrow_mut().changes.known.push(path.into());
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
        let library = self.library;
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
        let paths = files.iter().map(|file| file.path.clone());
        let sighting = Sighting::new(&library.collection().records, paths, library.random(), self.options.partial);
        let batch = Batch {
            sighting: RefCell::new(sighting),
            waiting: RefCell::default(),
            describing: library.describing(kinds).await?,
            pending: RefCell::new(Pending::new(library.host.stopwatch())),
            archives: RefCell::default(),
        };
        let on_disk = on_disk.iter().map(String::as_str);
        library.edit_with(|records| Ok(batch.sighting.borrow().doubts(records, on_disk))).await?;

        let read = async {
            self.read_all(&batch, &files, true).await?;
            let copies = self.sort(&batch).await?;
            self.counter.expect_more(copies.len());
            self.read_all(&batch, &copies, false).await
        };
        let read = read.await;
        let mut changes = None;
        let noted = library.edit_with(|records| {
            let sighting = batch.sighting.borrow();
            let mut edits = sighting.confirmations(records);
            if read.is_ok() {
                edits.extend(sighting.conclude(records, changes.insert(self.result.borrow().changes.clone())));
            }
            Ok(edits)
        });
        let noted = noted.await;
        if let (Ok(()), Some(changes)) = (&noted, changes) {
            self.result.borrow_mut().changes = changes;
        }
        read.and(noted).map(|()| batch.archives.into_inner())
    }

    /// Moves the pictures whose files are among those that wait, and gives the files that are to be stored.
    async fn sort(&self, batch: &Batch<H::Data>) -> Result<Vec<Picked<H::Data>>> {
        let Self { library, job, .. } = *self;
        let mut waiting = batch.waiting.take();
        waiting.sort_by_cached_key(|(file, _)| natural_key(&file.path));
        let hashes: BTreeSet<&str> = waiting.iter().map(|(_, hash)| hash.as_str()).collect();
        let twins: Vec<Id> = {
            let records = &library.collection().records;
            hashes.into_iter().flat_map(|hash| records.with_hash(hash)).map(|twin| twin.id).collect()
        };
        // A file may be all that is left of a picture with its bytes.
        library.check_readable(job, &twins).await?;
        let files: Vec<(&str, &str)> = waiting.iter().map(|(file, hash)| (&*file.path, &**hash)).collect();
        let (mut fates, mut changes) = (Vec::new(), self.result.borrow().changes.clone());
        library
            .edit_with(|records| {
                let moves;
                (fates, moves) = batch.sighting.borrow_mut().sort(records, &files, self.options.unsure, &mut changes);
                Ok(moves)
            })
            .await?;
        self.result.borrow_mut().changes = changes;
        let mut copies = Vec::new();
        for ((file, _), fate) in waiting.into_iter().zip(fates) {
            match fate {
                Fate::Known(known) => self.skip_known(&file.path, &known),
                Fate::Stored => copies.push(file),
                Fate::Moved => {}
            }
        }
        Ok(copies)
    }
}

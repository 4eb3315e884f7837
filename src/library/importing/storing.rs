//! Reading an import's files on the workers, and storing the new pictures a segment at a time.

use super::{Batch, Import, Picked};
use crate::collection::{Absence, Edit, Record};
use crate::library::admission::{Admission, admit};
use crate::library::commit::Change;
use crate::library::job::batches;
use crate::library::segment::{Incoming, Original, segment_rows};
use crate::library::unreadable::can_read;
use crate::library::{Content, Host, Job, LibraryError, Preparation, Ready, Result, in_lanes};

impl<H: Host, J: Job<H::Data>> Import<'_, H, J> {
    /// Reads and stores `files`. If they are `screened`, those whose bytes the collection had are left waiting.
    pub(super) async fn read_all(
        &self,
        batch: &Batch<H::Data>,
        files: &[Picked<H::Data>],
        screened: bool,
    ) -> Result<()> {
        let runs = batches(files, self.job.lanes(), |file| file.source.size());
        let read = in_lanes(runs, self.job.lanes(), async |run| self.read(batch, run, screened).await).await;
        let last = batch.pending.borrow_mut().take(self.library.host.stopwatch());
        let stored = self.store(batch, last).await;
        read.and(stored)
    }

    async fn read(&self, batch: &Batch<H::Data>, files: &[Picked<H::Data>], screened: bool) -> Result<()> {
        let Self { library, job, .. } = *self;
        job.check()?;
        let arrival = |file: &Picked<H::Data>| {
            let known =
                batch.sighting.borrow().known_hashes(&library.collection().records, &file.path, file.source.size());
            library.arrival(file.source.clone(), if screened { known } else { Vec::new() }, self.options.originals)
        };
        let preparations = job.prepare(files.iter().map(arrival).collect(), &batch.describing).await?;
        let meet = |file: &Picked<H::Data>, hash: &str| {
            let records = &library.collection().records;
            batch.sighting.borrow_mut().meet(records, &file.path, hash, file.modified, !file.unfiled);
        };
        let hold = |file: &Picked<H::Data>, hash: String| {
            meet(file, &hash);
            batch.waiting.borrow_mut().push((file.clone(), hash));
        };
        let was_there = |content: &Content| screened && batch.sighting.borrow().had(&content.hash, content.size);
        for (file, preparation) in files.iter().zip(preparations) {
            self.counter.advance(job, 1);
            match preparation {
                Preparation::Known(hash) => hold(file, hash),
                Preparation::Ready(ready) if was_there(&ready.content) => hold(file, ready.content.hash),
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
            origin: Some(batch.sighting.borrow().number),
            absence: file.unfiled.then_some(Absence::Unfiled),
            ..Record::new(file.path.clone(), hash, size, format)
        };
        Incoming::new(record, ready, self.options.originals.then(|| file.source.data.clone()))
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
        let library = self.library;
        let (mut known, mut repaired, mut added) = (Vec::new(), Vec::new(), Vec::new());
        library
            .commit(async |head| {
                let records = &library.collection().records;
                let arrivals = pictures.iter().map(|picture| picture.record.clone()).collect();
                let mut admitted = Vec::new();
                for (picture, admission) in pictures.iter().zip(admit(&batch.sighting.borrow(), records, arrivals)) {
                    let record = match admission {
                        Admission::New(record) => {
                            added.push(head.next_id);
                            record
                        }
                        Admission::Repair(record, old) => {
                            repaired.push((old, Edit::Remove { time: 0.0 }));
                            record
                        }
                        Admission::Known(path) => {
                            known.push((&picture.record.path, path));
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
        known.into_iter().for_each(|(path, known)| self.skip_known(path, &known));
        let mut result = self.result.borrow_mut();
        result.added += added.len();
        result.repaired += repaired.len();
        result.changes.new.extend(added);
        Ok(())
    }
}

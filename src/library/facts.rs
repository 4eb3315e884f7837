//! Filling in the facts of records that an earlier release stored, from their originals.

use super::commit::Change;
use super::job::batches;
use super::{Counter, Data, Host, Job, Library, LibraryError, Result, Task, in_lanes};
use crate::collection::{Edit, Id, Record};
use crate::facts::{Facts, VERSION};

/// The facts of so many pictures are stored in one commit.
const PICTURES_PER_COMMIT: usize = 256;

pub(super) fn lacks_facts(record: &Record) -> bool {
    record.has_readable_original() && record.facts.as_ref().is_none_or(|facts| facts.version != VERSION)
}

impl<H: Host> Library<H> {
    /// Reads the facts that records lack, wherever their originals were kept.
    pub async fn read_facts(&self, job: &impl Job<H::Data>) -> Result<()> {
        let mut pending: Vec<(Id, u64)> =
            self.collection().records.live().filter(|record| lacks_facts(record)).map(|r| (r.id, r.size)).collect();
        pending.sort_unstable();
        let counter = Counter::new("Reading dates and cameras", pending.len());
        let read_batch = async |batch: &[(Id, u64)]| {
            job.check()?;
            let ids: Vec<Id> = batch.iter().map(|(id, _)| *id).collect();
            let edits = match self.facts_of(job, &ids).await {
                Err(LibraryError::Unreadable) => {
                    self.check_readable(job, &ids).await?;
                    self.facts_of(job, &ids).await?
                }
                edits => edits?,
            };
            counter.advance(job, batch.len());
            Ok(edits)
        };
        for part in pending.chunks(PICTURES_PER_COMMIT) {
            let edits =
                in_lanes(batches(part, job.lanes(), |(_, size)| *size), job.lanes(), &read_batch).await?.concat();
            self.commit(async |_| Ok(Change::of_records(self.collection().records.edited(&edits)))).await?;
        }
        Ok(())
    }

    async fn facts_of(&self, job: &impl Job<H::Data>, ids: &[Id]) -> Result<Vec<(Id, Edit)>> {
        let ids: Vec<Id> =
            ids.iter().copied().filter(|id| self.collection().records.get(*id).is_some_and(lacks_facts)).collect();
        let originals = in_lanes(&ids, ids.len().max(1), async |id: &Id| self.original(*id).await).await?;
        let task = Task::ReadFacts { size: originals.iter().map(Data::size).sum() };
        let facts: Vec<Facts> = serde_json::from_slice(&job.run(task, originals).await?.bytes().await?)?;
        Ok(ids.into_iter().zip(facts).map(|(id, facts)| (id, Edit::Learn { facts: Box::new(facts) })).collect())
    }
}

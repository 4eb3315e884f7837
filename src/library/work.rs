//! The background work. What is due follows from what is stored, so it resumes after any interruption.

use super::facts::lacks_facts;
use super::{Host, Job, Library, Result, Turn, in_lanes};
use crate::methods::{Kind, Method};

/// One stage of the background work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Once a visit: try unreadable pictures again, and delete what earlier formats derived.
    LookOver,
    /// Delete what an interrupted restore left.
    DiscardStaged,
    /// Erase the pictures whose removal can no longer be undone.
    Purge,
    /// Delete descriptors that nothing reads any more.
    Prune,
    /// Compute the missing descriptors that rankings and the cluster table are made of.
    Describe,
    /// Fit the cluster table.
    FitClusters,
    /// Build the graphs that do not match the pictures.
    BuildGraphs,
    /// Compute those that confirming and the search for duplicates need.
    DescribeDetails,
    /// Read the facts that older records lack.
    ReadFacts,
    /// The deep pass: run the deep network on the pictures that it has not seen, and build its graph.
    Deepen,
}

impl Work {
    /// Making room comes first, and then what a search needs soonest.
    const ORDER: [Self; 10] = [
        Self::LookOver,
        Self::DiscardStaged,
        Self::Purge,
        Self::Prune,
        Self::Describe,
        Self::FitClusters,
        Self::BuildGraphs,
        Self::DescribeDetails,
        Self::ReadFacts,
        Self::Deepen,
    ];
}

impl<H: Host> Library<H> {
    /// The first stage that is due, apart from those that have been `tried`.
    pub fn next_work(&self, tried: &[Work]) -> Option<Work> {
        Work::ORDER.into_iter().filter(|work| !tried.contains(work)).find(|work| self.is_due(*work))
    }

    /// Whether `work` is still to be done.
    pub fn is_due(&self, work: Work) -> bool {
        let collection = self.collection();
        match work {
            Work::LookOver => !self.has_looked_over.get(),
            Work::DiscardStaged => !self.head.borrow().staged.is_empty(),
            Work::Purge => !self.purgeable(self.host.now()).is_empty(),
            Work::Prune => !self.outdated_descriptors().is_empty(),
            Work::Describe | Work::DescribeDetails => {
                !self.undescribed(&self.kinds_for(work), &self.live_segments()).is_empty()
            }
            Work::FitClusters => collection.cluster_table().is_err(),
            Work::BuildGraphs => !self.unsettled_graphs(false).is_empty(),
            Work::ReadFacts => collection.records.live().any(lacks_facts),
            Work::Deepen => !self.unsettled_graphs(true).is_empty(),
        }
    }

    /// The descriptors that one of the two stages of describing computes.
    fn kinds_for(&self, work: Work) -> Vec<Kind> {
        let is_its = |kind: &Kind| !kind.is_deep() && kind.is_detail() == (work == Work::DescribeDetails);
        self.collection().settings().kinds().into_iter().filter(is_its).collect()
    }

    /// Does each stage that is due, short of the deep pass. One that fails does not hold up the others, and is still due
    /// afterwards.
    pub async fn settle(&self, job: &impl Job<H::Data>) -> Result<()> {
        let _turn = self.take_turn(Turn::Background).await?;
        job.check()?;
        self.refresh().await?;
        self.list_coverage().await?;
        let (mut tried, mut outcome) = (vec![Work::Deepen], Ok(()));
        while let Some(work) = self.next_work(&tried) {
            job.check()?;
            tried.push(work);
            match self.perform(job, work).await {
                Err(error) if error.ends_job() => return Err(error),
                done => outcome = outcome.and(done),
            }
        }
        outcome
    }

    /// Does the deep pass. That can take an hour, so it has a turn of its own: [`Self::settle`] can follow a change meanwhile.
    pub async fn deepen(&self, job: &impl Job<H::Data>) -> Result<()> {
        let _turn = self.take_turn(Turn::DeepPass).await?;
        job.check()?;
        self.refresh().await?;
        self.list_coverage().await?;
        self.perform(job, Work::Deepen).await
    }

    async fn perform(&self, job: &impl Job<H::Data>, work: Work) -> Result<()> {
        match work {
            Work::LookOver => {
                self.recheck_unreadable(job).await?;
                self.drop_first_format_rows().await?;
                self.has_looked_over.set(true);
                Ok(())
            }
            Work::DiscardStaged => match self.try_turn(Turn::Restore).await? {
                Some(_no_restore_is_running) => self.discard_staged().await,
                None => Ok(()),
            },
            Work::Purge => self.purge(job, self.host.now()).await,
            Work::Prune => self.cache(self.outdated_descriptors().into_iter().map(|key| (key, None)).collect()).await,
            Work::Describe | Work::DescribeDetails => {
                self.describe(job, &self.kinds_for(work), &self.live_segments()).await
            }
            Work::FitClusters => self.fit_clusters(job).await,
            Work::BuildGraphs | Work::Deepen => {
                let build = async |method: Method| self.graph(job, method).await.map(drop);
                in_lanes(self.unsettled_graphs(work == Work::Deepen), job.lanes(), build).await.map(drop)
            }
            Work::ReadFacts => self.read_facts(job).await,
        }
    }
}

//! Confirming a search with local features, and the verdict that follows.

use super::{Host, Job, Library, LibraryError, Result, Segment, in_lanes};
use crate::collection::{Hit, Id, Request};
use crate::methods::Kind;
use crate::methods::local::{Description, Findings, Match, Query, Scope, Shelf};
use crate::search::Leads;
use serde::Serialize;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use tsify::Tsify;

/// The two rows of a picture's local features.
pub(super) const KINDS: [Kind; 2] = [Kind::VisualWords, Kind::Places];
/// Look-alikes that geometry checks even if they got no votes.
const LOOKALIKES: usize = 6;
/// If nothing is confirmed, re-ranking may not bury so many of the nearest pictures. A query with few features may be
/// a smooth crop of any of them. One with many would have confirmed its original.
const NEAREST_IF_SMOOTH: usize = 50;
const NEAREST_IF_DETAILED: usize = 1;

/// What a confirming search can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// Some pictures show what the query does.
    Found,
    /// None does.
    Absent,
    /// None was confirmed, but the query has too little detail to tell.
    Featureless,
    /// None was confirmed, but some pictures have not been described yet.
    Unfinished,
}

/// Whether the collection has the very thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct SearchVerdict {
    /// In a word.
    pub answer: Answer,
    /// The number of confirmed pictures, whatever the limit. The examples themselves are not counted.
    pub found: usize,
    /// Whether there may be more, as the search stopped or some pictures have not been described yet.
    pub more: bool,
}

impl SearchVerdict {
    /// For a search that another method answered for now.
    pub(super) const UNFINISHED: Self = Self { answer: Answer::Unfinished, found: 0, more: true };
}

/// What geometry adds to a search.
pub(super) struct Confirmation {
    pub leads: Leads,
    pub verdict: SearchVerdict,
    pub is_unfinished: bool,
    matches: Vec<(Id, Match)>,
}

impl Confirmation {
    /// Gives each confirmed hit its proof.
    pub fn attach(&self, hits: &mut [Hit]) {
        for hit in hits {
            hit.found = self.matches.iter().find(|(id, _)| *id == hit.id).map(|(_, found)| found.clone());
        }
    }
}

struct StoredRows<'a, H: Host, J> {
    library: &'a Library<H>,
    job: &'a J,
    /// The queries of an evaluation have many candidates in common.
    read: RefCell<HashMap<Id, Description>>,
}

impl<H: Host, J: Job<H::Data>> Shelf for StoredRows<'_, H, J> {
    type Error = LibraryError;

    async fn words(&self, ids: &[Id]) -> Result<Vec<u8>> {
        self.job.check()?;
        Ok(self.library.gather(self.job, ids.to_vec(), vec![Kind::VisualWords]).await?.into_rows().await?.into_bytes())
    }

    async fn descriptions(&self, ids: &[Id]) -> Result<Vec<Description>> {
        self.job.check()?;
        let unread: BTreeSet<Id> = ids.iter().copied().filter(|id| !self.read.borrow().contains_key(id)).collect();
        let rows =
            self.library.gather(self.job, unread.into_iter().collect(), KINDS.to_vec()).await?.into_rows().await?;
        let mut read = self.read.borrow_mut();
        read.extend(rows.iter().map(|(id, row)| (id, Description::from_row(row))));
        Ok(ids.iter().map(|id| read[id].clone()).collect())
    }
}

/// Reads a worker's [`Kind::LocalQuery`].
pub(super) fn query_from(bytes: &[u8]) -> Result<Query> {
    Query::from_bytes(bytes).ok_or_else(|| LibraryError::Failed("The query's features are damaged".into()))
}

impl<H: Host> Library<H> {
    /// The pictures that have local features, in the collection's order. Unless in a `hurry`, that is all of them.
    async fn described_pictures(&self, job: &impl Job<H::Data>, hurry: bool) -> Result<Vec<Id>> {
        self.know_coverage().await?;
        if !hurry || self.describes_quickly(&KINDS, &self.live_segments()) {
            self.describe(job, &KINDS, &self.live_segments()).await?;
        }
        let pending: Vec<Segment> = self.undescribed(&KINDS, &self.live_segments());
        let records = &self.collection().records;
        let pending: HashSet<Id> =
            pending.into_iter().flat_map(|segment| records.in_segment(segment)).map(|r| r.id).collect();
        Ok(records.order().ids.iter().copied().filter(|id| !pending.contains(id)).collect())
    }

    /// Looks for each of `queries` among the pictures that `request` may find. `sources` are the stored examples.
    pub(super) async fn confirm(
        &self,
        job: &impl Job<H::Data>,
        request: &Request,
        queries: &[Query],
        sources: &[Id],
        hurry: bool,
    ) -> Result<Confirmation> {
        let pictures = self.described_pictures(job, hurry).await?;
        let is_unfinished = pictures.len() < self.collection().records.count()
            || !self.collection().unindexed(request.method).is_empty();
        let findable = self.collection_mut().findable(request)?;
        // A whole stored picture has its neighbours in the graph, and needs no help from the plain cosine
        // or from fits that fell short.
        let mut nearest = Vec::new();
        let is_from_outside = request.like.iter().any(|example| example.id.is_none());
        if is_from_outside {
            let plain = Request { rerank: false, limit: NEAREST_IF_SMOOTH, ..request.clone() };
            nearest.extend(self.collection_mut().search(&plain)?.hits.iter().map(|hit| hit.id));
        }
        let lookalikes = &nearest[..nearest.len().min(LOOKALIKES)];
        let scope = Scope { pictures: &pictures, is_wanted: &|id| findable.contains(&id), lookalikes };
        let shelf = StoredRows { library: self, job, read: RefCell::default() };
        let Findings { matches, likely, has_more } = Findings::merged(
            in_lanes(queries, 1, async |query| self.local_index.confirm(&shelf, query, scope).await).await?,
        );

        let found = matches.iter().filter(|(id, _)| !sources.contains(id)).count();
        let answer = match found {
            1.. => Answer::Found,
            0 if !queries.iter().any(Query::has_detail) => Answer::Featureless,
            0 if is_unfinished => Answer::Unfinished,
            0 => Answer::Absent,
        };
        nearest.truncate(match found {
            0 if queries.iter().any(Query::is_smooth) => NEAREST_IF_SMOOTH,
            0 => NEAREST_IF_DETAILED,
            1.. => 0,
        });
        let likely = if is_from_outside { likely } else { Vec::new() };
        let leads = Leads { confirmed: matches.iter().map(|(id, _)| *id).collect(), likely, nearest };
        Ok(Confirmation {
            leads,
            verdict: SearchVerdict { answer, found, more: has_more || is_unfinished },
            is_unfinished,
            matches,
        })
    }

    /// For an evaluation: what a confirming search with each of the stored `queries` finds `among` some pictures.
    pub async fn confirm_each(&self, job: &impl Job<H::Data>, queries: &[Id], among: &[Id]) -> Result<Vec<Leads>> {
        let (pictures, among) =
            (self.described_pictures(job, false).await?, among.iter().copied().collect::<HashSet<Id>>());
        let scope = Scope { pictures: &pictures, is_wanted: &|id| among.contains(&id), lookalikes: &[] };
        let describing = self.describing(vec![Kind::LocalQuery]).await?;
        let shelf = StoredRows { library: self, job, read: RefCell::default() };
        let leads = async |id: &Id| {
            let query = query_from(&job.describe(self.working_copy(*id).await?, None, &describing).await?)?;
            let Findings { matches, .. } = self.local_index.confirm(&shelf, &query, scope).await?;
            Ok(Leads { confirmed: matches.into_iter().map(|(id, _)| id).collect(), ..Leads::default() })
        };
        // A worker describes the next query while this thread checks one.
        in_lanes(queries, 2, leads).await
    }
}

//! Answering searches: readying the index, describing the examples that it lacks, and asking the collection.

use super::confirming::{Confirmation, SearchVerdict, query_from};
use super::indexes::Readiness;
use super::{Host, Job, Library, LibraryError, Region, Result, in_lanes};
use crate::collection::dates::Period;
use crate::collection::{CategoryScore, Hit, Id, QueryPicture, Request};
use crate::distance::Distance;
use crate::methods::local::Query;
use crate::methods::{Kind, Method};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::num::NonZeroU32;
use tsify::Tsify;

pub(super) const DEFAULT_LIMIT: u32 = 20;

/// A picture to search with: a stored one or one from outside, whole or in part.
#[derive(Clone, Deserialize, Tsify)]
#[tsify(rename = "QueryExample")]
pub struct Example<D> {
    /// A stored picture.
    #[tsify(optional)]
    pub id: Option<Id>,
    /// A picture from outside.
    #[tsify(optional)]
    pub file: Option<D>,
    /// The part that is meant.
    #[tsify(optional)]
    pub region: Option<Region>,
}

/// How to search. `docs/api.md` explains each option.
#[derive(Clone, Default, Deserialize, Tsify)]
#[allow(missing_docs, reason = "each is the scripting API's option of the same name")]
#[serde(default)]
pub struct SearchOptions {
    #[tsify(type = "Method")]
    pub method: Option<String>,
    pub distance: Option<Distance>,
    pub limit: Option<f64>,
    pub probes: Option<f64>,
    pub recall: Option<bool>,
    pub exhaustive: Option<bool>,
    pub rerank: Option<bool>,
    pub confirm: Option<bool>,
    pub category: Option<String>,
    pub from: Option<String>,
    pub to: Option<String>,
    pub provisional: Option<bool>,
}

impl SearchOptions {
    /// Whether local features look for `example`. Without re-ranking, the plain cosine alone is asked for.
    fn confirms<D>(&self, example: &Example<D>) -> bool {
        self.confirm.unwrap_or(self.rerank != Some(false) && (example.id.is_none() || example.region.is_some()))
    }
}

/// A request for an index that is ready.
pub(super) struct Prepared {
    request: Request,
    /// The features of the examples that are to be confirmed.
    queries: Vec<Query>,
    /// The stored pictures that the examples are, or are parts of.
    sources: Vec<Id>,
    /// Whether they were asked for. A method that only stands in cannot confirm.
    wants_verdict: bool,
    pub provisional: bool,
}

/// The answer to a search, and how it went.
#[derive(Debug, Serialize, Tsify)]
pub struct SearchResult {
    /// Nearest first.
    pub hits: Vec<Hit>,
    /// How many records were compared in full.
    pub compared: usize,
    /// The method that answered. It differs from the one asked for only in a provisional answer.
    pub method: Method,
    /// Whether the answer may change once background work ends.
    pub provisional: bool,
    /// The number of pictures in the collection.
    pub total: usize,
    /// The time of the comparison itself.
    pub milliseconds: f64,
    /// The percentage of the exhaustive search's results that were found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recall: Option<f64>,
    /// Of a search that confirms: whether the collection has the very thing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<SearchVerdict>,
}

/// The answer to a search for a category.
#[derive(Debug, Serialize, Tsify)]
pub struct CategoryResult {
    /// Nearest first.
    pub categories: Vec<CategoryScore>,
    /// The pictures of the nearest category.
    pub ids: Vec<Id>,
    /// The method that answered.
    pub method: Method,
    /// Whether the answer may change once background work ends.
    pub provisional: bool,
}

/// The method that scripts call `name`.
pub fn method_named(name: &str) -> Result<Method> {
    Method::deserialize(name.into_deserializer()).map_err(|_: serde::de::value::Error| {
        let names = Method::ALL.map(|method| format!("{method:?}").to_lowercase()).join(", ");
        LibraryError::Refused(format!("There is no method “{name}”. Choose from {names}."))
    })
}

pub(super) fn whole_number(name: &str, number: Option<f64>, least: u32) -> Result<Option<u32>> {
    match number {
        Some(number) if number < least.into() || number.floor() != number => {
            Err(LibraryError::Refused(format!("{name} must be a whole number from {least} up, not {number}")))
        }
        _ => Ok(number.map(|number| number as u32)),
    }
}

/// Refuses a region that covers nothing.
pub fn check_region(region: Region) -> Result<()> {
    let [left, top, width, height] = region;
    let covers = |start: f64, length: f64| length.is_finite() && length > 0.0 && start < 1.0 && start + length > 0.0;
    if covers(left, width) && covers(top, height) {
        return Ok(());
    }
    Err(LibraryError::Refused(format!(
        "The region {region:?} covers nothing of the picture. Give left, top, width and height, in fractions of its sides."
    )))
}

impl<H: Host> Library<H> {
    /// The pictures nearest to those of `like`.
    pub async fn search(
        &self,
        job: &impl Job<H::Data>,
        like: &[Example<H::Data>],
        unlike: &[Example<H::Data>],
        options: &SearchOptions,
    ) -> Result<SearchResult> {
        self.steadily(async || {
            let prepared = self.request(job, like, unlike, options).await?;
            let (Prepared { wants_verdict, provisional, .. }, start) = (&prepared, self.host.stopwatch());
            let (request, confirmation) = self.confirmed(job, &prepared, options).await?;
            let mut milliseconds = confirmation.as_ref().map_or(0.0, |_| self.host.stopwatch() - start);
            let is_probing = request.method == Method::Psnr && request.probes.is_some();
            if is_probing {
                self.fit_clusters(job).await?;
            }
            let mut collection = self.collection_mut();
            let start = self.host.stopwatch();
            let mut found = collection.search(&request)?;
            milliseconds += self.host.stopwatch() - start;
            let (method, mut recall) = (request.method, None);
            if is_probing && options.recall == Some(true) {
                let truth = collection.search(&Request { probes: None, ..request })?.hits;
                let kept: HashSet<Id> = found.hits.iter().map(|hit| hit.id).collect();
                let recalled = truth.iter().filter(|hit| kept.contains(&hit.id)).count();
                recall = Some(100.0 * recalled as f64 / truth.len().max(1) as f64);
            }
            confirmation.iter().for_each(|confirmed| confirmed.attach(&mut found.hits));
            let provisional = *provisional || confirmation.as_ref().is_some_and(|confirmed| confirmed.is_unfinished);
            let verdict =
                confirmation.map(|confirmed| confirmed.verdict).or(wants_verdict.then_some(SearchVerdict::UNFINISHED));
            let (hits, compared, total) = (found.hits, found.compared, collection.records.count());
            Ok(SearchResult { hits, compared, method, provisional, total, milliseconds, recall, verdict })
        })
        .await
    }

    /// All categories, nearest to the pictures of `like` first.
    pub async fn search_categories(
        &self,
        job: &impl Job<H::Data>,
        like: &[Example<H::Data>],
        unlike: &[Example<H::Data>],
        options: &SearchOptions,
    ) -> Result<CategoryResult> {
        let options = &SearchOptions { confirm: Some(false), ..options.clone() };
        self.steadily(async || {
            let Prepared { request, provisional, .. } = self.request(job, like, unlike, options).await?;
            if request.method == Method::Codebook {
                self.make_category_codebooks(job).await?;
            }
            let categories = self.collection_mut().search_categories(&request)?;
            let records = &self.collection().records;
            let is_in_nearest =
                |label: Option<String>| label.is_some() && label.as_ref() == categories.first().map(|c| &c.label);
            let ids = records.live().filter(|record| is_in_nearest(records.label(record))).map(|r| r.id).collect();
            Ok(CategoryResult { categories, ids, method: request.method, provisional })
        })
        .await
    }

    /// The request with the leads that local features give, if they were asked for.
    pub(super) async fn confirmed(
        &self,
        job: &impl Job<H::Data>,
        Prepared { request, queries, sources, .. }: &Prepared,
        options: &SearchOptions,
    ) -> Result<(Request, Option<Confirmation>)> {
        if queries.is_empty() {
            return Ok((request.clone(), None));
        }
        let confirmation = self.confirm(job, request, queries, sources, options.provisional == Some(true)).await?;
        Ok((Request { leads: Some(confirmation.leads.clone()), ..request.clone() }, Some(confirmation)))
    }

    pub(super) async fn request(
        &self,
        job: &impl Job<H::Data>,
        like: &[Example<H::Data>],
        unlike: &[Example<H::Data>],
        options: &SearchOptions,
    ) -> Result<Prepared> {
        let limit = whole_number("The limit", options.limit, 0)?.unwrap_or(DEFAULT_LIMIT);
        let probes = whole_number("The number of probes", options.probes, 1)?.and_then(NonZeroU32::new);
        like.iter().chain(unlike).filter_map(|example| example.region).try_for_each(check_region)?;
        let wanted = options.method.as_deref().map_or(Ok(Method::default()), method_named)?;
        let Readiness { method, provisional } = self.ready(job, wanted, options.provisional == Some(true)).await?;
        let can_confirm = wanted == Method::Best && method.recipe().is_some();
        let wanted_example = async |example: &Example<H::Data>| {
            self.resolve(job, example, method, can_confirm && options.confirms(example)).await
        };
        let unwanted_example =
            async |example: &Example<H::Data>| Ok(self.resolve(job, example, method, false).await?.0);
        let wants_verdict = wanted == Method::Best && like.iter().any(|example| options.confirms(example));
        let sources = like.iter().filter_map(|example| example.id).collect();
        let (like, queries): (_, Vec<_>) = in_lanes(like, job.lanes(), wanted_example).await?.into_iter().unzip();
        let request = Request {
            method,
            like,
            unlike: in_lanes(unlike, job.lanes(), unwanted_example).await?,
            distance: options.distance.unwrap_or_default(),
            limit: self.collection().records.count().min(limit as usize),
            probes,
            exhaustive: options.exhaustive == Some(true),
            rerank: options.rerank != Some(false),
            category: options.category.clone(),
            period: Period::new(options.from.as_deref(), options.to.as_deref(), H::zone_offset)?,
            leads: None,
        };
        Ok(Prepared { request, queries: queries.into_iter().flatten().collect(), sources, wants_verdict, provisional })
    }

    /// The example's file: an outside one as it is, a stored one as its working copy.
    async fn file_of(&self, example: &Example<H::Data>) -> Result<H::Data> {
        match (&example.file, example.id) {
            (Some(file), _) => Ok(file.clone()),
            (None, Some(id)) => self.working_copy(id).await,
            (None, None) => Err(crate::collection::CollectionError::NoExample.into()),
        }
    }

    /// The example in the terms of `method` and, if it `confirms`, its local features. Two workers share that work.
    async fn resolve(
        &self,
        job: &impl Job<H::Data>,
        example: &Example<H::Data>,
        method: Method,
        confirms: bool,
    ) -> Result<(QueryPicture, Option<Query>)> {
        let id = example.id.filter(|_| example.region.is_none());
        let is_indexed =
            id.is_some_and(|id| self.collection().index(method).is_ok_and(|index| index.slot(id).is_some()));
        if is_indexed && !confirms {
            return Ok((QueryPicture { id, row: None }, None));
        }
        let mut kinds = self.kinds_of(method);
        kinds.extend((method == Method::Psnr).then(|| self.collection().settings().feature_kind()));
        let file = self.file_of(example).await?;
        let describe_if = async |is_wanted: bool, kinds: Vec<Kind>| {
            if !is_wanted {
                return Ok(None);
            }
            job.describe(file.clone(), example.region, &self.describing(kinds).await?).await.map(Some)
        };
        let (row, query) =
            futures::join!(describe_if(!is_indexed, kinds), describe_if(confirms, vec![Kind::LocalQuery]));
        Ok((QueryPicture { id, row: row? }, query?.map(|bytes| query_from(&bytes)).transpose()?))
    }
}

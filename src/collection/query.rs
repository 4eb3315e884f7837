//! Searching a collection.

use super::dates::Period;
use super::{Collection, CollectionError, Id, MethodIndex};
use crate::distance::Distance;
use crate::methods::Method;
use crate::methods::local::Match;
use crate::methods::psnr::Feature;
use crate::search::{EXCLUDED, Example, Leads, Nearest, Query};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::HashSet;
use std::num::NonZeroU32;
use tsify::Tsify;

/// One example in a request.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct QueryPicture {
    /// Its id, if it is in the collection.
    #[tsify(optional)]
    pub id: Option<Id>,
    /// Its descriptors for the method, and then its feature for `psnr`. Needed unless the index has it.
    #[serde(default, with = "serde_bytes")]
    #[tsify(optional, type = "Uint8Array")]
    pub row: Option<Vec<u8>>,
}

/// A search.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(default)]
#[tsify(rename = "SearchRequest")]
pub struct Request {
    /// How to compare.
    pub method: Method,
    /// Wanted examples.
    pub like: Vec<QueryPicture>,
    /// Unwanted examples.
    pub unlike: Vec<QueryPicture>,
    /// For `codebook`.
    pub distance: Distance,
    /// The most results to give.
    pub limit: usize,
    /// For `psnr`: search only this many nearest clusters.
    #[tsify(type = "number")]
    pub probes: Option<NonZeroU32>,
    /// Compare in full with every record that is searched.
    pub exhaustive: bool,
    /// For methods with a graph: whether to re-rank.
    pub rerank: bool,
    /// Search only this category.
    pub category: Option<String>,
    /// Search only these days.
    #[serde(skip)]
    pub period: Option<Period>,
    /// For methods with a graph: the pictures that local features put first.
    #[serde(skip)]
    pub leads: Option<Leads>,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            method: Method::default(),
            like: Vec::new(),
            unlike: Vec::new(),
            distance: Distance::default(),
            limit: 20,
            probes: None,
            exhaustive: false,
            rerank: true,
            category: None,
            period: None,
            leads: None,
        }
    }
}

/// One result.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Hit {
    /// The picture.
    pub id: Id,
    /// Its path.
    pub path: String,
    /// In the method's own unit.
    pub score: f64,
    /// Its category.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Only if local features confirmed that it shows what the query does.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub found: Option<Match>,
}

/// The answer to a search.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Found {
    /// Nearest first.
    pub hits: Vec<Hit>,
    /// How many records were compared in full.
    pub compared: usize,
}

impl Request {
    /// Calls `run` with this request in the terms of `index`.
    pub(super) fn with_query<T>(
        &self,
        index: &MethodIndex,
        run: impl FnOnce(&Query) -> T,
    ) -> Result<T, CollectionError> {
        fn examples<'a>(pictures: &'a [QueryPicture], index: &MethodIndex, method: Method) -> Option<Vec<Example<'a>>> {
            let feature_bytes = if method == Method::Psnr { size_of::<Feature>() } else { 0 };
            let outside = |row: &'a Vec<u8>| Example::Outside(&row[..row.len() - feature_bytes]);
            let stored = |picture: &QueryPicture| index.slot(picture.id?).map(Example::Stored);
            pictures.iter().map(|picture| stored(picture).or(picture.row.as_ref().map(outside))).collect()
        }
        let like = examples(&self.like, index, self.method).ok_or(CollectionError::NotReady)?;
        let unlike = examples(&self.unlike, index, self.method).ok_or(CollectionError::NotReady)?;
        let distance = if self.method == Method::Codebook { self.distance } else { Distance::Euclidean };
        let leads = self.leads.as_ref().map(|leads| leads.renumbered(|id| index.slot(id)));
        Ok(run(&Query { like: &like, unlike: &unlike, distance, rerank: self.rerank, leads: leads.as_ref() }))
    }
}

impl Collection {
    /// Refuses a request without examples, or with some that are not in the collection.
    pub fn check(&self, request: &Request) -> Result<(), CollectionError> {
        if request.like.is_empty() {
            return Err(CollectionError::NoExample);
        }
        let mut ids = request.like.iter().chain(&request.unlike).filter_map(|picture| picture.id);
        ids.find(|id| self.records.get(*id).is_none()).map_or(Ok(()), |id| Err(CollectionError::NoSuchPicture(id)))
    }

    /// Checks `request`, and readies its method's index for it.
    pub(super) fn prepare(&mut self, request: &Request) -> Result<(), CollectionError> {
        self.check(request)?;
        self.indexes.get_mut(&request.method).ok_or(CollectionError::NotReady)?.follow(self.records.order());
        Ok(())
    }

    /// The pictures nearest to the examples. Stored examples come first.
    pub fn search(&mut self, request: &Request) -> Result<Found, CollectionError> {
        self.prepare(request)?;
        self.search_in(self.index(request.method)?, request)
    }

    /// The same in any `index` that has followed the collection's order.
    pub fn search_in(&self, index: &MethodIndex, request: &Request) -> Result<Found, CollectionError> {
        let ranks = self.searchable(index, request);
        let probed = self.probe(index, request)?;
        request.with_query(index, |query| {
            let mut nearest = Nearest::new(&ranks, request.limit);
            match probed {
                Some(slots) => index.ranker.search(query, slots.into_iter(), request.exhaustive, &mut nearest),
                None => index.ranker.search(query, 0..ranks.len() as u32, request.exhaustive, &mut nearest),
            }
            let compared = nearest.compared;
            let mut found = nearest.into_sorted();
            // An identical picture may sort before the query itself, and a few hundred may crowd it out.
            let own = |example: &Example| if let Example::Stored(slot) = example { Some(*slot) } else { None };
            for slot in query.like.iter().rev().filter_map(own).filter(|slot| ranks[*slot as usize] != EXCLUDED) {
                found.retain(|(other, _)| *other != slot);
                found.insert(0, (slot, index.ranker.own_cost()));
            }
            found.truncate(request.limit);
            let hit = |(slot, cost): (u32, f32)| {
                let record = self.records.at(ranks[slot as usize]);
                let (score, label) = (index.ranker.score_of(cost), self.records.label(record));
                Hit { id: record.id, path: record.path.clone(), score, label, found: None }
            };
            Found { hits: found.into_iter().map(hit).collect(), compared }
        })
    }

    /// The pictures that `request` may find.
    pub fn findable(&mut self, request: &Request) -> Result<HashSet<Id>, CollectionError> {
        self.prepare(request)?;
        let index = self.index(request.method)?;
        let ranks = self.searchable(index, request);
        Ok(index.ids().iter().zip(ranks.iter()).filter(|(_, rank)| **rank != EXCLUDED).map(|(id, _)| *id).collect())
    }

    /// The ranks of the slots that `request` may find.
    fn searchable<'a>(&self, index: &'a MethodIndex, request: &Request) -> Cow<'a, [u32]> {
        let mut ranks = Cow::from(index.ranks());
        if let Some(label) = &request.category {
            let categories = self.records.categories();
            let wanted = categories.labels.iter().position(|other| other == label).map(|category| category as u32);
            let outside = |rank: &&mut u32| **rank != EXCLUDED && Some(categories.of[**rank as usize]) != wanted;
            ranks.to_mut().iter_mut().filter(outside).for_each(|rank| *rank = EXCLUDED);
        }
        if let Some(period) = &request.period {
            let outside = |rank: &&mut u32| **rank != EXCLUDED && !period.contains(self.records.at(**rank));
            ranks.to_mut().iter_mut().filter(outside).for_each(|rank| *rank = EXCLUDED);
        }
        for slot in request.unlike.iter().filter_map(|picture| index.slot(picture.id?)) {
            ranks.to_mut()[slot as usize] = EXCLUDED;
        }
        ranks
    }

    /// For `psnr` with `probes`, the slots of the nearest clusters. Without, all slots are visited in turn: that streams
    /// through memory, which gains more than starting with the near clusters would.
    fn probe(&self, index: &MethodIndex, request: &Request) -> Result<Option<Vec<u32>>, CollectionError> {
        let (Method::Psnr, Some(probes)) = (request.method, request.probes) else { return Ok(None) };
        let table = self.cluster_table()?;
        let order = self.records.order();
        let feature = |picture: &QueryPicture| match picture.id {
            Some(id) => Some(table.features[order.position(id) as usize]),
            None => picture.row.as_ref()?.last_chunk::<{ size_of::<Feature>() }>().map(|bytes| bytemuck::cast(*bytes)),
        };
        let features: Vec<Feature> = request.like.iter().filter_map(feature).collect();
        let positions = table.probe(&features, probes.get() as usize);
        Ok(Some(positions.filter_map(|position| index.slot(order.ids[position as usize])).collect()))
    }
}

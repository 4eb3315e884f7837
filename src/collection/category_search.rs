//! Category search: which category do some examples belong to?

use super::{Collection, CollectionError, MethodIndex, NO_CATEGORY, Request, content_hash};
use crate::methods::Method;
use crate::methods::codebook::global_codebook;
use crate::search::{EXCLUDED, Example, Pairwise, Ranker, Vectors};
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use tsify::Tsify;

/// Methods without global codebooks judge a category by this many of its nearest pictures.
const WITNESSES: usize = 5;

/// One category in the ranking.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct CategoryScore {
    /// Its label.
    pub label: String,
    /// In the method's own unit.
    pub score: f64,
    /// Its number of pictures.
    pub count: usize,
}

impl Collection {
    /// Names each category's global codebook after all that it depends on, so that it follows every change.
    fn category_stamps(&self) -> Vec<String> {
        let settings =
            format!("{} {:?}", Method::Codebook.kinds(self.settings.codebook_size)[0].key(), self.settings.variant);
        let stamp = |members: &Vec<u32>| {
            let ids: Vec<u32> = members.iter().map(|position| self.records.order().ids[*position as usize]).collect();
            format!("{} {settings}", content_hash(bytemuck::cast_slice(&ids)))
        };
        self.records.categories().members.iter().map(stamp).collect()
    }

    fn codebooks(&self) -> Result<&Vectors, CollectionError> {
        let Ranker::Vectors(codebooks) = &self.index(Method::Codebook)?.ranker else {
            return Err(CollectionError::NotReady);
        };
        Ok(codebooks)
    }

    /// For each category without a global codebook: its stamp, and its pictures' codebooks one after another.
    pub fn missing_category_codebooks(&self) -> Result<Vec<(String, Vec<f32>)>, CollectionError> {
        let (index, codebooks) = (self.index(Method::Codebook)?, self.codebooks()?);
        let codebook = |position: &u32| Some(codebooks.get(index.slot(self.records.at(*position).id)? as usize));
        (self.category_stamps().into_iter().zip(&self.records.categories().members))
            .filter(|(stamp, _)| !self.category_codebooks.contains_key(stamp))
            .map(|(stamp, members)| Some((stamp, members.iter().map(codebook).collect::<Option<Vec<_>>>()?.concat())))
            .collect::<Option<_>>()
            .ok_or(CollectionError::NotReady)
    }

    /// Takes global codebooks by stamp.
    pub fn add_category_codebooks(&mut self, codebooks: HashMap<String, Vec<f32>>) {
        self.category_codebooks.extend(codebooks);
    }

    /// Drops outdated global codebooks, and returns the rest.
    pub fn current_category_codebooks(&mut self) -> &HashMap<String, Vec<f32>> {
        let current: HashSet<String> = self.category_stamps().into_iter().collect();
        self.category_codebooks.retain(|stamp, _| current.contains(stamp));
        &self.category_codebooks
    }

    /// All categories, nearest to the examples first.
    pub fn search_categories(&mut self, request: &Request) -> Result<Vec<CategoryScore>, CollectionError> {
        self.prepare(request)?;
        self.search_categories_in(self.index(request.method)?, request)
    }

    /// The same in any `index` that has followed the collection's order.
    pub fn search_categories_in(
        &self,
        index: &MethodIndex,
        request: &Request,
    ) -> Result<Vec<CategoryScore>, CollectionError> {
        let costs = match request.method {
            Method::Codebook => self.global_codebook_distances(request)?,
            _ => self.witness_costs(index, request)?,
        };
        let (categories, ranker) = (self.records.categories(), &index.ranker);
        let mut ranking: Vec<usize> = (0..costs.len()).collect();
        ranking.sort_by(|a, b| costs[*a].total_cmp(&costs[*b]));
        let score = |category: usize| CategoryScore {
            label: categories.labels[category].clone(),
            score: ranker.score_of(costs[category]),
            count: categories.members[category].len(),
        };
        Ok(ranking.into_iter().map(score).collect())
    }

    /// The second paper's proposal.
    fn global_codebook_distances(&self, request: &Request) -> Result<Vec<f32>, CollectionError> {
        let codebooks = self.codebooks()?;
        let global = request.with_query(self.index(Method::Codebook)?, |query| {
            let examples: Vec<Vec<f32>> = query.like.iter().map(|example| codebooks.probe(example)).collect();
            global_codebook(&examples.iter().map(Vec::as_slice).collect::<Vec<_>>(), self.settings.variant)
        })?;
        let distance = |stamp: &String| Some(request.distance.between(&global, self.category_codebooks.get(stamp)?));
        self.category_stamps().iter().map(distance).collect::<Option<_>>().ok_or(CollectionError::NotReady)
    }

    /// The mean cost of each category's nearest pictures, the examples themselves aside where it has others.
    fn witness_costs(&self, index: &MethodIndex, request: &Request) -> Result<Vec<f32>, CollectionError> {
        let categories = self.records.categories();
        let mut witnesses = vec![Vec::new(); categories.labels.len()];
        request.with_query(index, |query| {
            let mut costs = Vec::new();
            index.ranker.costs(query, &mut costs);
            for (slot, (rank, cost)) in (0..).zip(index.ranks().iter().zip(costs)) {
                let is_example =
                    query.like.iter().any(|example| matches!(example, Example::Stored(own) if *own == slot));
                if *rank != EXCLUDED && categories.of[*rank as usize] != NO_CATEGORY {
                    witnesses[categories.of[*rank as usize] as usize].push((is_example, cost));
                }
            }
        })?;
        let mean = |mut costs: Vec<(bool, f32)>| {
            costs.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let others = costs.iter().filter(|(is_example, _)| !is_example).count();
            costs.truncate(others.clamp(1, WITNESSES));
            let total: f32 = costs.iter().map(|(_, cost)| cost).sum();
            if costs.is_empty() { f32::INFINITY } else { total / costs.len() as f32 }
        };
        Ok(witnesses.into_iter().map(mean).collect())
    }
}

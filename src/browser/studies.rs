//! Bindings for work on a whole collection: evaluation, experiments, the overview and the search for copies.

use super::collection::Core;
use super::indexes::{Index, Rows};
use super::{Outcome, from_js, to_js};
use crate::collection::{ClusterCount, Id};
use crate::evaluation::category_experiment::{self, CategoryExperiment, Grid, Relevance};
use crate::evaluation::{self, Scoring, Subset, Tally};
use crate::kmeans::{KMeans, UNTIL_SETTLED};
use crate::methods::codebook::Variant;
use crate::methods::psnr::Feature;
use crate::{copies, graph, lessons};
use std::collections::HashMap;
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

fn features(rows: &Rows) -> Vec<Feature> {
    bytemuck::pod_collect_to_vec(rows.0.bytes())
}

#[wasm_bindgen]
impl Core {
    /// The pictures of the first `count` categories, or all.
    pub fn subset(&self, count: Option<usize>) -> Outcome<Ts<Subset>> {
        Ok(Ts::from_rust(&Subset::of(&self.0.records, count))?)
    }

    /// The second paper's grid, shrunk to fit.
    #[wasm_bindgen(unchecked_return_type = "Grid | undefined")]
    pub fn grid(&self) -> Outcome<JsValue> {
        to_js(&Grid::fitting(&Subset::of(&self.0.records, None)))
    }
}

/// One method on one subset.
#[wasm_bindgen]
pub struct Trial(evaluation::Trial, Option<CategoryExperiment>);

#[wasm_bindgen]
impl Trial {
    /// Takes the index of the subset's pictures and, for `psnr`, their features.
    #[wasm_bindgen(constructor)]
    pub fn new(subset: Ts<Subset>, index: Index, plane: Option<Rows>) -> Outcome<Trial> {
        let trial =
            evaluation::Trial::new(subset.to_rust()?, index.0, plane.as_ref().map(features).unwrap_or_default());
        Ok(Self(trial.ok_or_else(|| JsError::new("The collection changed meanwhile. Run it again."))?, None))
    }

    /// Scores the queries from `start` up to `end`.
    pub fn tally(&self, scoring: Ts<Scoring>, start: u32, end: u32) -> Outcome<Vec<u8>> {
        Ok(postcard::to_allocvec(&self.0.tally(from_js(scoring.into())?, start..end))?)
    }

    /// Sums tallies.
    #[wasm_bindgen(unchecked_return_type = "Scores")]
    pub fn scores(&self, tallies: Vec<js_sys::Uint8Array>) -> Outcome<JsValue> {
        let tallies =
            tallies.iter().map(|bytes| postcard::from_bytes(&bytes.to_vec())).collect::<Result<Vec<Tally>, _>>()?;
        to_js(&self.0.scores(&tallies))
    }

    /// One draw of the second paper's category search. All draws of a trial share their settings.
    #[wasm_bindgen(js_name = drawCategories, unchecked_return_type = "Relevance[]")]
    pub fn draw_categories(
        &mut self,
        grid: Ts<Grid>,
        variant: Ts<Variant>,
        seed: u32,
        number: u32,
    ) -> Outcome<JsValue> {
        let (grid, variant) = (grid.to_rust()?, from_js(variant.into())?);
        to_js(&self.1.get_or_insert_with(|| CategoryExperiment::new(grid, variant, seed)).draw(&self.0, number))
    }

    /// One column of the first paper's timings.
    #[wasm_bindgen(js_name = timeSearches, unchecked_return_type = "ClusterRun")]
    pub fn time_searches(&self, k: Option<usize>, exhaustive: bool, seed: u32) -> Outcome<JsValue> {
        to_js(&self.0.time_searches(k, exhaustive, seed, &|| now()))
    }
}

/// Each cell's mean over some draws.
#[wasm_bindgen(js_name = meanRelevance, unchecked_return_type = "Relevance[]")]
pub fn mean_relevance(#[wasm_bindgen(unchecked_param_type = "Relevance[][]")] draws: JsValue) -> Outcome<JsValue> {
    to_js(&category_experiment::mean(&from_js::<Vec<Vec<Relevance>>>(draws)?))
}

/// Every step of K-means on the PSNR plane.
#[wasm_bindgen(js_name = kmeansLesson, unchecked_return_type = "KMeansLesson")]
pub fn kmeans_lesson(plane: &Rows, k: Ts<ClusterCount>, seed: Option<u32>) -> Outcome<JsValue> {
    to_js(&lessons::kmeans_lesson(&features(plane), from_js::<ClusterCount>(k.into())?.get(), seed))
}

/// K-means from given centroids, until no point moves.
#[wasm_bindgen(unchecked_return_type = "Clustering")]
pub fn kmeans(points: &[f32], dimensions: usize, centroids: Vec<f32>) -> Outcome<JsValue> {
    let fits = |values: &[f32]| {
        !values.is_empty() && values.len().is_multiple_of(dimensions) && values.iter().all(|v| v.is_finite())
    };
    if !fits(points) || !fits(&centroids) {
        return Err(JsError::new("Points and centroids must be whole vectors of finite numbers"));
    }
    to_js(&KMeans::new(points, dimensions, centroids).run(UNTIL_SETTLED))
}

#[wasm_bindgen]
impl Index {
    /// K-means groups, largest first, each starting with its most typical picture.
    #[wasm_bindgen(unchecked_return_type = "Id[][]")]
    pub fn groups(&self, k: Ts<ClusterCount>) -> Outcome<JsValue> {
        let groups = graph::overview::groups(self.graph()?, from_js::<ClusterCount>(k.into())?.get());
        let ids = |slots: &Vec<u32>| slots.iter().map(|slot| self.0.ids()[*slot as usize]).collect::<Vec<Id>>();
        to_js(&groups.iter().map(ids).collect::<Vec<_>>())
    }

    /// The picture in each slot.
    pub fn ids(&self) -> Vec<Id> {
        self.0.ids().to_vec()
    }

    /// Each slot's x and y on the map.
    pub fn map(&self) -> Outcome<Vec<f32>> {
        Ok(graph::overview::map(self.graph()?).into_flattened())
    }

    /// Likely shots of one thing, most alike first, and the pairs among `signatures` that may be copies.
    #[wasm_bindgen(js_name = suspects, unchecked_return_type = "[[Id, Id][], Candidate[]]")]
    pub fn suspects(&self, signatures: &Rows) -> Outcome<JsValue> {
        let mut pairs = self.graph()?.similar_pairs(graph::SAME_SUBJECT);
        pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
        let (slots, ids) = (self.0.ids(), signatures.0.ids());
        let similar: Vec<[Id; 2]> = pairs.iter().map(|(a, b, _)| [slots[*a as usize], slots[*b as usize]]).collect();
        let rows: HashMap<Id, u32> = ids.iter().copied().zip(0..).collect();
        let hints: Vec<[u32; 2]> = similar.iter().filter_map(|[a, b]| Some([*rows.get(a)?, *rows.get(b)?])).collect();
        let mut candidates = copies::candidates(signatures.0.bytes(), &hints);
        for candidate in &mut candidates {
            (candidate.first, candidate.second) = (ids[candidate.first as usize], ids[candidate.second as usize]);
        }
        to_js(&(similar, candidates))
    }
}

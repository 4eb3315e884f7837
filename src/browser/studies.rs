//! Bindings for evaluation, the papers' experiments and the lessons.

use super::host::Content;
use super::job::Job;
use super::library::Library;
use super::{Outcome, from_js, stopwatch, to_js};
use crate::collection::{ClusterCount, MethodIndex};
use crate::evaluation::category_experiment::{self, CategoryExperiment, Grid, Relevance};
use crate::evaluation::statistics::PairedTest;
use crate::evaluation::{self, Benchmark, Scoring, Subset, Tally};
use crate::kmeans::{KMeans, UNTIL_SETTLED};
use crate::lessons;
use crate::library::{Gathered, LibraryError, method_named, own_index, rows_from, stored_graph};
use crate::methods::Method;
use crate::methods::codebook::{CodebookSize, Variant};
use crate::methods::psnr::Feature;
use crate::own::Ranking;
use crate::search::{Leads, Ranker, Rows};
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// Copies gathered descriptors into this worker's core.
pub(super) fn rows_of(Gathered { ids, kinds, stored }: Gathered<Content>) -> Outcome<Rows> {
    rows_from(ids, &kinds, stored.into_iter().map(|row| Uint8Array::from(row.0).to_vec()))
}

fn features(gathered: Gathered<Content>) -> Outcome<Vec<Feature>> {
    Ok(bytemuck::pod_collect_to_vec(rows_of(gathered)?.bytes()))
}

/// A stored graph, descriptors to index, or the numbers of one of the user's methods.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum IndexSource {
    Graph(#[tsify(type = "Uint8Array")] Content),
    Descriptors(Method, #[tsify(type = "Gathered<Uint8Array>")] Gathered<Content>),
    Own(#[tsify(type = "Uint8Array")] Content),
}

/// What a [`Trial`] is made from.
#[derive(Serialize, Deserialize, Tsify)]
pub struct TrialSource {
    subset: Subset,
    index: IndexSource,
    /// For `psnr`.
    #[tsify(optional, type = "Gathered<Uint8Array>")]
    features: Option<Gathered<Content>>,
}

/// The method that scripts call `name`.
#[wasm_bindgen(js_name = methodNamed)]
pub fn checked_method(name: &str) -> Outcome<Ts<Method>> {
    super::typed(&method_named(name)?)
}

#[wasm_bindgen]
impl Library {
    /// The number of categories that can be scored.
    #[wasm_bindgen(js_name = scorableCategories)]
    pub fn scorable_categories(&self) -> usize {
        Subset::of(&self.0.collection().records, None).labels.len()
    }

    /// The second paper's grid, shrunk to fit.
    #[wasm_bindgen(unchecked_return_type = "Grid | undefined")]
    pub fn grid(&self) -> Outcome<JsValue> {
        to_js(&Grid::fitting(&Subset::of(&self.0.collection().records, None)))
    }

    /// Every picture's place on the PSNR plane.
    #[wasm_bindgen(unchecked_return_type = "Gathered<Uint8Array>")]
    pub async fn features(&self, job: Job) -> Outcome<JsValue> {
        let feature = self.0.collection().settings().feature_kind();
        to_js(&self.0.gather_all(&job, vec![feature]).await?)
    }

    /// What local features find for the queries of `subset` from `start` up to `end`.
    #[wasm_bindgen(js_name = confirmEach, unchecked_return_type = "Leads[]")]
    pub async fn confirm_each(&self, job: Job, subset: Ts<Subset>, start: u32, end: u32) -> Outcome<JsValue> {
        let subset: Subset = from_js(subset)?;
        let queries: Vec<_> =
            subset.queries_in(start..end).iter().map(|query| subset.ids[query.slot as usize]).collect();
        to_js(&self.0.confirm_each(&job, &queries, &subset.ids).await?)
    }

    /// The pictures and queries of a trial on the first so many `categories`, or on all pictures.
    pub fn subset(&self, categories: Option<usize>, benchmark: Ts<Benchmark>) -> Outcome<Ts<Subset>> {
        super::typed(&self.subset_under(&from_js(benchmark)?, categories)?)
    }

    fn subset_under(&self, benchmark: &Benchmark, categories: Option<usize>) -> Outcome<Subset> {
        benchmark.subset(&self.0.collection().records, categories).map_err(LibraryError::Refused)
    }

    /// What a trial of one of the user's methods is made from.
    #[wasm_bindgen(js_name = ownTrialSource)]
    pub async fn own_trial_source(
        &self,
        name: String,
        categories: Option<usize>,
        benchmark: Ts<Benchmark>,
    ) -> Outcome<Ts<TrialSource>> {
        let subset = self.subset_under(&from_js(benchmark)?, categories)?;
        let index = IndexSource::Own(self.0.method_for(&name, &subset.ids).await?);
        super::typed(&TrialSource { subset, index, features: None })
    }

    /// What a trial of `method` on the first so many `categories`, or on all pictures, is made from.
    #[wasm_bindgen(js_name = trialSource)]
    pub async fn trial_source(
        &self,
        job: Job,
        method: Ts<Method>,
        size: Option<Ts<CodebookSize>>,
        categories: Option<usize>,
        benchmark: Ts<Benchmark>,
    ) -> Outcome<Ts<TrialSource>> {
        let (library, method): (_, Method) = (&self.0, from_js(method)?);
        let settings = library.collection().settings().clone();
        let kinds = method.kinds(size.map(from_js).transpose()?.unwrap_or(settings.codebook_size));
        let feature = Vec::from_iter((method == Method::Psnr).then(|| settings.feature_kind()));
        // Describing comes first, as it may find that some pictures are lost.
        let wanted =
            library.collection().records.segments_of(&Subset::of(&library.collection().records, categories).ids);
        library.describe(&job, &[&kinds[..], &feature].concat(), &wanted).await?;
        let subset = self.subset_under(&from_js(benchmark)?, categories)?;
        let features =
            if feature.is_empty() { None } else { Some(library.gather(&job, subset.ids.clone(), feature).await?) };
        let index = match method.recipe() {
            None => IndexSource::Descriptors(method, library.gather(&job, subset.ids.clone(), kinds).await?),
            Some(_) if subset.ids.len() == library.state().count => {
                IndexSource::Graph(library.graph(&job, method).await?)
            }
            // Fewer categories get a graph of their own, as if only they had been imported.
            Some(_) => IndexSource::Graph(
                library.gather(&job, subset.ids.clone(), kinds).await?.into_graph(&job, method).await?,
            ),
        };
        super::typed(&TrialSource { subset, index, features })
    }
}

/// One method on one subset.
#[wasm_bindgen]
pub struct Trial(evaluation::Trial, Option<CategoryExperiment>);

#[wasm_bindgen]
impl Trial {
    /// Indexes the subset's pictures.
    #[wasm_bindgen(constructor)]
    pub fn new(source: Ts<TrialSource>) -> Outcome<Trial> {
        let TrialSource { subset, index, features: plane } = from_js(source)?;
        let index = match index {
            IndexSource::Graph(stored) => stored_graph(&Uint8Array::from(stored.0).to_vec())?,
            IndexSource::Descriptors(method, gathered) => MethodIndex::build(method, &rows_of(gathered)?, &mut |_| ()),
            IndexSource::Own(stored) => {
                let ranking = Ranking::new(own_index(&Uint8Array::from(stored.0).to_vec())?);
                MethodIndex::new(Ranker::Own(Box::new(ranking)), &subset.ids)
            }
        };
        let trial = evaluation::Trial::new(subset, index, plane.map(features).transpose()?.unwrap_or_default());
        Ok(Self(trial.ok_or(LibraryError::Changed)?, None))
    }

    /// Scores the queries from `start` up to `end`.
    pub fn tally(
        &self,
        scoring: Ts<Scoring>,
        start: u32,
        end: u32,
        #[wasm_bindgen(unchecked_param_type = "Leads[]")] leads: JsValue,
    ) -> Outcome<Vec<u8>> {
        Ok(postcard::to_allocvec(&self.0.tally_led(from_js(scoring)?, start..end, &from_js::<Vec<Leads>>(leads)?))?)
    }

    /// The lines of a TREC run for the same queries.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn run(
        &self,
        scoring: Ts<Scoring>,
        start: u32,
        end: u32,
        #[wasm_bindgen(unchecked_param_type = "Leads[]")] leads: JsValue,
        depth: usize,
        tag: &str,
    ) -> Outcome<Vec<u8>> {
        Ok(self.0.run(from_js(scoring)?, start..end, &from_js::<Vec<Leads>>(leads)?, depth, tag).into_bytes())
    }

    /// Its descriptors as an NPZ file.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn npz(&self) -> Outcome<Vec<u8>> {
        self.0.npz().map_err(|error| LibraryError::Failed(format!("The NPZ file cannot be written ({error})")))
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
        let (grid, variant) = (from_js(grid)?, from_js(variant)?);
        to_js(&self.1.get_or_insert_with(|| CategoryExperiment::new(grid, variant, seed)).draw(&self.0, number))
    }

    /// One column of the first paper's timings.
    #[wasm_bindgen(js_name = timeSearches, unchecked_return_type = "ClusterRun")]
    pub fn time_searches(&self, k: Option<usize>, exhaustive: bool, seed: u32) -> Outcome<JsValue> {
        to_js(&self.0.time_searches(k, exhaustive, seed, &stopwatch))
    }
}

/// The judgements by which the queries of `subset` are scored, as TREC qrels.
#[wasm_bindgen(js_name = qrelsOf)]
pub fn qrels_of(subset: Ts<Subset>) -> Outcome<String> {
    Ok(from_js::<Subset>(subset)?.qrels())
}

/// Refuses a TREC run that cannot be written.
#[wasm_bindgen(js_name = checkRun)]
pub fn check_run(subset: Ts<Subset>, depth: usize, tag: &str) -> Outcome<()> {
    from_js::<Subset>(subset)?.check_run(depth, tag).map_err(LibraryError::Refused)
}

/// A paired t-test of two runs' figures for the same queries.
#[wasm_bindgen(js_name = pairedTest)]
pub fn paired_test(own: &[f64], other: &[f64]) -> Outcome<Ts<PairedTest>> {
    super::typed(&PairedTest::new(own, other))
}

/// Each cell's mean over some draws.
#[wasm_bindgen(js_name = meanRelevance, unchecked_return_type = "Relevance[]")]
pub fn mean_relevance(#[wasm_bindgen(unchecked_param_type = "Relevance[][]")] draws: JsValue) -> Outcome<JsValue> {
    to_js(&category_experiment::mean(&from_js::<Vec<Vec<Relevance>>>(draws)?))
}

/// Every step of K-means on the PSNR plane.
#[wasm_bindgen(js_name = kmeansLesson, unchecked_return_type = "KMeansLesson")]
pub fn kmeans_lesson(
    #[wasm_bindgen(unchecked_param_type = "Gathered<Uint8Array>")] plane: JsValue,
    k: Ts<ClusterCount>,
    seed: Option<u32>,
) -> Outcome<JsValue> {
    to_js(&lessons::kmeans_lesson(&features(from_js(plane)?)?, from_js::<ClusterCount>(k)?.get(), seed))
}

/// K-means from given centroids, until no point moves.
#[wasm_bindgen(unchecked_return_type = "Clustering")]
pub fn kmeans(points: &[f32], dimensions: usize, centroids: Vec<f32>) -> Outcome<JsValue> {
    let fits = |values: &[f32]| {
        !values.is_empty() && values.len().is_multiple_of(dimensions) && values.iter().all(|v| v.is_finite())
    };
    if !fits(points) || !fits(&centroids) {
        return Err(LibraryError::refused("Points and centroids must be whole vectors of finite numbers"));
    }
    to_js(&KMeans::new(points, dimensions, centroids).run(UNTIL_SETTLED))
}

//! Bindings for descriptors, indexes and searches. An answer is `undefined` while its index is not ready.

use super::collection::Core;
use super::{Outcome, from_js, kinds_of, to_js};
use crate::collection::{CollectionError, Id, MethodIndex};
use crate::methods::codebook::{self, CodebookSize, DIMENSIONS};
use crate::methods::{Kind, Method};
use crate::{graph, search};
use serde::Serialize;
use std::collections::HashMap;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

fn when_ready<T: Serialize>(answer: Result<T, CollectionError>) -> Outcome<JsValue> {
    match answer {
        Err(CollectionError::NotReady) => Ok(JsValue::UNDEFINED),
        other => to_js(&other?),
    }
}

fn keys(kinds: Vec<Kind>) -> Vec<String> {
    kinds.iter().map(Kind::key).collect()
}

/// Every method, in the order of the menus.
#[wasm_bindgen(unchecked_return_type = "MethodInfo[]")]
pub fn methods() -> Outcome<JsValue> {
    to_js(&Method::ALL.map(Method::info))
}

/// The length of a descriptor of this kind, or `undefined` if the kind is outdated.
#[wasm_bindgen(js_name = descriptorBytes)]
pub fn descriptor_bytes(kind: &str) -> Option<usize> {
    Kind::from_key(kind).map(|kind| kind.bytes())
}

/// Names all that a stored graph of `method` depends on, or is `undefined` if the method has no graph.
#[wasm_bindgen(js_name = graphVersion)]
pub fn graph_version(method: Ts<Method>) -> Outcome<Option<String>> {
    let method: Method = from_js(method.into())?;
    let version = |_| format!("{} {}", graph::VERSION, keys(method.kinds(CodebookSize::default())).join(" "));
    Ok(method.recipe().map(version))
}

/// The global codebook of pictures whose `codebooks` follow one another.
#[wasm_bindgen(js_name = globalCodebook)]
pub fn global_codebook(codebooks: &[f32], size: usize, variant: Ts<codebook::Variant>) -> Outcome<Vec<f32>> {
    Ok(codebook::global_codebook(&codebooks.chunks(size * DIMENSIONS).collect::<Vec<_>>(), variant.to_rust()?))
}

/// The descriptors that a collection's settings call for.
#[derive(Serialize, Tsify)]
pub struct Kinds {
    feature: String,
    network: String,
    signature: String,
    /// Computed during an import.
    quick: Vec<String>,
    /// Computed by the background job.
    slow: Vec<String>,
}

/// Descriptors gathered for chosen records.
#[wasm_bindgen]
pub struct Rows(pub(super) search::Rows);

#[wasm_bindgen]
impl Rows {
    /// Blank rows for `ids`.
    #[wasm_bindgen(constructor)]
    pub fn new(ids: Vec<Id>, kinds: Vec<String>) -> Outcome<Rows> {
        Ok(Self(search::Rows::new(ids, &kinds_of(&kinds)?)))
    }

    /// Takes the wanted ones among the descriptors of `ids`, which are of kind number `column`.
    pub fn fill(&mut self, column: usize, ids: &[Id], descriptors: &[u8]) {
        self.0.fill(column, ids, descriptors);
    }

    /// Whether every row has been filled.
    #[wasm_bindgen(js_name = isComplete)]
    pub fn is_complete(&self) -> bool {
        self.0.is_complete()
    }
}

/// One method's index.
#[wasm_bindgen]
pub struct Index(pub(super) MethodIndex);

#[wasm_bindgen]
impl Index {
    /// Indexes `rows`.
    pub fn build(
        method: Ts<Method>,
        rows: &Rows,
        #[wasm_bindgen(unchecked_param_type = "(fraction: number) => void")] report: &js_sys::Function,
    ) -> Outcome<Index> {
        let mut progress = |fraction: f32| drop(report.call1(&JsValue::NULL, &fraction.into()));
        Ok(Self(MethodIndex::build(method.to_rust()?, &rows.0, &mut progress)))
    }

    /// Reads a stored graph, unless it is damaged.
    pub fn load(bytes: &[u8]) -> Option<Index> {
        MethodIndex::from_bytes(bytes).map(Self)
    }

    pub(super) fn graph(&self) -> Outcome<&graph::Index> {
        self.0.graph().ok_or_else(|| JsError::new("This method has no graph"))
    }

    /// The stored form of a graph.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn bytes(&self) -> Vec<u8> {
        self.0.to_bytes().unwrap_or_default()
    }
}

#[wasm_bindgen]
impl Core {
    /// The descriptors that the settings call for.
    #[wasm_bindgen(unchecked_return_type = "Kinds")]
    pub fn kinds(&self) -> Outcome<JsValue> {
        to_js(&Kinds {
            feature: self.0.settings().feature_kind().key(),
            network: Kind::Network.key(),
            signature: Kind::Signature.key(),
            quick: keys(self.0.settings().quick_kinds()),
            slow: keys(vec![self.0.settings().feature_kind(), Kind::Vocabulary, Kind::Network, Kind::Signature]),
        })
    }

    /// The descriptors that make up a row of `method`, at the collection's codebook size or at `size`.
    #[wasm_bindgen(js_name = kindsFor)]
    pub fn kinds_for(&self, method: Ts<Method>, size: Option<Ts<CodebookSize>>) -> Outcome<Vec<String>> {
        let size = size.map(|size| from_js(size.into())).transpose()?.unwrap_or(self.0.settings().codebook_size);
        Ok(keys(from_js::<Method>(method.into())?.kinds(size)))
    }

    /// Takes an index, in place of any earlier one.
    #[wasm_bindgen(js_name = setIndex)]
    pub fn set_index(&mut self, method: Ts<Method>, index: Index) -> Outcome<()> {
        self.0.set_index(method.to_rust()?, index.0);
        Ok(())
    }

    /// Whether an index is loaded.
    #[wasm_bindgen(js_name = hasIndex)]
    pub fn has_index(&self, method: Ts<Method>) -> Outcome<bool> {
        Ok(self.0.index(method.to_rust()?).is_ok())
    }

    /// Whether an index has the picture `id`.
    #[wasm_bindgen(js_name = isIndexed)]
    pub fn is_indexed(&self, method: Ts<Method>, id: Id) -> Outcome<bool> {
        Ok(self.0.index(method.to_rust()?).is_ok_and(|index| index.slot(id).is_some()))
    }

    /// Frees an index.
    #[wasm_bindgen(js_name = dropIndex)]
    pub fn drop_index(&mut self, method: Ts<Method>) -> Outcome<()> {
        self.0.drop_index(method.to_rust()?);
        Ok(())
    }

    /// Adds `rows` to an index.
    #[wasm_bindgen(js_name = extendIndex)]
    pub fn extend_index(&mut self, method: Ts<Method>, rows: &Rows) -> Outcome<()> {
        self.0.extend_index(method.to_rust()?, &rows.0);
        Ok(())
    }

    /// The pictures that an index lacks.
    pub fn unindexed(&self, method: Ts<Method>) -> Outcome<Vec<Id>> {
        Ok(self.0.unindexed(method.to_rust()?))
    }

    /// Searches.
    #[wasm_bindgen(unchecked_return_type = "Found | undefined")]
    pub fn search(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "SearchRequest")] request: JsValue,
    ) -> Outcome<JsValue> {
        when_ready(self.0.search(&from_js(request)?))
    }

    /// Ranks the categories.
    #[wasm_bindgen(js_name = searchCategories, unchecked_return_type = "CategoryScore[] | undefined")]
    pub fn search_categories(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "SearchRequest")] request: JsValue,
    ) -> Outcome<JsValue> {
        when_ready(self.0.search_categories(&from_js(request)?))
    }

    /// For each category without a global codebook: its stamp, and its pictures' codebooks.
    #[wasm_bindgen(js_name = missingCategoryCodebooks, unchecked_return_type = "[string, Float32Array][]")]
    pub fn missing_category_codebooks(&self) -> js_sys::Array {
        let missing = self.0.missing_category_codebooks().unwrap_or_default();
        let pair = |(stamp, values): &(String, Vec<f32>)| {
            js_sys::Array::of2(&stamp.into(), &js_sys::Float32Array::from(&values[..]))
        };
        missing.iter().map(pair).collect()
    }

    /// Takes a category's global codebook.
    #[wasm_bindgen(js_name = addCategoryCodebook)]
    pub fn add_category_codebook(&mut self, stamp: String, codebook: Vec<f32>) {
        self.0.add_category_codebooks(HashMap::from([(stamp, codebook)]));
    }

    /// The stored form of the current categories' global codebooks.
    #[wasm_bindgen(js_name = saveCategoryCodebooks)]
    pub fn save_category_codebooks(&mut self) -> Outcome<Vec<u8>> {
        Ok(postcard::to_allocvec(self.0.current_category_codebooks())?)
    }

    /// Takes stored global codebooks, unless they are damaged.
    #[wasm_bindgen(js_name = loadCategoryCodebooks)]
    pub fn load_category_codebooks(&mut self, stored: &[u8]) {
        self.0.add_category_codebooks(postcard::from_bytes(stored).unwrap_or_default());
    }

    /// Whether the cluster table is up to date.
    #[wasm_bindgen(js_name = hasClusters)]
    pub fn has_clusters(&self) -> bool {
        self.0.cluster_table().is_ok()
    }

    /// Fits the cluster table, and gives its stored form.
    #[wasm_bindgen(js_name = fitClusters)]
    pub fn fit_clusters(&mut self, features: &Rows) -> Option<Vec<u8>> {
        self.0.fit_clusters(&features.0).ok()
    }

    /// Takes a stored cluster table.
    #[wasm_bindgen(js_name = loadClusters)]
    pub fn load_clusters(&mut self, stored: &[u8]) {
        self.0.load_clusters(stored);
    }

    /// The cluster table as users see it.
    #[wasm_bindgen(js_name = clusterReport, unchecked_return_type = "ClusterReport | undefined")]
    pub fn cluster_report(&self) -> Outcome<JsValue> {
        when_ready(self.0.cluster_report())
    }
}

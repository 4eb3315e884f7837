//! Bindings for the user's own methods, and for what their code may call.

use super::host::Content;
use super::library::Library;
use super::pictures::Pixels;
use super::{Outcome, from_js, to_js, typed};
use crate::collection::{Id, QueryPicture};
use crate::exchange::vector_file;
use crate::kmeans::seeding::evenly_spaced;
use crate::library::{self, LibraryError, OwnResult, SearchOptions, own_index};
use crate::own::{self, Metric, OwnMethod, Ranking};
use js_sys::Function;
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// A method's numbers as its code gives them.
#[wasm_bindgen]
pub struct MethodDraft {
    draft: own::Draft,
    library: Library,
    count: usize,
}

#[wasm_bindgen]
impl MethodDraft {
    /// Takes a picture's vector.
    pub fn add(&mut self, id: Id, vector: &[f32]) -> Outcome<()> {
        let collection = self.library.0.collection();
        let record = collection.records.get(id).ok_or(LibraryError::Changed)?;
        self.draft.add(record, vector, self.count).map_err(LibraryError::Refused)
    }

    /// The vectors so far, one after another.
    pub fn values(&self) -> Vec<f32> {
        self.draft.values().to_vec()
    }

    /// Takes the next picture's distance to every picture.
    #[wasm_bindgen(js_name = addDistances)]
    pub fn add_distances(&mut self, row: &[f32]) -> Outcome<()> {
        self.draft.add_distances(row).map_err(LibraryError::Refused)
    }

    /// The stored form of its index for the pictures of `ids`, yet to be linked.
    pub fn finish(&mut self, ids: Vec<Id>) -> Outcome<Vec<u8>> {
        let collection = self.library.0.collection();
        let pictures = ids.iter().filter_map(|id| collection.records.get(*id));
        Ok(std::mem::take(&mut self.draft).finish(pictures).map_err(LibraryError::Refused)?.to_bytes())
    }
}

/// Refuses a file of vectors by its size, before it is read.
#[wasm_bindgen(js_name = checkVectorsSize)]
pub fn check_vectors_size(bytes: f64) -> Outcome<()> {
    vector_file::check_size(bytes as u64).map_err(LibraryError::Refused)
}

/// Refuses a region that covers nothing.
#[wasm_bindgen(js_name = checkRegion)]
pub fn check_region(#[wasm_bindgen(unchecked_param_type = "Region")] region: JsValue) -> Outcome<()> {
    library::check_region(from_js(region)?)
}

fn examples(like: JsValue, unlike: JsValue) -> Outcome<[Vec<QueryPicture>; 2]> {
    Ok([from_js(like)?, from_js(unlike)?])
}

#[wasm_bindgen]
impl Library {
    /// Refuses a method before any work is done for it.
    #[wasm_bindgen(js_name = checkMethod)]
    pub fn check_method(&self, name: &str, source: Option<String>) -> Outcome<()> {
        self.0.check_method(name, source.as_deref())
    }

    /// An empty draft for all pictures.
    #[wasm_bindgen(js_name = draftMethod)]
    pub fn draft_method(&self, metric: Ts<Metric>) -> Outcome<MethodDraft> {
        let count = self.0.collection().records.count();
        let draft = own::Draft::new(from_js(metric)?, count).map_err(LibraryError::Refused)?;
        Ok(MethodDraft { draft, library: Library(self.0.clone()), count })
    }

    /// The stored form of the index of a file of vectors, yet to be linked.
    #[wasm_bindgen(js_name = readVectors)]
    pub fn read_vectors(&self, file: Vec<u8>, metric: Ts<Metric>) -> Outcome<Vec<u8>> {
        let records = &self.0.collection().records;
        Ok(vector_file::index(file, records, from_js(metric)?).map_err(LibraryError::Refused)?.to_bytes())
    }

    /// Keeps a method with the stored form of its linked index.
    #[wasm_bindgen(js_name = setMethod)]
    pub async fn set_method(
        &self,
        name: String,
        source: Option<String>,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] index: JsValue,
    ) -> Outcome<Ts<OwnMethod>> {
        typed(&self.0.set_method(&name, source, Content(index)).await?)
    }

    /// Deletes a method.
    #[wasm_bindgen(js_name = removeMethod)]
    pub async fn remove_method(&self, name: String) -> Outcome<()> {
        self.0.remove_method(&name).await
    }

    /// The pictures that a method has no vector for.
    #[wasm_bindgen(js_name = lackingInMethod)]
    pub async fn lacking_in_method(&self, name: String) -> Outcome<Vec<Id>> {
        self.0.lacking_in_method(&name).await
    }

    /// The vectors that a method searches among.
    #[wasm_bindgen(js_name = methodVectors)]
    pub async fn method_vectors(&self, name: String) -> Outcome<Vec<f32>> {
        self.0.method_vectors(&name).await
    }

    /// The stored form of a method's index for `ids` alone.
    #[wasm_bindgen(js_name = methodFor, unchecked_return_type = "Uint8Array")]
    pub async fn method_for(&self, name: String, ids: Vec<Id>) -> Outcome<JsValue> {
        Ok(self.0.method_for(&name, &ids).await?.0)
    }

    /// The pictures nearest to those of `like` by a method of the user's.
    #[wasm_bindgen(js_name = searchOwn)]
    pub async fn search_own(
        &self,
        name: String,
        #[wasm_bindgen(unchecked_param_type = "QueryPicture[]")] like: JsValue,
        #[wasm_bindgen(unchecked_param_type = "QueryPicture[]")] unlike: JsValue,
        options: Ts<SearchOptions>,
    ) -> Outcome<Ts<OwnResult>> {
        typed(&self.0.search_own(&name, examples(like, unlike)?, &from_js(options)?).await?)
    }

    /// All categories by such a method, nearest first.
    #[wasm_bindgen(js_name = searchOwnCategories, unchecked_return_type = "CategoryScore[]")]
    pub async fn search_own_categories(
        &self,
        name: String,
        #[wasm_bindgen(unchecked_param_type = "QueryPicture[]")] like: JsValue,
        #[wasm_bindgen(unchecked_param_type = "QueryPicture[]")] unlike: JsValue,
        options: Ts<SearchOptions>,
    ) -> Outcome<JsValue> {
        to_js(&self.0.search_own_categories(&name, examples(like, unlike)?, &from_js(options)?).await?)
    }
}

/// Finds each picture's neighbours in the stored form of an index.
#[wasm_bindgen(js_name = linkMethod)]
pub fn link_method(
    stored: Vec<u8>,
    #[wasm_bindgen(unchecked_param_type = "(done: number, total: number) => void")] report: Function,
) -> Outcome<Vec<u8>> {
    const PICTURES_PER_REPORT: usize = 64;
    let mut index = own_index(&stored)?;
    drop(stored);
    let total = index.count();
    index.link(&mut |done| {
        if done.is_multiple_of(PICTURES_PER_REPORT) {
            drop(report.call2(&JsValue::NULL, &done.into(), &total.into()));
        }
    });
    Ok(index.to_bytes())
}

/// The x and y of each picture in the stored form of an index.
#[wasm_bindgen(js_name = mapMethod)]
pub fn map_method(stored: &[u8]) -> Outcome<Vec<f32>> {
    Ok(Ranking::new(own_index(stored)?).map().into_flattened())
}

/// The first paper's initial centroids.
#[wasm_bindgen(js_name = initialCentroids)]
pub fn initial_centroids(points: &[f32], dimensions: usize, k: usize) -> Vec<f32> {
    evenly_spaced(points, dimensions.max(1), k)
}

#[wasm_bindgen]
impl Pixels {
    /// From red, green and blue of each pixel in reading order.
    #[wasm_bindgen(js_name = fromRgb)]
    pub fn from_rgb(width: u32, height: u32, rgb: Vec<u8>) -> Outcome<Self> {
        if rgb.is_empty() || rgb.len() as u64 != 3 * u64::from(width) * u64::from(height) {
            return Err(LibraryError::refused("The picture's data do not fit its width and height"));
        }
        Ok(Self(crate::picture::Picture::new(width, height, rgb)))
    }

    /// Its width and its height.
    pub fn size(&self) -> Vec<u32> {
        vec![self.0.width(), self.0.height()]
    }

    /// Red, green and blue of each pixel in reading order.
    pub fn rgb(&self) -> Vec<u8> {
        self.0.rgb().to_vec()
    }

    /// At exactly this size.
    pub fn stretched(&self, width: u32, height: u32) -> Self {
        Self(self.0.stretched(width, height))
    }
}

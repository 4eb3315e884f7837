//! Bindings for searches.

use super::host::Content;
use super::job::Job;
use super::library::Library;
use super::{Outcome, from_js, to_js, typed};
use crate::collection::Id;
use crate::library::{CategoryResult, Example, Explanation, SearchOptions, SearchResult};
use crate::methods::Method;
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// Every method, in the order of the menus.
#[wasm_bindgen(unchecked_return_type = "MethodInfo[]")]
pub fn methods() -> Outcome<JsValue> {
    to_js(&Method::ALL.map(Method::info))
}

#[wasm_bindgen]
impl Library {
    /// The pictures nearest to those of `like`.
    pub async fn search(
        &self,
        job: Job,
        #[wasm_bindgen(unchecked_param_type = "QueryExample<Blob>[]")] like: JsValue,
        #[wasm_bindgen(unchecked_param_type = "QueryExample<Blob>[]")] unlike: JsValue,
        options: Ts<SearchOptions>,
    ) -> Outcome<Ts<SearchResult>> {
        let (like, unlike): (Vec<Example<Content>>, Vec<Example<Content>>) = (from_js(like)?, from_js(unlike)?);
        typed(&self.0.search(&job, &like, &unlike, &from_js(options)?).await?)
    }

    /// Why that search ranks `hit` as it does.
    pub async fn explain(
        &self,
        job: Job,
        #[wasm_bindgen(unchecked_param_type = "QueryExample<Blob>[]")] like: JsValue,
        #[wasm_bindgen(unchecked_param_type = "QueryExample<Blob>[]")] unlike: JsValue,
        options: Ts<SearchOptions>,
        hit: Id,
    ) -> Outcome<Ts<Explanation>> {
        let (like, unlike): (Vec<Example<Content>>, Vec<Example<Content>>) = (from_js(like)?, from_js(unlike)?);
        typed(&self.0.explain(&job, &like, &unlike, &from_js(options)?, hit).await?)
    }

    /// All categories, nearest to the pictures of `like` first.
    #[wasm_bindgen(js_name = searchCategories)]
    pub async fn search_categories(
        &self,
        job: Job,
        #[wasm_bindgen(unchecked_param_type = "QueryExample<Blob>[]")] like: JsValue,
        #[wasm_bindgen(unchecked_param_type = "QueryExample<Blob>[]")] unlike: JsValue,
        options: Ts<SearchOptions>,
    ) -> Outcome<Ts<CategoryResult>> {
        let (like, unlike): (Vec<Example<Content>>, Vec<Example<Content>>) = (from_js(like)?, from_js(unlike)?);
        typed(&self.0.search_categories(&job, &like, &unlike, &from_js(options)?).await?)
    }
}

//! Bindings for a pool worker: running the library's tasks, and describing pictures.

use super::host::Content;
use super::pictures::{PictureFile, Pixels};
use super::{Outcome, from_js, to_js};
use crate::lessons;
use crate::library::{self, Ready, Task};
use crate::methods::{Kind, Method, Weights};
use js_sys::{Function, Uint8Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// What a worker holds between tasks.
#[wasm_bindgen]
#[derive(Default)]
pub struct Runner(library::Runner);

/// The descriptors that a task computes.
#[wasm_bindgen(js_name = kindsOf, unchecked_return_type = "Kind[]")]
pub fn kinds_of(task: Ts<Task>) -> Outcome<JsValue> {
    to_js(from_js::<Task>(task)?.kinds())
}

/// The descriptors that a method with a graph compares.
#[wasm_bindgen(js_name = kindsOfMethod, unchecked_return_type = "Kind[]")]
pub fn kinds_of_method(method: Ts<Method>) -> Outcome<JsValue> {
    to_js(&from_js::<Method>(method)?.kinds(Default::default()))
}

/// Whether the deep network runs on relaxed SIMD here.
#[wasm_bindgen(js_name = usesRelaxedSimd)]
pub fn uses_relaxed_simd() -> bool {
    crate::matrix::bytes::relaxed::MULTIPLY.is_some()
}

#[wasm_bindgen]
impl Runner {
    /// One without any weights.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The weights that must be loaded before it can compute `kinds`.
    #[wasm_bindgen(unchecked_return_type = "Weights[]")]
    pub fn lacks(&self, #[wasm_bindgen(unchecked_param_type = "Kind[]")] kinds: JsValue) -> Outcome<JsValue> {
        to_js(&self.0.lacks(&from_js::<Vec<Kind>>(kinds)?))
    }

    /// Takes a file of weights, unless it has them.
    pub fn load(&mut self, weights: Ts<Weights>, file: &[u8]) -> Outcome<()> {
        let weights = from_js(weights)?;
        if self.0.describer.has(weights) {
            Ok(())
        } else {
            self.0.describer.load(weights, file).map_err(library::LibraryError::refused)
        }
    }

    /// Does a task.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn run(
        &mut self,
        task: Ts<Task>,
        inputs: Vec<Uint8Array>,
        #[wasm_bindgen(unchecked_param_type = "((progress: Progress) => unknown) | undefined")] report: Option<
            Function,
        >,
    ) -> Outcome<Vec<u8>> {
        let mut report = |progress| {
            report.iter().for_each(|report| drop(report.call1(&JsValue::NULL, &to_js(&progress).unwrap_or_default())));
        };
        self.0.run(from_js(task)?, inputs.into_iter().map(|bytes| bytes.to_vec()), &mut report)
    }

    /// Where each part of the descriptor of `method` finds two pictures alike.
    #[wasm_bindgen(js_name = heatMaps, unchecked_return_type = "PartHeat[]")]
    pub fn heat_maps(&mut self, method: Ts<Method>, query: &Pixels, hit: &Pixels) -> Outcome<JsValue> {
        let recipe = from_js::<Method>(method)?.recipe();
        let maps = recipe.and_then(|recipe| lessons::heat_maps(&mut self.0.describer, recipe, [&query.0, &hit.0]));
        to_js(&maps.ok_or_else(|| library::LibraryError::refused("This method has no heat maps"))?)
    }

    /// What an import keeps of a file with this content hash.
    #[wasm_bindgen(unchecked_return_type = "Ready<Uint8Array<ArrayBuffer>>")]
    pub fn prepare(
        &mut self,
        file: &PictureFile,
        hash: String,
        #[wasm_bindgen(unchecked_param_type = "Kind[]")] kinds: JsValue,
    ) -> Outcome<JsValue> {
        let ready: Ready<Content> = self.0.prepare(file.source(), hash, &from_js::<Vec<Kind>>(kinds)?)?;
        to_js(&ready)
    }

    /// A picture's descriptors, one after another. `base` is the working copy of a base image that the user chose.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn describe(
        &mut self,
        pixels: &Pixels,
        #[wasm_bindgen(unchecked_param_type = "Kind[]")] kinds: JsValue,
        base: Option<Vec<u8>>,
    ) -> Outcome<Vec<u8>> {
        self.0.describe(&pixels.0, &from_js::<Vec<Kind>>(kinds)?, base.as_deref())
    }
}

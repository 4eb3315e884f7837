//! The bindings, and the browser as the library's host. Nothing else in the crate knows of the browser.
#![deny(clippy::unwrap_used, clippy::expect_used)]

mod catalogue;
mod course;
mod database;
mod duplicates;
mod exchange;
mod failure;
mod first_format;
mod host;
mod job;
mod labels;
mod library;
mod listing;
mod own_methods;
mod pictures;
mod runner;
mod searching;
mod store;
mod studies;

pub use database::Database;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// What every binding returns. An error reaches JavaScript as an `Error` with an `ErrorName`.
type Outcome<T> = crate::library::Result<T>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);

    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn stopwatch() -> f64;
}

/// A panic reaches JavaScript as a bare trap, so its message is logged first.
#[wasm_bindgen(js_name = logPanics)]
pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

fn to_js<T: Serialize + ?Sized>(value: &T) -> Outcome<JsValue> {
    serde_wasm_bindgen::to_value(value).map_err(failure::refused)
}

fn from_js<T: DeserializeOwned>(value: impl Into<JsValue>) -> Outcome<T> {
    serde_wasm_bindgen::from_value(value.into()).map_err(failure::refused)
}

/// A typed value on its way out.
fn typed<T: tsify::Tsify + Serialize>(value: &T) -> Outcome<tsify::Ts<T>> {
    Ok(tsify::Ts::new_unchecked(to_js(value)?))
}

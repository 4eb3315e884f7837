//! The bindings, and the store on IndexedDB. Nothing else in the crate knows of the browser.
#![deny(clippy::unwrap_used, clippy::expect_used)]

mod collection;
mod exchange;
mod indexes;
mod listing;
mod pictures;
mod store;
mod studies;

pub use store::Store;

use crate::methods::Kind;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// What every binding returns. An error reaches JavaScript as an `Error` whose message is meant for the user.
type Outcome<T> = Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// A panic reaches JavaScript as a bare trap, so its message is logged first.
#[wasm_bindgen(js_name = logPanics)]
pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

fn to_js<T: Serialize + ?Sized>(value: &T) -> Outcome<JsValue> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Outcome<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| JsError::new(error.to_string().trim_start_matches("Error: ")))
}

fn kinds_of(keys: &[String]) -> Outcome<Vec<Kind>> {
    keys.iter()
        .map(|key| Kind::from_key(key).ok_or_else(|| JsError::new(&format!("Unknown descriptor {key}"))))
        .collect()
}

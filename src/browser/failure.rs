//! Errors across the boundary. Each keeps its kind, as its `name`.

use crate::library::LibraryError;
use js_sys::{Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

impl From<LibraryError> for JsValue {
    fn from(cause: LibraryError) -> Self {
        let error = js_sys::Error::new(&cause.to_string());
        error.set_name(&format!("{:?}", cause.name()));
        error.into()
    }
}

/// A value of the wrong shape.
pub(super) fn refused(error: serde_wasm_bindgen::Error) -> LibraryError {
    LibraryError::refused(error.to_string().trim_start_matches("Error: "))
}

/// A member of `object`, or `undefined`.
pub(super) fn member(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

pub(super) fn name_of(error: &JsValue) -> String {
    member(error, "name").as_string().unwrap_or_default()
}

/// What an exception of the browser's, or of the shell's, means to the library.
pub(super) fn cause(error: JsValue) -> LibraryError {
    let message = member(&error, "message").as_string().unwrap_or_else(|| format!("{error:?}"));
    match name_of(&error).as_str() {
        "AbortError" => LibraryError::Cancelled,
        "QuotaExceededError" => LibraryError::Full,
        "CollectionClosed" => LibraryError::Closed(message),
        "VersionError" => LibraryError::NewerDatabase,
        "WrongPassphrase" => LibraryError::WrongPassphrase,
        "Unreadable" => LibraryError::Unreadable,
        _ => LibraryError::Failed(message),
    }
}

pub(super) async fn settled(promise: Promise) -> crate::library::Result<JsValue> {
    JsFuture::from(promise).await.map_err(cause)
}

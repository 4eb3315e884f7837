//! Reading the rows of format 1, which were JavaScript values of several shapes. They are never converted on disk:
//! that would copy every pack, and could fail on a full disk.

use super::failure::member;
use super::host::Content;
use crate::library::{Data, Row};
use js_sys::{Array, JSON, Object, Reflect, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

fn json(value: &JsValue) -> Option<Content> {
    Some(Content::of(String::from(JSON::stringify(value).ok()?).as_bytes()))
}

/// The row that a value of format 1 stands for. Derived values other than descriptors stand for none.
pub(super) fn row(stored: JsValue) -> Option<Row<Content>> {
    let has = |name: &str| !member(&stored, name).is_undefined();
    let (value, file) = if let Some(text) = stored.as_string() {
        // A segment's records, or a database's name in the catalogue.
        (Content::of(text.as_bytes()), None)
    } else if stored.is_instance_of::<web_sys::Blob>() {
        // An original, or the base image.
        (Content::of(&[]), Some(stored))
    } else if has("parts") {
        // A pack, with a `Map` of where each picture lies in it.
        (json(&Array::from(&member(&stored, "parts")))?, Some(member(&stored, "blob")))
    } else if has("values") && has("ids") {
        // Descriptors.
        let ids = Uint32Array::from(member(&stored, "ids")).to_vec();
        let values = Uint8Array::from(member(&stored, "values")).to_vec();
        (Content::of(&[bytemuck::cast_slice(&ids), &values[..]].concat()), None)
    } else if has("stamps") {
        // The head.
        let head = Object::assign(&Object::new(), stored.unchecked_ref());
        Reflect::set(&head, &"stamps".into(), &Array::from(&member(&stored, "stamps"))).ok()?;
        (json(&head)?, None)
    } else {
        return None;
    };
    Some(Row { value, file: file.map(Content) })
}

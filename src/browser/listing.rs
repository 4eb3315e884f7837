//! Bindings that list a collection's pictures.

use super::library::Library;
use super::{Outcome, from_js, to_js};
use crate::collection::path::folded;
use crate::collection::{Absence, CollectionError, Id, NO_CATEGORY, Record, Records};
use crate::picture::Format;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A picture as the scripting API lists it.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ImageInfo<'a> {
    id: Id,
    path: &'a str,
    /// Its category.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    width: u32,
    height: u32,
    /// Of the original, in bytes.
    size: u64,
    /// In milliseconds since 1970.
    modified: f64,
    /// When it was taken, by the camera's own clock: `2015-07-31T23:30:00`.
    #[serde(skip_serializing_if = "Option::is_none")]
    taken: Option<&'a str>,
    format: Format,
    /// XXH3-128 of the original.
    hash: &'a str,
    /// Whether the file is cut short.
    damaged: bool,
    /// Set if its path may name no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    absence: Option<Absence>,
    /// Whether the original is stored, or only the working copy.
    has_original: bool,
}

/// Which pictures to list.
#[derive(Deserialize, Tsify)]
pub struct Filter {
    /// Only this category. An empty one means the pictures without a category.
    #[tsify(optional)]
    category: Option<String>,
    /// Only paths that hold this text, in any letter case.
    #[tsify(optional)]
    name: Option<String>,
}

impl<'a> ImageInfo<'a> {
    fn new(records: &Records, record: &'a Record) -> Self {
        let Record { id, ref path, ref hash, width, height, size, modified, format, damaged, absence, .. } = *record;
        let (label, has_original) = (records.label(record), record.has_readable_original());
        let taken = record.facts.as_ref().and_then(|facts| facts.taken.as_deref());
        Self { id, path, label, width, height, size, modified, taken, format, hash, damaged, absence, has_original }
    }
}

#[wasm_bindgen]
impl Library {
    /// One picture. Fails if there is no such picture.
    #[wasm_bindgen(unchecked_return_type = "ImageInfo")]
    pub fn image(&self, id: Id) -> Outcome<JsValue> {
        let records = &self.0.collection().records;
        to_js(&ImageInfo::new(records, records.get(id).ok_or(CollectionError::NoSuchPicture(id))?))
    }

    /// The JSON of all pictures, or of those of `ids` that exist. For many pictures, that is the quickest way across.
    pub fn images(&self, ids: Option<Vec<Id>>) -> Outcome<String> {
        let records = &self.0.collection().records;
        let found = ids.as_ref().unwrap_or_else(|| &records.order().ids).iter().filter_map(|id| records.get(*id));
        Ok(serde_json::to_string(&found.map(|record| ImageInfo::new(records, record)).collect::<Vec<_>>())?)
    }

    /// The media type of a picture's original.
    pub fn mime(&self, id: Id) -> Outcome<String> {
        Ok(self.0.collection().records.get(id).ok_or(CollectionError::NoSuchPicture(id))?.format.mime().into())
    }

    /// Whether every browser shows a picture's original as it is, at once and in its full size and colours.
    #[wasm_bindgen(js_name = showsAsItIs)]
    pub fn shows_as_it_is(&self, id: Id) -> bool {
        self.0.collection().records.get(id).is_some_and(|record| {
            matches!(record.format, Format::Png | Format::Webp | Format::Gif | Format::Avif)
                && record.has_readable_original()
                && !record.damaged
                && record.width.max(record.height) <= 8192
                && record.facts.as_ref().is_some_and(|facts| !facts.is_deep_png)
        })
    }

    /// Equal for collections of the same paths, bytes and labels.
    pub fn fingerprint(&self) -> String {
        self.0.collection().records.fingerprint()
    }

    /// The pictures that pass `filter`, in order.
    pub fn browse(&self, #[wasm_bindgen(unchecked_param_type = "Filter")] filter: JsValue) -> Outcome<Vec<Id>> {
        let Filter { category, name } = from_js(filter)?;
        let records = &self.0.collection().records;
        let name = name.as_deref().map(folded).filter(|name| !name.is_empty());
        let in_category = |position: usize| {
            category.as_deref().is_none_or(|wanted| match records.categories().of[position] {
                NO_CATEGORY => wanted.is_empty(),
                found => records.categories().labels[found as usize] == wanted,
            })
        };
        let named = |record: &Record| name.as_ref().is_none_or(|name| folded(&record.path).contains(name));
        let passing = records.live().enumerate().filter(|(position, record)| in_category(*position) && named(record));
        Ok(passing.map(|(_, record)| record.id).collect())
    }
}

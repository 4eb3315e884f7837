//! Bindings that list a collection's pictures.

use super::host::Browser;
use super::library::Library;
use super::{Outcome, from_js, to_js};
use crate::collection::{Absence, CollectionError, Id, Listing, Record, Records};
use crate::library::Host;
use crate::picture::Format;
use js_sys::{Array, Uint32Array};
use serde::Serialize;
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
    /// The date that it is sorted and filtered by: `taken`, or else `modified` by this computer's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<String>,
    /// The camera's make and model.
    #[serde(skip_serializing_if = "Option::is_none")]
    camera: Option<&'a str>,
    /// Such as `1/250 s, f/2.8, ISO 100`.
    #[serde(skip_serializing_if = "Option::is_none")]
    exposure: Option<&'a str>,
    format: Format,
    /// XXH3-128 of the original.
    hash: &'a str,
    /// Whether the file is cut short.
    damaged: bool,
    /// Set if its path is known to name no file with its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    absence: Option<Absence>,
    /// Whether the original is stored, or only the working copy.
    has_original: bool,
}

impl<'a> ImageInfo<'a> {
    fn new(records: &Records, record: &'a Record) -> Self {
        let Record { id, ref path, ref hash, width, height, size, modified, format, damaged, ref facts, .. } = *record;
        Self {
            id,
            path,
            label: records.label(record),
            width,
            height,
            size,
            modified,
            taken: record.taken(),
            date: record.date(Browser::zone_offset),
            camera: facts.as_ref().and_then(|facts| facts.camera.as_deref()),
            exposure: facts.as_ref().and_then(|facts| facts.exposure.as_deref()),
            format,
            hash,
            damaged,
            absence: record.absence.filter(|absence| *absence != Absence::Unchecked),
            has_original: record.has_readable_original(),
        }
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

    /// The pictures that pass `filter`, in order, and their months.
    #[wasm_bindgen(unchecked_return_type = "[Uint32Array, Month[]]")]
    pub fn browse(&self, #[wasm_bindgen(unchecked_param_type = "Filter")] filter: JsValue) -> Outcome<Array> {
        let Listing { ids, months } = self.0.collection().records.browse(&from_js(filter)?, Browser::zone_offset)?;
        Ok(Array::of2(&Uint32Array::from(&ids[..]), &to_js(&months)?))
    }
}

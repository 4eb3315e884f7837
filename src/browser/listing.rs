//! Bindings that list a collection's pictures, categories and duplicates.

use super::collection::Core;
use super::{Outcome, from_js, to_js};
use crate::collection::deletion::deletion_list;
use crate::collection::duplicates::{self, Likenesses};
use crate::collection::path::folded;
use crate::collection::{Absence, Categories, CollectionError, Id, Labelling, NO_CATEGORY, Record};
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

/// A category as the scripting API lists it.
#[derive(Serialize, Tsify)]
pub struct CategoryInfo<'a> {
    label: &'a str,
    count: usize,
    /// Its first picture.
    cover: Id,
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

#[wasm_bindgen]
impl Core {
    fn info<'a>(&self, record: &'a Record) -> ImageInfo<'a> {
        let Record { id, ref path, ref hash, width, height, size, modified, format, damaged, has_original, .. } =
            *record;
        let (label, absence) = (self.0.records.label(record), record.absence);
        ImageInfo { id, path, label, width, height, size, modified, format, hash, damaged, absence, has_original }
    }

    /// One picture. Fails if there is no such picture.
    #[wasm_bindgen(unchecked_return_type = "ImageInfo")]
    pub fn image(&self, id: Id) -> Outcome<JsValue> {
        to_js(&self.info(self.0.records.get(id).ok_or(CollectionError::NoSuchPicture(id))?))
    }

    /// The JSON of those of `ids` that exist. For many pictures, that is the quickest way across.
    pub fn images(&self, ids: &[Id]) -> Outcome<String> {
        let found = ids.iter().filter_map(|id| self.0.records.get(*id));
        Ok(serde_json::to_string(&found.map(|record| self.info(record)).collect::<Vec<_>>())?)
    }

    /// The pictures that pass `filter`, in order.
    pub fn browse(&self, #[wasm_bindgen(unchecked_param_type = "Filter")] filter: JsValue) -> Outcome<Vec<Id>> {
        let Filter { category, name } = from_js(filter)?;
        let (records, name) = (&self.0.records, name.as_deref().map(folded).filter(|name| !name.is_empty()));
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

    /// The categories as they are or, given a rule, as that rule alone would make them.
    #[wasm_bindgen(unchecked_return_type = "CategoryInfo[]")]
    pub fn categories(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Labelling | undefined")] rule: JsValue,
    ) -> Outcome<JsValue> {
        let records = &self.0.records;
        let preview = from_js::<Option<Labelling>>(rule)?
            .map(|rule| Categories::new(records.live().map(|record| rule.label(&record.path))));
        let categories = preview.as_ref().unwrap_or_else(|| records.categories());
        let infos = (categories.labels.iter().zip(&categories.members)).map(|(label, members)| CategoryInfo {
            label,
            count: members.len(),
            cover: records.at(members[0]).id,
        });
        to_js(&infos.collect::<Vec<_>>())
    }

    /// The rule from file names that fits best, if any.
    #[wasm_bindgen(js_name = suggestLabelling, unchecked_return_type = "Labelling | undefined")]
    pub fn suggest_labelling(&self) -> Outcome<JsValue> {
        to_js(&Labelling::suggest(&self.0.records.live().map(|record| record.path.as_str()).collect::<Vec<_>>()))
    }

    /// One picture for each content.
    pub fn distinct(&self) -> Vec<Id> {
        duplicates::distinct(&self.0.records)
    }

    /// The groups of duplicates, and the paths that are safe to delete.
    #[wasm_bindgen(unchecked_return_type = "[DuplicateGroup[], DeletionList]")]
    pub fn duplicates(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Likenesses")] likenesses: JsValue,
    ) -> Outcome<JsValue> {
        let groups = duplicates::groups(&self.0.records, &from_js::<Likenesses>(likenesses)?);
        to_js(&(&groups, deletion_list(&self.0.records, &groups)))
    }
}

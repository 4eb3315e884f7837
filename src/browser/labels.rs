//! Bindings for categories and labels.

use super::library::Library;
use super::{Outcome, from_js, to_js};
use crate::collection::{Categories, Edit, Id, Labelling};
use crate::exchange::label_sheet;
use crate::library::LibraryError;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A category as the scripting API lists it.
#[derive(Serialize, Tsify)]
pub struct CategoryInfo<'a> {
    label: &'a str,
    count: usize,
    /// Its first picture.
    cover: Id,
}

#[wasm_bindgen]
impl Library {
    /// The categories as they are or, given a rule, as that rule alone would make them.
    #[wasm_bindgen(unchecked_return_type = "CategoryInfo[]")]
    pub fn categories(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Labelling | undefined")] rule: JsValue,
    ) -> Outcome<JsValue> {
        let records = &self.0.collection().records;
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
        let records = &self.0.collection().records;
        to_js(&Labelling::suggest(&records.live().map(|record| record.path.as_str()).collect::<Vec<_>>()))
    }

    /// Gives pictures a label or, without one, returns them to the collection's rule.
    pub async fn label(&self, ids: Vec<Id>, label: Option<String>) -> Outcome<()> {
        self.0.edit(&ids, Edit::Label { label }).await
    }

    /// Stores the labels that a spreadsheet gives.
    #[wasm_bindgen(js_name = importLabels, unchecked_return_type = "LabelSheet")]
    pub async fn import_labels(&self, bytes: Vec<u8>) -> Outcome<JsValue> {
        let mut sheet = label_sheet::LabelSheet::default();
        self.0
            .edit_with(|records| {
                sheet = label_sheet::read(&bytes, records).map_err(LibraryError::refused)?;
                Ok(sheet.labels.iter().map(|(id, label)| (*id, Edit::Label { label: Some(label.clone()) })).collect())
            })
            .await?;
        to_js(&sheet)
    }
}

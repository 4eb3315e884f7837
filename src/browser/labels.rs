//! Bindings for categories and labels.

use super::job::Job;
use super::library::Library;
use super::{Outcome, from_js, to_js};
use crate::collection::labelling::LabelChange;
use crate::collection::{Collection, Id, Labelling};
use crate::exchange::label_sheet::{self, LabelSheet, SheetOptions};
use crate::library::{LibraryError, SuggestOptions, Suggestion};
use serde::Serialize;
use tsify::{Ts, Tsify};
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
    /// The categories as they are or, given a rule, as they would be under that rule.
    #[wasm_bindgen(unchecked_return_type = "CategoryInfo[]")]
    pub fn categories(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Labelling | undefined")] rule: JsValue,
    ) -> Outcome<JsValue> {
        let collection = self.0.collection();
        let records = &collection.records;
        let preview = from_js::<Option<Labelling>>(rule)?.map(|rule| collection.categories_under(&rule));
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

    /// The pictures whose own label overrides the rule.
    #[wasm_bindgen(js_name = ownLabels)]
    pub fn own_labels(&self) -> Vec<Id> {
        self.0.collection().own_labels()
    }

    /// Gives pictures a label or, without one, returns them to the collection's rule.
    #[wasm_bindgen(unchecked_return_type = "LabelChange[]")]
    pub async fn label(&self, ids: Vec<Id>, label: Option<String>) -> Outcome<JsValue> {
        let plan = |collection: &Collection| collection.label_changes(&ids, label.as_deref());
        to_js(&self.relabel(|collection| plan(collection).map_err(LibraryError::refused), |changes| changes).await?)
    }

    /// A category for each picture that has none and fits one.
    #[wasm_bindgen(js_name = suggestLabels, unchecked_return_type = "Suggestion[]")]
    pub async fn suggest_labels(&self, job: Job, options: Ts<SuggestOptions>) -> Outcome<JsValue> {
        to_js(&self.0.suggest_labels(&job, from_js(options)?).await?)
    }

    /// Makes suggestions the user's own labels.
    #[wasm_bindgen(js_name = acceptLabels, unchecked_return_type = "LabelChange[]")]
    pub async fn accept_labels(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Suggestion[]")] suggestions: JsValue,
    ) -> Outcome<JsValue> {
        let suggestions: Vec<Suggestion> = from_js(suggestions)?;
        let plan = |collection: &Collection| collection.accepting(&suggestions).map_err(LibraryError::refused);
        to_js(&self.relabel(plan, |changes| changes).await?)
    }

    /// Undoes changes of labels.
    #[wasm_bindgen(js_name = undoLabels, unchecked_return_type = "LabelChange[]")]
    pub async fn undo_labels(
        &self,
        #[wasm_bindgen(unchecked_param_type = "LabelChange[]")] made: JsValue,
    ) -> Outcome<JsValue> {
        let made: Vec<LabelChange> = from_js(made)?;
        to_js(&self.relabel(|collection| Ok(collection.undoing(&made)), |changes| changes).await?)
    }

    /// Every picture's path and category, as CSV.
    #[wasm_bindgen(js_name = exportLabels, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn export_labels(&self) -> Vec<u8> {
        label_sheet::write(&self.0.collection().records)
    }

    /// Works out what a spreadsheet changes and, if `apply`, stores that.
    #[wasm_bindgen(js_name = readLabels, unchecked_return_type = "LabelSheet")]
    pub async fn read_labels(
        &self,
        bytes: Vec<u8>,
        #[wasm_bindgen(unchecked_param_type = "SheetOptions")] options: JsValue,
        apply: bool,
    ) -> Outcome<JsValue> {
        let options: SheetOptions = from_js(options)?;
        let plan =
            |collection: &Collection| label_sheet::read(&bytes, collection, &options).map_err(LibraryError::refused);
        to_js(&self.relabel(plan, |sheet: &LabelSheet| if apply { &sheet.changes } else { &[] }).await?)
    }
}

impl Library {
    /// Makes a `plan` from the latest labels, and stores its `changes` with no other change in between.
    async fn relabel<Plan: Default>(
        &self,
        plan: impl FnOnce(&Collection) -> Outcome<Plan>,
        changes: impl FnOnce(&Plan) -> &[LabelChange],
    ) -> Outcome<Plan> {
        let mut planned = Plan::default();
        let edits = |_: &_| {
            planned = plan(&self.0.collection())?;
            Ok(changes(&planned).iter().map(LabelChange::edit).collect())
        };
        self.0.edit_with(edits).await?;
        Ok(planned)
    }
}

/// Refuses a sheet of labels by its size, before it is read.
#[wasm_bindgen(js_name = checkSheetSize)]
pub fn check_sheet_size(bytes: f64) -> Outcome<()> {
    label_sheet::check_size(bytes as u64).map_err(LibraryError::refused)
}

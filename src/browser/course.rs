//! Bindings for notes and course files.

use super::catalogue::Catalogue;
use super::host::Content;
use super::job::Job;
use super::library::Library;
use super::{Outcome, from_js, to_js};
use crate::library::{CourseOptions, check_name};
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// Refuses a name that a collection cannot have.
#[wasm_bindgen(js_name = checkCollectionName)]
pub fn check_collection_name(name: &str) -> Outcome<()> {
    check_name(name).map(drop)
}

#[wasm_bindgen]
impl Library {
    /// The notes whose names start with `prefix`.
    #[wasm_bindgen(unchecked_return_type = "Map<string, string>")]
    pub async fn notes(&self, prefix: String) -> Outcome<JsValue> {
        to_js(&self.0.notes(&prefix).await?)
    }

    /// Keeps a note or, if it is empty, deletes it.
    #[wasm_bindgen(js_name = setNote)]
    pub async fn set_note(&self, name: String, text: String) -> Outcome<()> {
        self.0.set_note(&name, &text).await
    }

    /// The length of what a course file carries.
    #[wasm_bindgen(js_name = courseSize)]
    pub async fn course_size(&self, job: Job, options: Ts<CourseOptions>) -> Outcome<f64> {
        Ok(self.0.course_size(&job, &from_js(options)?).await? as f64)
    }

    /// The pieces of what a course file carries.
    #[wasm_bindgen(unchecked_return_type = "Data[]")]
    pub async fn course(&self, job: Job, options: Ts<CourseOptions>) -> Outcome<JsValue> {
        to_js(&self.0.course(&job, &from_js(options)?).await?)
    }
}

#[wasm_bindgen]
impl Catalogue {
    /// The name under which a course file's collection is stored, if it is.
    #[wasm_bindgen(js_name = storedCourse)]
    pub async fn stored_course(&self, id: String) -> Outcome<Option<String>> {
        self.0.stored_course(&id).await
    }

    /// Makes a collection of what a course file carries, and gives its name.
    #[wasm_bindgen(js_name = addCourse)]
    pub async fn add_course(
        &self,
        job: Job,
        id: String,
        name: String,
        #[wasm_bindgen(unchecked_param_type = "Blob")] archive: JsValue,
    ) -> Outcome<String> {
        self.0.add_course(&job, &id, &name, Content(archive)).await
    }
}

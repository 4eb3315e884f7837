//! Bindings for one open collection: its state, its files, and changes to it.

use super::host::{Browser, Content};
use super::job::Job;
use super::{Outcome, from_js, to_js, typed};
use crate::collection::{ClusterCount, ClusterReport, Id};
use crate::exchange::naming::Folders;
use crate::library::{self, NewBase, SettingsChange, State, Work};
use js_sys::{Array, Float32Array, Uint32Array};
use std::rc::Rc;
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// One open collection.
#[wasm_bindgen]
pub struct Library(pub(super) Rc<library::Library<Browser>>);

#[wasm_bindgen]
impl Library {
    /// Tells it from the other libraries of this tab.
    #[wasm_bindgen(getter)]
    pub fn number(&self) -> u32 {
        self.0.number()
    }

    /// What the page shows of it.
    pub fn state(&self) -> Outcome<Ts<State>> {
        typed(&self.0.state())
    }

    /// Ends its use, and frees its memory.
    pub fn close(&self, reason: String) {
        self.0.close(reason);
    }

    /// Takes in what other tabs have changed.
    pub async fn refresh(&self) -> Outcome<()> {
        self.0.refresh().await
    }

    /// Whether the deep pass has work to do.
    #[wasm_bindgen(js_name = isDeepPassDue)]
    pub fn is_deep_pass_due(&self) -> bool {
        self.0.is_due(Work::Deepen)
    }

    /// Does the deep pass.
    pub async fn deepen(&self, job: Job) -> Outcome<()> {
        self.0.deepen(&job).await
    }

    /// Does the other background work that is due.
    pub async fn settle(&self, job: Job) -> Outcome<()> {
        self.0.settle(&job).await
    }

    /// When the first purge after `time` is due. Both are in milliseconds since 1970.
    #[wasm_bindgen(js_name = nextPurge)]
    pub fn next_purge(&self, time: f64) -> Option<f64> {
        self.0.next_purge(time)
    }

    /// A small JPEG of a picture.
    #[wasm_bindgen(unchecked_return_type = "Data")]
    pub async fn thumbnail(&self, id: Id) -> Outcome<JsValue> {
        Ok(self.0.thumbnail(id).await?.0)
    }

    /// The file that a picture's descriptors come from.
    #[wasm_bindgen(js_name = workingCopy, unchecked_return_type = "Data")]
    pub async fn working_copy(&self, id: Id) -> Outcome<JsValue> {
        Ok(self.0.working_copy(id).await?.0)
    }

    /// A picture's file, as it was imported.
    #[wasm_bindgen(unchecked_return_type = "Data")]
    pub async fn original(&self, id: Id) -> Outcome<JsValue> {
        Ok(self.0.original(id).await?.0)
    }

    /// The working copy of the base image, if the user chose one.
    #[wasm_bindgen(js_name = baseImage, unchecked_return_type = "Data | undefined")]
    pub async fn base_image(&self) -> Outcome<JsValue> {
        Ok(self.0.base_image().await?.map(|file| file.0).unwrap_or_default())
    }

    /// Tries the stored bytes of `ids`, and marks those that cannot be read.
    #[wasm_bindgen(js_name = checkReadable)]
    pub async fn check_readable(&self, job: Job, ids: Vec<Id>) -> Outcome<()> {
        self.0.check_readable(&job, &ids).await
    }

    /// The pictures that need their files again.
    #[wasm_bindgen(unchecked_return_type = "UnreadablePicture[]")]
    pub fn unreadable(&self) -> Outcome<JsValue> {
        to_js(&self.0.unreadable())
    }

    /// Hides pictures.
    pub async fn remove(&self, ids: Vec<Id>) -> Outcome<()> {
        self.0.remove(&ids).await
    }

    /// Brings back removed pictures.
    #[wasm_bindgen(js_name = undoRemove)]
    pub async fn undo_remove(&self, ids: Vec<Id>) -> Outcome<()> {
        self.0.undo_remove(&ids).await
    }

    /// Changes the settings.
    pub async fn configure(
        &self,
        change: Ts<SettingsChange>,
        #[wasm_bindgen(unchecked_param_type = "NewBase<Data> | undefined")] base: JsValue,
    ) -> Outcome<()> {
        self.0.configure(from_js(change)?, from_js::<Option<NewBase<Content>>>(base)?).await
    }

    /// The pieces of a backup.
    #[wasm_bindgen(unchecked_return_type = "Data[]")]
    pub async fn backup(&self, job: Job) -> Outcome<JsValue> {
        to_js(&self.0.backup(&job).await?)
    }

    /// The pieces of a ZIP of these pictures' files, and what it lacks.
    #[wasm_bindgen(js_name = exportFiles, unchecked_return_type = "Export<Data>")]
    pub async fn export_files(&self, job: Job, ids: Vec<Id>, folders: Ts<Folders>) -> Outcome<JsValue> {
        to_js(&self.0.export(&job, &ids, from_js(folders)?).await?)
    }

    /// Each visit's key and text, the latest last.
    #[wasm_bindgen(unchecked_return_type = "[string, string][]")]
    pub async fn visits(&self) -> Outcome<JsValue> {
        to_js(&self.0.visits().await?)
    }

    /// Stores a visit in place of any with its key.
    #[wasm_bindgen(js_name = keepVisit)]
    pub async fn keep_visit(&self, key: String, text: String) -> Outcome<()> {
        self.0.keep_visit(key, text).await
    }

    /// The cluster table as users see it.
    pub async fn clusters(&self, job: Job) -> Outcome<Ts<ClusterReport>> {
        let report =
            async || self.0.fit_clusters(&job).await.and_then(|()| Ok(self.0.collection().cluster_report()?));
        typed(&self.0.steadily(report).await?)
    }

    /// K-means groups, largest first, each starting with its most typical picture.
    #[wasm_bindgen(unchecked_return_type = "Id[][]")]
    pub async fn groups(&self, job: Job, k: Ts<ClusterCount>) -> Outcome<JsValue> {
        to_js(&self.0.groups(&job, from_js(k)?).await?)
    }

    /// The pictures, and the x and y of each on the map.
    #[wasm_bindgen(unchecked_return_type = "[Uint32Array, Float32Array]")]
    pub async fn map(&self, job: Job) -> Outcome<Array> {
        let (ids, positions) = self.0.map(&job).await?;
        Ok(Array::of2(&Uint32Array::from(&ids[..]), &Float32Array::from(&positions[..])))
    }
}

//! Bindings for the collections by name.

use super::host::{Browser, Content, Platform};
use super::job::Job;
use super::library::Library;
use super::{Outcome, from_js, to_js};
use crate::library::{self, Access, Broadcast, ImportOptions, Job as _};
use js_sys::Array;
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// The collections, as this tab sees them.
#[wasm_bindgen]
pub struct Catalogue(pub(super) library::Catalogue<Browser>);

#[wasm_bindgen]
impl Catalogue {
    /// There is one in each tab.
    #[wasm_bindgen(constructor)]
    pub fn new(platform: Platform) -> Self {
        Self(library::Catalogue::new(Browser::new(platform)))
    }

    /// Whether the browser keeps anything for this page.
    #[wasm_bindgen(js_name = canStore)]
    pub async fn can_store(&self) -> Outcome<bool> {
        self.0.can_store().await
    }

    /// Every collection, by name.
    #[wasm_bindgen(unchecked_return_type = "CollectionInfo[]")]
    pub async fn list(&self) -> Outcome<JsValue> {
        to_js(&self.0.list().await?)
    }

    /// Opens a collection, or creates it.
    pub async fn open(&self, name: String, access: Ts<Access>, create: bool) -> Outcome<Library> {
        Ok(Library(self.0.open(&name, &from_js(access)?, create).await?))
    }

    /// A temporary collection that no list shows.
    pub async fn scratch(&self) -> Outcome<Library> {
        Ok(Library(self.0.scratch().await?))
    }

    /// Gives a collection another name.
    pub async fn rename(&self, name: String, new_name: String) -> Outcome<()> {
        self.0.rename(&name, &new_name).await
    }

    /// Deletes a collection.
    pub async fn delete(&self, name: String) -> Outcome<()> {
        self.0.delete(&name).await
    }

    /// Deletes every collection.
    #[wasm_bindgen(js_name = eraseEverything)]
    pub async fn erase_everything(&self) -> Outcome<()> {
        self.0.erase_everything().await
    }

    /// Deletes the databases that a restore or a sealing left behind.
    pub async fn sweep(&self) -> Outcome<()> {
        self.0.sweep().await
    }

    /// Follows what another tab, or the browser, has done.
    pub async fn hear(&self, news: Ts<Broadcast>) -> Outcome<()> {
        self.0.hear(from_js(news)?).await
    }

    /// Encrypts a collection that is stored in the open.
    pub async fn seal(&self, job: Job, library: &Library, passphrase: String) -> Outcome<()> {
        self.0.seal(&job, &library.0, &passphrase).await
    }

    /// Whether a file is a backup.
    #[wasm_bindgen(js_name = isBackup)]
    pub async fn is_backup(&self, job: Job, file: web_sys::Blob) -> bool {
        job.list(&Content(file.into())).await.is_ok_and(|entries| library::is_backup(&entries))
    }

    /// Restores a backup.
    pub async fn restore(
        &self,
        job: Job,
        archive: web_sys::Blob,
        name: Option<String>,
        access: Ts<Access>,
    ) -> Outcome<Library> {
        Ok(Library(self.0.restore(&job, Content(archive.into()), name.as_deref(), &from_js(access)?).await?))
    }

    /// Imports files. Gives what was done, and the error that cut it short, if any.
    #[wasm_bindgen(unchecked_return_type = "[AddResult, Error | undefined]")]
    pub async fn add(
        &self,
        job: Job,
        library: &Library,
        #[wasm_bindgen(unchecked_param_type = "Picked<Blob>[]")] files: JsValue,
        options: Ts<ImportOptions>,
    ) -> Outcome<Array> {
        let result = self.0.add(&job, &library.0, from_js(files)?, from_js(options)?).await;
        let stopped = result.stopped.clone().map(JsValue::from);
        Ok(Array::of2(&to_js(&result)?, &stopped.unwrap_or_default()))
    }
}

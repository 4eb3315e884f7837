//! The library's `Store`: rows in IndexedDB, in the open or sealed, or only in memory.

use super::database::Database;
use super::failure::{cause, member, settled};
use super::host::{Cipher, Content, Platform};
use super::{first_format, from_js, to_js};
use crate::library::{LibraryError, NewRow, Result, Row, Store};
use futures::future::join_all;
use js_sys::Promise;
use serde::Serialize;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

thread_local! {
    /// Set once the browser has refused a Blob and taken its bytes, as WebKit does in a private window.
    static REFUSES_BLOBS: Cell<bool> = const { Cell::new(false) };
}

enum Backing {
    Disk(Database),
    Memory(RefCell<BTreeMap<String, JsValue>>),
}

/// One collection's rows, or the catalogue's.
pub struct BrowserStore {
    platform: Platform,
    backing: Backing,
    cipher: Option<Cipher>,
}

/// A row as IndexedDB holds it.
#[derive(Serialize)]
struct Stored {
    value: Content,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Content>,
}

/// A transaction that the browser aborts is no job that the user cancelled.
fn failure(error: JsValue) -> LibraryError {
    match cause(error) {
        LibraryError::Cancelled => LibraryError::Failed("The browser broke off its work on the storage.".into()),
        other => other,
    }
}

impl BrowserStore {
    pub fn on_disk(platform: Platform, database: Database, cipher: Option<Cipher>) -> Self {
        Self { platform, backing: Backing::Disk(database), cipher }
    }

    pub fn in_memory(platform: Platform) -> Self {
        Self { platform, backing: Backing::Memory(RefCell::default()), cipher: None }
    }

    async fn translated(
        &self,
        keys: Vec<String>,
        translate: fn(&Cipher, Vec<String>) -> Promise,
    ) -> Result<Vec<String>> {
        match &self.cipher {
            Some(cipher) => from_js(settled(translate(cipher, keys)).await?),
            None => Ok(keys),
        }
    }

    async fn decoded(&self, key: &str, stored: JsValue) -> Result<Option<Row<Content>>> {
        let (value, file) =
            (member(&stored, "value"), Some(member(&stored, "file")).filter(|file| !file.is_undefined()));
        Ok(match &self.cipher {
            _ if stored.is_undefined() => None,
            None if value.is_undefined() => first_format::row(stored),
            None => Some(Row { value: Content(value), file: file.map(Content) }),
            Some(cipher) => Some(Row {
                value: Content(cipher.decrypt(key, &value)).in_memory().await?,
                file: file.map(|file| Content(cipher.decrypt(&format!("{key} file"), &file))),
            }),
        })
    }

    /// `pieces` as one piece in this `form`, encrypted for the place that `key` names if the store is sealed.
    async fn joined(&self, key: &str, pieces: &[Content], form: &str) -> Result<Content> {
        let mut pieces = to_js(pieces)?;
        if let Some(cipher) = &self.cipher {
            pieces = settled(cipher.encrypt(key, &pieces)).await?;
        }
        settled(self.platform.join(&pieces, form)).await.map(Content)
    }

    async fn encoded(&self, key: &str, row: Option<&NewRow<Content>>, form: &str) -> Result<JsValue> {
        let Some(NewRow { value, pieces }) = row else { return Ok(JsValue::UNDEFINED) };
        let file =
            if pieces.is_empty() { None } else { Some(self.joined(&format!("{key} file"), pieces, form).await?) };
        to_js(&Stored { value: self.joined(key, std::slice::from_ref(value), "bytes").await?, file })
    }

    async fn write_as(&self, rows: &[(String, Option<NewRow<Content>>)], form: &str) -> Result<()> {
        let keys = self.translated(rows.iter().map(|(key, _)| key.clone()).collect(), Cipher::hide).await?;
        let values = join_all(rows.iter().map(|(key, row)| self.encoded(key, row.as_ref(), form))).await;
        let changes: Vec<(String, JsValue)> =
            keys.into_iter().zip(values.into_iter().collect::<Result<Vec<_>>>()?).collect();
        match &self.backing {
            Backing::Disk(database) => database.write(&changes).await.map_err(failure)?,
            Backing::Memory(rows) => changes.into_iter().for_each(|(key, value)| {
                let mut rows = rows.borrow_mut();
                drop(if value.is_undefined() { rows.remove(&key) } else { rows.insert(key, value) });
            }),
        }
        Ok(())
    }
}

impl Store for BrowserStore {
    type Data = Content;

    async fn read(&self, keys: &[String]) -> Result<Vec<Option<Row<Content>>>> {
        let stored = match &self.backing {
            Backing::Disk(database) => {
                database.read(&self.translated(keys.to_vec(), Cipher::hide).await?).await.map_err(failure)?
            }
            Backing::Memory(rows) => {
                keys.iter().map(|key| rows.borrow().get(key).cloned().unwrap_or_default()).collect()
            }
        };
        join_all(keys.iter().zip(stored).map(|(key, stored)| self.decoded(key, stored))).await.into_iter().collect()
    }

    async fn keys(&self, prefix: &str) -> Result<Vec<String>> {
        match &self.backing {
            Backing::Disk(database) => {
                self.translated(database.keys(prefix).await.map_err(failure)?, Cipher::reveal).await
            }
            Backing::Memory(rows) => Ok(rows.borrow().keys().filter(|key| key.starts_with(prefix)).cloned().collect()),
        }
    }

    async fn write(&self, rows: Vec<(String, Option<NewRow<Content>>)>) -> Result<()> {
        if matches!(self.backing, Backing::Memory(_)) {
            return self.write_as(&rows, "memory").await;
        }
        if REFUSES_BLOBS.get() {
            return self.write_as(&rows, "bytes").await;
        }
        let has_files = rows.iter().any(|(_, row)| row.as_ref().is_some_and(|row| !row.pieces.is_empty()));
        match self.write_as(&rows, "blob").await {
            Err(LibraryError::Failed(_)) if has_files => {
                self.write_as(&rows, "bytes").await.map(|()| REFUSES_BLOBS.set(true))
            }
            outcome => outcome,
        }
    }

    fn close(&self) {
        match &self.backing {
            Backing::Disk(database) => database.close(),
            Backing::Memory(rows) => rows.borrow_mut().clear(),
        }
    }
}

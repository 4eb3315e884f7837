//! Rows by key, in IndexedDB or only in memory. A write is one transaction: all of it happens, or none.

use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{Database, Factory, KeyRange, ObjectStore, Transaction, TransactionMode};
use js_sys::{Array, Function, Promise};
use std::cell::RefCell;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// Raise this with a migration. The browser then refuses to open the database for older versions of the app.
const VERSION: u32 = 1;
const ROWS: &str = "rows";

enum Backing {
    Disk(Box<Database>),
    Memory(RefCell<BTreeMap<String, JsValue>>),
}

/// One database. Its methods reject with the browser's own `DOMException`, whose name tells the cause.
#[wasm_bindgen]
pub struct Store(Backing);

fn cause(error: idb::Error) -> JsValue {
    use idb::Error::{DomException, IndexedDbOpenFailed, TransactionOpenFailed};
    match error {
        DomException(exception) => exception.into(),
        IndexedDbOpenFailed(exception) | TransactionOpenFailed(exception) => exception,
        other => JsError::new(&other.to_string()).into(),
    }
}

fn begin(database: &Database, mode: TransactionMode) -> Result<(Transaction, ObjectStore), JsValue> {
    let transaction = database.transaction(&[ROWS], mode).map_err(cause)?;
    let rows = transaction.object_store(ROWS).map_err(cause)?;
    Ok((transaction, rows))
}

/// Waits for the end of a transaction. A full quota fires only `abort`, and `idb`'s own future drops the cause.
async fn finish(mut transaction: Transaction) -> Result<(), JsValue> {
    let ended = Promise::new(&mut |resolve, reject| {
        transaction.on_complete(move |_| drop(resolve.call0(&JsValue::NULL)));
        transaction.on_abort(move |_| drop(reject.call0(&JsValue::NULL)));
    });
    let aborted = || transaction.error().map_or_else(|| JsError::new("The write was cancelled").into(), JsValue::from);
    JsFuture::from(ended).await.map(drop).map_err(|_| aborted())
}

#[wasm_bindgen]
impl Store {
    /// Opens or creates a database. It closes, and calls `onClose`, when another tab deletes or upgrades it.
    pub async fn open(
        name: String,
        #[wasm_bindgen(js_name = onClose, unchecked_param_type = "() => void")] on_close: Function,
    ) -> Result<Store, JsValue> {
        let builder = DatabaseBuilder::new(&name).version(VERSION).add_object_store(ObjectStoreBuilder::new(ROWS));
        let mut database = builder.build().await.map_err(cause)?;
        database.on_version_change(move |event| {
            if let Some(Ok(database)) = event.target().map(Database::try_from) {
                database.close();
            }
            drop(on_close.call0(&JsValue::NULL));
        });
        Ok(Self(Backing::Disk(Box::new(database))))
    }

    /// A store that is never written to disk.
    #[wasm_bindgen(js_name = inMemory)]
    pub fn in_memory() -> Store {
        Self(Backing::Memory(RefCell::default()))
    }

    /// Deletes a database.
    pub async fn destroy(name: String) -> Result<(), JsValue> {
        Factory::new().map_err(cause)?.delete(&name).map_err(cause)?.await.map_err(cause)
    }

    /// Lets go of the database, or of the rows in memory.
    pub fn close(&self) {
        match &self.0 {
            Backing::Disk(database) => database.close(),
            Backing::Memory(rows) => rows.borrow_mut().clear(),
        }
    }

    /// The rows at `keys`, as they were at one moment. A missing one is `undefined`.
    #[wasm_bindgen(unchecked_return_type = "unknown[]")]
    pub async fn read(&self, keys: Vec<String>) -> Result<Array, JsValue> {
        let database = match &self.0 {
            Backing::Disk(database) => database,
            Backing::Memory(rows) => {
                return Ok(keys.iter().map(|key| rows.borrow().get(key).cloned().unwrap_or_default()).collect());
            }
        };
        let (_transaction, rows) = begin(database, TransactionMode::ReadOnly)?;
        let requests = keys.iter().map(|key| rows.get(JsValue::from(key)).map(IntoFuture::into_future));
        let mut outcomes = Vec::new();
        // Every request is awaited, even after a failure: a dropped one would throw when its event comes.
        for request in requests.collect::<Result<Vec<_>, _>>().map_err(cause)? {
            outcomes.push(request.await);
        }
        outcomes.into_iter().map(|row| row.map(Option::unwrap_or_default).map_err(cause)).collect()
    }

    /// The keys that start with `prefix`.
    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub async fn keys(&self, prefix: String) -> Result<Array, JsValue> {
        let end = format!("{prefix}\u{ffff}");
        match &self.0 {
            Backing::Memory(rows) => Ok(rows.borrow().range(prefix..end).map(|(key, _)| JsValue::from(key)).collect()),
            Backing::Disk(database) => {
                let (_transaction, rows) = begin(database, TransactionMode::ReadOnly)?;
                let range = KeyRange::bound(&prefix.into(), &end.into(), None, None).map_err(cause)?;
                let keys = rows.get_all_keys(Some(range.into()), None).map_err(cause)?.await.map_err(cause)?;
                Ok(keys.into_iter().collect())
            }
        }
    }

    /// Writes each value at its key. `undefined` deletes the row.
    pub async fn write(
        &self,
        #[wasm_bindgen(unchecked_param_type = "[string, unknown][]")] changes: Array,
    ) -> Result<(), JsValue> {
        let mut changes = changes.iter().map(|change| Array::from(&change)).map(|pair| (pair.get(0), pair.get(1)));
        let database = match &self.0 {
            Backing::Disk(database) => database,
            Backing::Memory(rows) => {
                for (key, value) in changes {
                    let (mut rows, key) = (rows.borrow_mut(), key.as_string().unwrap_or_default());
                    drop(if value.is_undefined() { rows.remove(&key) } else { rows.insert(key, value) });
                }
                return Ok(());
            }
        };
        let (transaction, rows) = begin(database, TransactionMode::ReadWrite)?;
        let queued = changes.try_for_each(|(key, value)| {
            if value.is_undefined() { rows.delete(key).map(drop) } else { rows.put(&value, Some(&key)).map(drop) }
        });
        if let Err(error) = queued {
            transaction.abort().map_err(cause)?;
            return Err(cause(error));
        }
        finish(transaction.commit().map_err(cause)?).await
    }
}

//! One IndexedDB database of rows by key. A write is one transaction: all of it happens, or none.

use super::failure::name_of;
use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{Factory, KeyRange, ObjectStore, Transaction, TransactionMode};
use js_sys::Promise;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// Raise this when an older release would misread a row. The browser then refuses to open the database for it.
const VERSION: u32 = 2;
const ROWS: &str = "rows";

/// A database. Its methods fail with the browser's own `DOMException`, whose name tells the cause.
pub struct Database {
    name: String,
    connection: RefCell<Option<Rc<idb::Database>>>,
    /// Set once it was closed on purpose, here or by another tab that deletes or upgrades it.
    is_ended: Rc<Cell<bool>>,
    on_end: Rc<dyn Fn()>,
}

fn exception(error: idb::Error) -> JsValue {
    use idb::Error::{DomException, IndexedDbOpenFailed, TransactionOpenFailed};
    match error {
        DomException(exception) => exception.into(),
        IndexedDbOpenFailed(exception) | TransactionOpenFailed(exception) => exception,
        other => JsError::new(&other.to_string()).into(),
    }
}

fn begin(connection: &idb::Database, mode: TransactionMode) -> Result<(Transaction, ObjectStore), JsValue> {
    let transaction = connection.transaction(&[ROWS], mode).map_err(exception)?;
    let rows = transaction.object_store(ROWS).map_err(exception)?;
    Ok((transaction, rows))
}

/// Waits for the end of a transaction. A full quota fires only `abort`, and `idb`'s own future drops the cause.
///
/// It is left to commit by itself: after an explicit `commit()`, WebKit completes it without the rows that it refused.
async fn finish(mut transaction: Transaction) -> Result<(), JsValue> {
    let ended = Promise::new(&mut |resolve, reject| {
        transaction.on_complete(move |_| drop(resolve.call0(&JsValue::NULL)));
        transaction.on_abort(move |_| drop(reject.call0(&JsValue::NULL)));
    });
    let aborted = || transaction.error().map_or_else(|| JsError::new("The write was cancelled").into(), JsValue::from);
    JsFuture::from(ended).await.map(drop).map_err(|_| aborted())
}

impl Database {
    /// Opens or creates a database. It closes, and calls `on_end`, when another tab deletes or upgrades it.
    pub async fn open(name: &str, on_end: impl Fn() + 'static) -> Result<Self, JsValue> {
        let database = Self {
            name: name.into(),
            connection: RefCell::default(),
            is_ended: Rc::default(),
            on_end: Rc::new(on_end),
        };
        database.connect().await.map(|_| database)
    }

    async fn connect(&self) -> Result<Rc<idb::Database>, JsValue> {
        if let Some(connection) = self.connection.borrow().clone() {
            return Ok(connection);
        }
        let builder = DatabaseBuilder::new(&self.name).version(VERSION).add_object_store(ObjectStoreBuilder::new(ROWS));
        let mut connection = builder.build().await.map_err(exception)?;
        let (is_ended, on_end) = (self.is_ended.clone(), self.on_end.clone());
        connection.on_version_change(move |event| {
            if let Some(Ok(connection)) = event.target().map(idb::Database::try_from) {
                connection.close();
            }
            is_ended.set(true);
            on_end();
        });
        // The event can still come after this value is gone, while the connection waits for its last transaction.
        connection.forget_callbacks();
        Ok(self.connection.borrow_mut().get_or_insert(Rc::new(connection)).clone())
    }

    /// Runs `work`, and once more on a new connection if the browser has closed this one, as Safari does in a
    /// background tab. A transaction that was cut off has changed nothing, so it is safe to repeat.
    async fn connected<T>(&self, work: impl AsyncFn(&idb::Database) -> Result<T, JsValue>) -> Result<T, JsValue> {
        let connection = self.connect().await?;
        let is_cut_off =
            |error: &JsValue| ["InvalidStateError", "UnknownError", "AbortError"].contains(&&*name_of(error));
        match work(&connection).await {
            Err(error) if is_cut_off(&error) && !self.is_ended.get() => {
                connection.close();
                self.connection.borrow_mut().take_if(|current| Rc::ptr_eq(current, &connection));
                work(&*self.connect().await?).await
            }
            outcome => outcome,
        }
    }

    /// Deletes a database.
    pub async fn destroy(name: &str) -> Result<(), JsValue> {
        // While any Blob of a deleted database awaits collection, Chromium keeps all its files. Deleted rows free their
        // own. A database that cannot be opened, such as a newer one, is deleted all the same.
        if let Ok(database) = Self::open(name, || ()).await {
            let clear = async |connection: &idb::Database| {
                let (transaction, rows) = begin(connection, TransactionMode::ReadWrite)?;
                rows.clear().map_err(exception)?;
                finish(transaction).await
            };
            database.connected(clear).await.ok();
        }
        Factory::new().map_err(exception)?.delete(name).map_err(exception)?.await.map_err(exception)
    }

    /// Lets go of the database for good.
    pub fn close(&self) {
        self.is_ended.set(true);
        self.connection.borrow().iter().for_each(|connection| connection.close());
    }

    /// The rows at `keys`, as they were at one moment. A missing one is `undefined`.
    pub async fn read(&self, keys: &[String]) -> Result<Vec<JsValue>, JsValue> {
        self.connected(async |connection| {
            let (_transaction, rows) = begin(connection, TransactionMode::ReadOnly)?;
            let requests = keys.iter().map(|key| rows.get(JsValue::from(key)).map(IntoFuture::into_future));
            let mut outcomes = Vec::new();
            // Every request is awaited, even after a failure: a dropped one would throw when its event comes.
            for request in requests.collect::<Result<Vec<_>, _>>().map_err(exception)? {
                outcomes.push(request.await);
            }
            outcomes.into_iter().map(|row| row.map(Option::unwrap_or_default).map_err(exception)).collect()
        })
        .await
    }

    /// The keys that start with `prefix`, which is ASCII.
    pub async fn keys(&self, prefix: &str) -> Result<Vec<String>, JsValue> {
        self.connected(async |connection| {
            let (_transaction, rows) = begin(connection, TransactionMode::ReadOnly)?;
            let mut past = prefix.to_owned();
            let range = past.pop().map(|last| {
                past.push(char::from(last as u8 + 1));
                KeyRange::bound(&prefix.into(), &past.into(), None, Some(true))
            });
            let range = range.transpose().map_err(exception)?.map(Into::into);
            let keys = rows.get_all_keys(range, None).map_err(exception)?.await.map_err(exception)?;
            Ok(keys.iter().filter_map(JsValue::as_string).collect())
        })
        .await
    }

    /// Writes each value at its key. `undefined` deletes the row.
    pub async fn write(&self, changes: &[(String, JsValue)]) -> Result<(), JsValue> {
        self.connected(async |connection| {
            let (transaction, rows) = begin(connection, TransactionMode::ReadWrite)?;
            let queued = changes.iter().try_for_each(|(key, value)| {
                let key = JsValue::from(key);
                if value.is_undefined() { rows.delete(key).map(drop) } else { rows.put(value, Some(&key)).map(drop) }
            });
            if let Err(error) = queued {
                transaction.abort().map_err(exception)?;
                return Err(exception(error));
            }
            finish(transaction).await
        })
        .await
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.close();
    }
}

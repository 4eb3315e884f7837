//! What the library needs from the place where it runs. The browser gives one such place, and the tests another.
#![allow(async_fn_in_trait, reason = "everything runs on one thread")]

use super::Result;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use tsify::Tsify;

/// Bytes outside the core's memory, perhaps on disk. Cloning and slicing copy nothing.
pub trait Data: Clone {
    /// A copy of `bytes`.
    fn of(bytes: &[u8]) -> Self;
    /// The number of bytes.
    fn size(&self) -> u64;
    /// A part.
    fn slice(&self, span: Range<u64>) -> Self;
    /// Copies the bytes in. Fails with `Unreadable` if they are gone.
    async fn bytes(&self) -> Result<Vec<u8>>;
    /// The bytes of all `pieces`, end to end. In a browser one read of many small ones is far quicker than a read of each.
    ///
    /// Stored files must be checked first: Chromium hangs for good on a join in which a lost one comes before a sound one.
    async fn joined(pieces: &[Self]) -> Result<Vec<u8>>;
}

/// A stored row.
#[derive(Clone)]
pub struct Row<D> {
    /// Read with the row.
    pub value: D,
    /// Pictures' bytes, which are read only when they are needed.
    pub file: Option<D>,
}

/// A row to store.
#[derive(Clone)]
pub struct NewRow<D> {
    /// Its value.
    pub value: D,
    /// Its file, in pieces to be joined. Empty if it has none.
    pub pieces: Vec<D>,
}

impl<D: Data> NewRow<D> {
    /// A row without a file.
    pub fn value(value: D) -> Self {
        Self { value, pieces: Vec::new() }
    }

    /// A row that is only a file.
    pub fn file(file: D) -> Self {
        Self { value: D::of(&[]), pieces: vec![file] }
    }

    pub(super) fn json(value: &impl Serialize) -> Result<Self> {
        Ok(Self::value(D::of(&serde_json::to_vec(value)?)))
    }
}

/// One database: rows by key.
pub trait Store {
    /// How it holds bytes.
    type Data: Data;

    /// The rows at `keys`, as they were at one moment.
    async fn read(&self, keys: &[String]) -> Result<Vec<Option<Row<Self::Data>>>>;
    /// The keys that start with `prefix`.
    async fn keys(&self, prefix: &str) -> Result<Vec<String>>;
    /// Writes or deletes each row, in order. All of it happens, or none.
    async fn write(&self, rows: Vec<(String, Option<NewRow<Self::Data>>)>) -> Result<()>;
    /// Lets go of the database.
    fn close(&self);
}

/// What one tab tells the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Broadcast {
    /// The collection in this database changed.
    Committed(String),
    /// This database was deleted or upgraded.
    Closed(String),
    /// Collections came, went or were renamed.
    Listed,
    /// The user erased everything, temporary collections included.
    Erased,
}

/// The key of a sealed collection.
#[derive(Clone)]
pub struct Seal<K> {
    /// Ready to encrypt with. It is never stored.
    pub key: K,
    /// Encrypted under the passphrase, as it is stored.
    pub wrapped: Vec<u8>,
}

/// One tab: its databases, its locks and its clock.
pub trait Host {
    /// How it holds bytes.
    type Data: Data;
    /// Its databases.
    type Store: Store<Data = Self::Data>;
    /// A lock, held until this is dropped or the tab ends.
    type Lock;
    /// The key of a [`Seal`].
    type Key: Clone;

    /// Opens or creates a database. With a `key`, all that it stores is encrypted.
    async fn open(&self, database: &str, key: Option<Self::Key>) -> Result<Self::Store>;
    /// A store that is never written to disk.
    fn in_memory(&self) -> Self::Store;
    /// Deletes a database.
    async fn destroy(&self, database: &str) -> Result<()>;

    /// Waits until no tab holds the lock with this name.
    async fn lock(&self, name: &str) -> Result<Self::Lock>;
    /// The lock, if no tab holds it.
    async fn try_lock(&self, name: &str) -> Result<Option<Self::Lock>>;

    /// A new random key, wrapped under `passphrase`.
    async fn new_seal(&self, passphrase: &str) -> Result<Seal<Self::Key>>;
    /// The key in `wrapped`, or `WrongPassphrase`.
    async fn unwrap_key(&self, wrapped: &[u8], passphrase: &str) -> Result<Self::Key>;

    /// Tells the other tabs.
    fn broadcast(&self, news: Broadcast);
    /// Tells this tab that the library with this number changed or, without one, that the list of collections did.
    fn announce(&self, library: Option<u32>);

    /// Milliseconds since 1970.
    fn now(&self) -> f64;
    /// The user's [`Zone`](crate::collection::dates::Zone).
    fn zone_offset(time: f64) -> f64;
    /// Milliseconds on a clock that is fine enough to time a search.
    fn stopwatch(&self) -> f64;
    /// A number that nobody can foresee.
    fn random(&self) -> u32;
}

//! The collections by name. Each has a database of its own, and the catalogue's database maps the names to those.
//!
//! A database that is being filled, by a restore or by sealing, has no name until it is whole. The catalogue notes it
//! as *unnamed*, and its tab holds a lock on it, so [`Catalogue::sweep`] can tell when it has been abandoned.

mod courses;
mod deleting;
mod opening;
mod restoring;
mod sealing;

pub use opening::Access;

use super::{Broadcast, Data, Host, Library, LibraryError, NewRow, Result, Store};
use futures::lock::{Mutex, MutexGuard};
use serde::Serialize;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use tsify::Tsify;

const DATABASE: &str = "lookalike";
const LONGEST_NAME: usize = 200;

/// Before a name. The row holds the name of its database.
const NAMED: &str = "collection/";
/// Before a database's name. The row holds its wrapped key.
const SEAL: &str = "seal/";
/// Before the name of a database that is being filled.
const UNNAMED: &str = "unnamed/";
/// Before the name of a database that a sealed one has replaced.
const RETIRED: &str = "retired/";

/// A collection in the list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct CollectionInfo {
    /// Its name. Even a sealed collection's name is stored in the open.
    pub name: String,
    /// Held in memory only, and gone when the page closes.
    pub temporary: bool,
    /// Encrypted under a passphrase.
    pub sealed: bool,
}

/// The collections, as one tab sees them.
pub struct Catalogue<H: Host> {
    host: Rc<H>,
    store: RefCell<Option<Rc<H::Store>>>,
    libraries: RefCell<Vec<Rc<Library<H>>>>,
    turn: Mutex<()>,
    opened: Cell<u32>,
}

pub(super) async fn is_retired(catalogue: &impl Store, database: &str) -> Result<bool> {
    Ok(catalogue.read(&[format!("{RETIRED}{database}")]).await?.iter().any(Option::is_some))
}

/// Refuses a name that a collection cannot have.
pub fn check_name(name: &str) -> Result<&str> {
    let fits = !name.trim().is_empty() && name.encode_utf16().count() <= LONGEST_NAME;
    fits.then_some(name)
        .ok_or(LibraryError::Refused(format!("A collection needs a name of 1 to {LONGEST_NAME} characters")))
}

/// `name`, or the first of "name 2", "name 3" and so on that is not taken.
fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem: String = name.chars().take(LONGEST_NAME / 2 - 10).collect();
    let mut candidates = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
    candidates.find(|name| check_name(name).is_ok() && !is_taken(name)).unwrap_or_default()
}

/// Values to write or, where there is none, keys to delete.
type Entries = Vec<(String, Option<Vec<u8>>)>;

impl<H: Host> Catalogue<H> {
    /// The catalogue of one tab.
    pub fn new(host: H) -> Self {
        let (store, libraries) = Default::default();
        Self { host: Rc::new(host), store, libraries, turn: Mutex::new(()), opened: Cell::new(0) }
    }

    /// Its store, unless the browser refuses storage.
    async fn store(&self) -> Result<Option<Rc<H::Store>>> {
        if self.store.borrow().is_none() {
            match self.host.open(DATABASE, None).await {
                Ok(store) => drop(self.store.borrow_mut().get_or_insert(Rc::new(store))),
                Err(LibraryError::NoStorage) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.store.borrow().clone())
    }

    /// Whether the browser keeps anything for this page.
    pub async fn can_store(&self) -> Result<bool> {
        Ok(self.store().await?.is_some())
    }

    /// The values of the rows under `prefix`, by the rest of their keys.
    async fn rows(&self, prefix: &str) -> Result<BTreeMap<String, Vec<u8>>> {
        let Some(store) = self.store().await? else { return Ok(BTreeMap::new()) };
        let (keys, mut rows) = (store.keys(prefix).await?, BTreeMap::new());
        for (key, row) in keys.iter().zip(store.read(&keys).await?) {
            if let Some(row) = row {
                rows.insert(key[prefix.len()..].to_owned(), row.value.bytes().await?);
            }
        }
        Ok(rows)
    }

    async fn write(&self, rows: Entries) -> Result<()> {
        let row =
            |(key, value): (String, Option<Vec<u8>>)| (key, value.map(|bytes| NewRow::value(H::Data::of(&bytes))));
        self.store().await?.ok_or(LibraryError::NoStorage)?.write(rows.into_iter().map(row).collect()).await?;
        self.host.broadcast(Broadcast::Listed);
        Ok(())
    }

    /// Keeps every other change to the list out, in all tabs.
    async fn take_turn(&self) -> Result<(MutexGuard<'_, ()>, Option<H::Lock>)> {
        let in_this_tab = self.turn.lock().await;
        let is_shared = self.can_store().await.unwrap_or(false);
        Ok((in_this_tab, if is_shared { Some(self.host.lock(DATABASE).await?) } else { None }))
    }

    fn open_libraries(&self) -> Vec<Rc<Library<H>>> {
        self.libraries.borrow_mut().retain(|library| library.check_open().is_ok());
        self.libraries.borrow().clone()
    }

    fn temporary_ones(&self) -> Vec<Rc<Library<H>>> {
        self.open_libraries().into_iter().filter(|library| library.home().catalogue.is_none()).collect()
    }

    fn temporary(&self, name: &str) -> Option<Rc<Library<H>>> {
        self.temporary_ones().into_iter().find(|library| library.name() == name)
    }

    fn library_in(&self, database: &str) -> Option<Rc<Library<H>>> {
        self.open_libraries().into_iter().find(|library| library.home().database == database)
    }

    fn give_name(&self, library: &Library<H>, name: String) {
        if library.name.replace(name.clone()) != name {
            self.host.announce(Some(library.number));
        }
    }

    /// The database of each stored collection, by name. The open libraries follow what other tabs did to the names:
    /// those cannot see a temporary collection, so it is the one to give way.
    async fn stored(&self) -> Result<BTreeMap<String, String>> {
        let text = |(name, database): (String, Vec<u8>)| (name, String::from_utf8_lossy(&database).into_owned());
        let stored: BTreeMap<String, String> = self.rows(NAMED).await?.into_iter().map(text).collect();
        for (name, database) in &stored {
            if let Some(library) = self.library_in(database) {
                self.give_name(&library, name.clone());
            }
            if let Some(library) = self.temporary(name) {
                self.give_name(&library, free_name(name, |name| self.is_taken(&stored, name)));
            }
        }
        Ok(stored)
    }

    /// A newer catalogue hides the stored collections, but must not be in the way of temporary ones.
    async fn stored_unless_newer(&self, is_about_temporary: bool) -> Result<BTreeMap<String, String>> {
        match self.stored().await {
            Err(LibraryError::NewerDatabase) if is_about_temporary => Ok(BTreeMap::new()),
            stored => stored,
        }
    }

    fn is_taken(&self, stored: &BTreeMap<String, String>, name: &str) -> bool {
        stored.contains_key(name) || self.temporary(name).is_some()
    }

    /// Every collection, by name.
    pub async fn list(&self) -> Result<Vec<CollectionInfo>> {
        let stored = self.stored_unless_newer(!self.temporary_ones().is_empty()).await?;
        let seals = if stored.is_empty() { BTreeMap::new() } else { self.rows(SEAL).await? };
        let info = |name, temporary, sealed| CollectionInfo { name, temporary, sealed };
        let mut all: Vec<CollectionInfo> = (stored.into_iter())
            .map(|(name, database)| info(name, false, seals.contains_key(&database)))
            .chain(self.temporary_ones().iter().map(|library| info(library.name(), true, false)))
            .collect();
        all.sort_by_cached_key(|info| crate::collection::path::natural_key(&info.name));
        Ok(all)
    }

    /// Gives a collection another name.
    pub async fn rename(&self, name: &str, new_name: &str) -> Result<()> {
        let _turn = self.take_turn().await?;
        let stored = self.stored_unless_newer(self.temporary(name).is_some()).await?;
        if !self.is_taken(&stored, name) {
            return Err(LibraryError::NoSuchCollection(name.into()));
        }
        if name != check_name(new_name)? && self.is_taken(&stored, new_name) {
            return Err(LibraryError::Refused(format!("There is already a collection “{new_name}”")));
        }
        let mut library = self.temporary(name);
        if let Some(database) = stored.get(name) {
            let rows = [(name, None), (new_name, Some(database.clone().into_bytes()))];
            self.write(rows.map(|(name, database)| (format!("{NAMED}{name}"), database)).into()).await?;
            library = self.library_in(database);
        }
        library.inspect(|library| self.give_name(library, new_name.into()));
        self.host.announce(None);
        Ok(())
    }

    /// Follows what another tab, or the browser, has done.
    pub async fn hear(&self, news: Broadcast) -> Result<()> {
        match news {
            Broadcast::Committed(database) => {
                return if let Some(library) = self.library_in(&database) { library.refresh().await } else { Ok(()) };
            }
            Broadcast::Closed(database) if database == DATABASE => drop(self.store.take()),
            Broadcast::Closed(database) => {
                if let Some(library) = self.library_in(&database) {
                    library.close(format!(
                        "The collection “{}” was deleted, sealed or upgraded in another tab.",
                        library.name()
                    ));
                }
            }
            Broadcast::Listed => drop(self.stored().await?),
            Broadcast::Erased => {
                self.temporary_ones().iter().for_each(|library| library.close("Everything was erased.".into()))
            }
        }
        self.host.announce(None);
        Ok(())
    }
}

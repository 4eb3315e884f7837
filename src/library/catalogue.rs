//! The collections by name. Each has a database of its own, and the catalogue's database maps the names to those.
//!
//! A database that is being filled, by a restore or by sealing, has no name until it is whole. The catalogue notes it
//! as *unnamed*, and its tab holds a lock on it, so [`Catalogue::sweep`] can tell when it has been abandoned.

use super::restore::Backup;
use super::{Broadcast, Data, Home, Host, Imported, Job, Library, LibraryError, NewRow, Picked, Protection, Result};
use super::{Seal, Skipped, Store};
use futures::lock::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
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

/// How to open a collection, or how to keep a new one.
#[derive(Clone, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Access {
    /// Never write it to disk.
    pub temporary: bool,
    /// Opens a sealed collection, and seals a new one.
    pub passphrase: Option<String>,
}

/// The collections, as one tab sees them.
pub struct Catalogue<H: Host> {
    pub(super) host: Rc<H>,
    store: RefCell<Option<Rc<H::Store>>>,
    libraries: RefCell<Vec<Rc<Library<H>>>>,
    turn: Mutex<()>,
    opened: Cell<u32>,
}

pub(super) async fn is_retired(catalogue: &impl Store, database: &str) -> Result<bool> {
    Ok(catalogue.read(&[format!("{RETIRED}{database}")]).await?.iter().any(Option::is_some))
}

fn check_name(name: &str) -> Result<&str> {
    let fits = !name.trim().is_empty() && name.encode_utf16().count() <= LONGEST_NAME;
    fits.then_some(name)
        .ok_or(LibraryError::Refused(format!("A collection needs a name of 1 to {LONGEST_NAME} characters")))
}

pub(super) fn check_passphrase(passphrase: &str) -> Result<&str> {
    Some(passphrase).filter(|text| !text.is_empty()).ok_or(LibraryError::refused("The passphrase must not be empty."))
}

/// `name`, or the first of "name 2", "name 3" and so on that is not taken.
fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem: String = name.chars().take(LONGEST_NAME / 2 - 10).collect();
    let mut candidates = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
    candidates.find(|name| check_name(name).is_ok() && !is_taken(name)).unwrap_or_default()
}

type Rows = Vec<(String, Option<Vec<u8>>)>;

/// The rows that give `home` a name.
fn naming<H: Host>(name: &str, home: &Home<H>) -> Rows {
    let database = &home.database;
    let wrapped = if let Protection::Sealed(seal) = &home.protection { Some(seal.wrapped.clone()) } else { None };
    vec![
        (format!("{NAMED}{name}"), Some(database.clone().into_bytes())),
        (format!("{SEAL}{database}"), wrapped),
        (format!("{UNNAMED}{database}"), None),
    ]
}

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

    async fn write(&self, rows: Rows) -> Result<()> {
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

    async fn home(&self, database: String, protection: Protection<H::Key>) -> Result<Home<H>> {
        let (store, catalogue) = match &protection {
            Protection::Temporary => (self.host.in_memory(), None),
            Protection::Open => (self.host.open(&database, None).await?, self.store().await?),
            Protection::Sealed(seal) => (self.host.open(&database, Some(seal.key.clone())).await?, self.store().await?),
        };
        Ok(Home { database, store, protection, catalogue })
    }

    /// A new, empty home, and the lock that keeps it from being swept away until it has a name.
    pub(super) async fn unnamed_home(&self, protection: Protection<H::Key>) -> Result<(Home<H>, Option<H::Lock>)> {
        let database = format!("{DATABASE}/{:08x}{:08x}", self.host.random(), self.host.random());
        let mut lock = None;
        if !matches!(protection, Protection::Temporary) {
            lock = Some(self.host.lock(&format!("{UNNAMED}{database}")).await?);
            self.write(vec![(format!("{UNNAMED}{database}"), Some(Vec::new()))]).await?;
        }
        Ok((self.home(database, protection).await?, lock))
    }

    fn library(&self, name: &str, home: Home<H>) -> Rc<Library<H>> {
        self.opened.update(|count| count + 1);
        Rc::new(Library::new(self.host.clone(), self.opened.get(), name.into(), home))
    }

    /// A temporary collection that no list shows.
    pub async fn scratch(&self) -> Result<Rc<Library<H>>> {
        Ok(self.library("", self.unnamed_home(Protection::Temporary).await?.0))
    }

    /// Lists a new library under `name`. The caller has the turn, and has seen that the name is free.
    async fn enlist(&self, library: &Rc<Library<H>>, name: String) -> Result<()> {
        let home = library.home();
        if home.catalogue.is_some() {
            self.write(naming(&name, &home)).await?;
        }
        library.name.replace(name);
        self.libraries.borrow_mut().push(library.clone());
        self.host.announce(None);
        Ok(())
    }

    /// Gives the name of the database `old` to `new`, and retires `old`.
    pub(super) async fn transfer_name(&self, old: &str, new: &Home<H>) -> Result<()> {
        let _turn = self.take_turn().await?;
        let name = self.stored().await?.into_iter().find(|(_, database)| database == old);
        let mut rows = naming(&name.ok_or(LibraryError::Changed)?.0, new);
        rows.push((format!("{RETIRED}{old}"), Some(Vec::new())));
        self.write(rows).await.map(|()| self.host.announce(None))
    }

    async fn protection_for_new(&self, access: &Access) -> Result<Protection<H::Key>> {
        Ok(match &access.passphrase {
            _ if access.temporary || !self.can_store().await? => Protection::Temporary,
            Some(passphrase) => Protection::Sealed(self.host.new_seal(check_passphrase(passphrase)?).await?),
            None => Protection::Open,
        })
    }

    /// Checks `access` against how the stored collection `name` is kept.
    async fn unlock(&self, name: &str, database: &str, access: &Access) -> Result<Protection<H::Key>> {
        let refuse = |cause: &str| Err(LibraryError::Refused(format!("“{name}” is {cause}")));
        match (self.rows(SEAL).await?.remove(database), &access.passphrase) {
            _ if access.temporary => refuse("kept on this computer. Choose another name for a temporary collection."),
            (None, None) => Ok(Protection::Open),
            (None, Some(_)) => refuse("not sealed. Open it without a passphrase, and then seal it."),
            (Some(_), None) => Err(LibraryError::PassphraseNeeded(name.into())),
            (Some(wrapped), Some(passphrase)) => {
                Ok(Protection::Sealed(Seal { key: self.host.unwrap_key(&wrapped, passphrase).await?, wrapped }))
            }
        }
    }

    /// Opens a collection. If it is missing, it is created or, unless `create`, that is an error.
    pub async fn open(&self, name: &str, access: &Access, create: bool) -> Result<Rc<Library<H>>> {
        let turn = self.take_turn().await?;
        let stored = self.stored_unless_newer(access.temporary || self.temporary(check_name(name)?).is_some()).await?;
        let library = if let Some(library) = self.temporary(check_name(name)?) {
            library
        } else if let Some(database) = stored.get(name) {
            let protection = self.unlock(name, database, access).await?;
            if self.library_in(database).is_none() {
                let library = self.library(name, self.home(database.clone(), protection).await?);
                self.libraries.borrow_mut().push(library);
            }
            self.library_in(database).ok_or(LibraryError::Changed)?
        } else if create {
            let (home, _unnamed) = self.unnamed_home(self.protection_for_new(access).await?).await?;
            let library = self.library(name, home);
            self.enlist(&library, name.into()).await?;
            library
        } else {
            return Err(LibraryError::NoSuchCollection(name.into()));
        };
        // Sealing asks for the catalogue's turn while it has the collection's, so the two are never held in this order.
        drop(turn);
        library.refresh().await.map(|()| library)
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

    /// Deletes a collection. Its database goes first: if that is cut short, an empty collection is left, and never
    /// pictures without a name.
    pub async fn delete(&self, name: &str) -> Result<()> {
        let _turn = self.take_turn().await?;
        let close = |library: Rc<Library<H>>| library.close(format!("The collection “{name}” was deleted."));
        if let Some(library) = self.temporary(name) {
            close(library);
        } else if let Some(database) = self.stored().await?.get(name) {
            self.library_in(database).map(close);
            self.host.destroy(database).await?;
            self.write(vec![(format!("{NAMED}{name}"), None), (format!("{SEAL}{database}"), None)]).await?;
        }
        self.host.announce(None);
        Ok(())
    }

    /// Deletes every collection, the temporary ones of other tabs and any that are still being filled too.
    pub async fn erase_everything(&self) -> Result<()> {
        self.host.broadcast(Broadcast::Erased);
        self.hear(Broadcast::Erased).await?;
        for name in self.stored().await?.into_keys() {
            self.delete(&name).await?;
        }
        self.destroy_unnamed(true).await
    }

    /// Deletes the databases that a restore or a sealing left behind.
    pub async fn sweep(&self) -> Result<()> {
        self.destroy_unnamed(false).await
    }

    async fn destroy_unnamed(&self, even_in_use: bool) -> Result<()> {
        for prefix in [UNNAMED, RETIRED] {
            for database in self.rows(prefix).await?.into_keys() {
                let abandoned = self.host.try_lock(&format!("{UNNAMED}{database}")).await?;
                // It may have got its name between the listing and the lock.
                if (abandoned.is_some() || even_in_use) && self.rows(prefix).await?.contains_key(&database) {
                    self.host.destroy(&database).await?;
                    self.write(vec![(format!("{prefix}{database}"), None)]).await?;
                }
            }
        }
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

    /// Restores a backup into the empty or missing collection `name` or, without one, into a new collection that is
    /// called as in the backup.
    pub async fn restore(
        &self,
        job: &impl Job<H::Data>,
        archive: H::Data,
        name: Option<&str>,
        access: &Access,
    ) -> Result<Rc<Library<H>>> {
        let stored = self.stored_unless_newer(access.temporary).await?;
        if let Some(name) = name.map(check_name).transpose()?.filter(|name| self.is_taken(&stored, name)) {
            let library = self.open(name, &Access { temporary: false, ..access.clone() }, false).await?;
            library.check_empty()?;
            library.restore(job, &Backup::open(job, archive).await?).await?;
            return Ok(library);
        }
        let backup = Backup::open(job, archive).await?;
        self.restore_as_new(job, &backup, name, self.protection_for_new(access).await?).await
    }

    async fn restore_as_new(
        &self,
        job: &impl Job<H::Data>,
        backup: &Backup<H::Data>,
        name: Option<&str>,
        protection: Protection<H::Key>,
    ) -> Result<Rc<Library<H>>> {
        let is_temporary = matches!(protection, Protection::Temporary);
        let (home, unnamed) = self.unnamed_home(protection).await?;
        let library = self.library("", home);
        let fill_and_name = async {
            library.restore(job, backup).await?;
            let _turn = self.take_turn().await?;
            let stored = self.stored_unless_newer(is_temporary).await?;
            let own_name = Some(backup.manifest.name.trim()).filter(|name| !name.is_empty()).unwrap_or("Restored");
            match name {
                Some(name) if self.is_taken(&stored, name) => Err(LibraryError::NotEmpty(name.into())),
                Some(name) => self.enlist(&library, name.into()).await,
                None => self.enlist(&library, free_name(own_name, |name| self.is_taken(&stored, name))).await,
            }
        };
        let Err(error) = fill_and_name.await else { return Ok(library) };
        library.close(error.to_string());
        drop(unnamed);
        // If this fails as well, the next visit sweeps.
        self.sweep().await.ok();
        Err(error)
    }

    /// Imports `files` into `library`. A backup among them fills it if it is empty, and else becomes a new collection
    /// that is kept in the same way.
    pub async fn add(
        &self,
        job: &impl Job<H::Data>,
        library: &Rc<Library<H>>,
        files: Vec<Picked<H::Data>>,
        keep_originals: bool,
    ) -> Imported {
        let (mut result, backups) = library.import(job, files, keep_originals).await;
        for Picked { path, source, .. } in backups {
            let restore = async {
                let backup = Backup::open(job, source.data).await?;
                match library.restore(job, &backup).await {
                    Err(LibraryError::NotEmpty(_)) => {
                        self.restore_as_new(job, &backup, None, library.home().protection.clone()).await
                    }
                    outcome => outcome.map(|()| library.clone()),
                }
            };
            match restore.await {
                Ok(restored) => {
                    result.restored.push(restored.name());
                    result.added += if Rc::ptr_eq(&restored, library) { library.state().count } else { 0 };
                }
                Err(error) if error.ends_job() || error == LibraryError::Full => result.stopped = Some(error),
                Err(error) => result.skipped.push(Skipped { path, reason: error.to_string() }),
            }
        }
        result.skipped.sort();
        result
    }
}

//! Opening and creating collections, each in the way in which it is kept.

use super::{Catalogue, DATABASE, Entries, NAMED, RETIRED, SEAL, UNNAMED, check_name};
use crate::library::{Home, Host, Library, LibraryError, Protection, Result, Seal};
use serde::Deserialize;
use std::rc::Rc;
use tsify::Tsify;

/// How to open a collection, or how to keep a new one.
#[derive(Clone, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Access {
    /// Never write it to disk.
    pub temporary: bool,
    /// Opens a sealed collection, and seals a new one.
    pub passphrase: Option<String>,
}

pub(super) fn check_passphrase(passphrase: &str) -> Result<&str> {
    Some(passphrase).filter(|text| !text.is_empty()).ok_or(LibraryError::refused("The passphrase must not be empty."))
}

/// The rows that give `home` a name.
fn naming<H: Host>(name: &str, home: &Home<H>) -> Entries {
    let database = &home.database;
    let wrapped = if let Protection::Sealed(seal) = &home.protection { Some(seal.wrapped.clone()) } else { None };
    vec![
        (format!("{NAMED}{name}"), Some(database.clone().into_bytes())),
        (format!("{SEAL}{database}"), wrapped),
        (format!("{UNNAMED}{database}"), None),
    ]
}

impl<H: Host> Catalogue<H> {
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

    pub(super) fn library(&self, name: &str, home: Home<H>) -> Rc<Library<H>> {
        self.opened.update(|count| count + 1);
        Rc::new(Library::new(self.host.clone(), self.opened.get(), name.into(), home))
    }

    /// A temporary collection that no list shows.
    pub async fn scratch(&self) -> Result<Rc<Library<H>>> {
        Ok(self.library("", self.unnamed_home(Protection::Temporary).await?.0))
    }

    /// Lists a new library under `name`. The caller has the turn, and has seen that the name is free.
    pub(super) async fn enlist(&self, library: &Rc<Library<H>>, name: String) -> Result<()> {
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

    pub(super) async fn protection_for_new(&self, access: &Access) -> Result<Protection<H::Key>> {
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
}

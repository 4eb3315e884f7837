//! Which collection a backup goes into.

use super::{Access, Catalogue, check_name, free_name};
use crate::library::restore::Backup;
use crate::library::{Host, ImportOptions, Imported, Job, Library, LibraryError, Picked, Protection, Result, Skipped};
use std::rc::Rc;

impl<H: Host> Catalogue<H> {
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
        let fill_and_name = async |library: &Rc<Library<H>>| {
            library.restore(job, backup).await?;
            let _turn = self.take_turn().await?;
            let stored = self.stored_unless_newer(is_temporary).await?;
            let own_name = Some(backup.manifest.name.trim()).filter(|name| !name.is_empty()).unwrap_or("Restored");
            match name {
                Some(name) if self.is_taken(&stored, name) => Err(LibraryError::NotEmpty(name.into())),
                Some(name) => self.enlist(library, name.into()).await,
                None => self.enlist(library, free_name(own_name, |name| self.is_taken(&stored, name))).await,
            }
        };
        self.filled(protection, fill_and_name).await
    }

    /// A new library that has been filled and named. If that fails, nothing of it is left.
    pub(super) async fn filled(
        &self,
        protection: Protection<H::Key>,
        fill_and_name: impl AsyncFnOnce(&Rc<Library<H>>) -> Result<()>,
    ) -> Result<Rc<Library<H>>> {
        let (home, unnamed) = self.unnamed_home(protection).await?;
        let library = self.library("", home);
        let Err(error) = fill_and_name(&library).await else { return Ok(library) };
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
        options: ImportOptions,
    ) -> Imported {
        let (mut result, backups) = library.import(job, files, options).await;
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

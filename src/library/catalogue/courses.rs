//! The collection of a course file. It is stored on the first opening, so that a student's work outlasts a reload.

use super::{Catalogue, free_name};
use crate::library::{Host, Job, Library, LibraryError, Protection, Result};
use std::rc::Rc;

/// Before a course file's id. The row holds the name of its database, which may have been deleted since.
const COURSE: &str = "course/";

impl<H: Host> Catalogue<H> {
    /// The name of the collection that the course file with this `id` was stored as, if that is still there.
    pub async fn stored_course(&self, id: &str) -> Result<Option<String>> {
        let stored = self.stored_unless_newer(true).await?;
        let database = if stored.is_empty() { None } else { self.rows(COURSE).await?.remove(id) };
        Ok(stored.into_iter().find(|(_, other)| database.as_deref() == Some(other.as_bytes())).map(|(name, _)| name))
    }

    /// Makes a collection of a course file's ZIP, called `name` unless that is taken, and gives its name. Where the
    /// browser cannot store it, it is temporary.
    pub async fn add_course(&self, job: &impl Job<H::Data>, id: &str, name: &str, archive: H::Data) -> Result<String> {
        let can_store = self.can_store().await.unwrap_or(false);
        // Another tab may be opening the same file.
        let _alone = if can_store { Some(self.host.lock(&format!("{COURSE}{id}")).await?) } else { None };
        if let Some(name) = self.stored_course(id).await? {
            return Ok(name);
        }
        if can_store {
            match self.install(job, id, name, &archive, Protection::Open).await {
                Err(LibraryError::Full | LibraryError::Failed(_) | LibraryError::NoStorage) => {}
                outcome => return outcome,
            }
        }
        self.install(job, id, name, &archive, Protection::Temporary).await
    }

    async fn install(
        &self,
        job: &impl Job<H::Data>,
        id: &str,
        name: &str,
        archive: &H::Data,
        protection: Protection<H::Key>,
    ) -> Result<String> {
        let is_temporary = matches!(protection, Protection::Temporary);
        let fill = async |library: &Rc<Library<H>>| {
            library.take_course(job, archive).await?;
            let _turn = self.take_turn().await?;
            let stored = self.stored_unless_newer(is_temporary).await?;
            if !is_temporary {
                self.write(vec![(format!("{COURSE}{id}"), Some(library.home().database.clone().into_bytes()))]).await?;
            }
            self.enlist(library, free_name(name, |name| self.is_taken(&stored, name))).await
        };
        Ok(self.filled(protection, fill).await?.name())
    }
}

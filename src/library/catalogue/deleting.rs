//! Deleting collections, and the databases that have no name.

use super::{Catalogue, NAMED, RETIRED, SEAL, UNNAMED};
use crate::library::{Broadcast, Host, Library, Result};
use std::rc::Rc;

impl<H: Host> Catalogue<H> {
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
}

//! Sealing a collection that is stored in the open.
//!
//! Its rows are copied into a new, encrypted database. One write to the catalogue then gives that database the name
//! and retires the old one. Until that write the old database is the collection, and after it the new one is.

use super::Catalogue;
use super::opening::check_passphrase;
use crate::library::{Counter, Data, Home, Host, Job, Library, LibraryError, NewRow, Protection, Result, Store, Turn};
use std::rc::Rc;

const ROWS_PER_READ: usize = 8;
const BYTES_PER_WRITE: u64 = 16 << 20;

impl<H: Host> Catalogue<H> {
    /// Encrypts all that `library` has stored, under `passphrase`. It needs room for a second copy while it runs.
    pub async fn seal(&self, job: &impl Job<H::Data>, library: &Library<H>, passphrase: &str) -> Result<()> {
        match library.home().protection {
            Protection::Open => {}
            Protection::Sealed(_) => return Err(LibraryError::refused("The collection is sealed already.")),
            Protection::Temporary => {
                return Err(LibraryError::refused("A temporary collection stores nothing to seal."));
            }
        }
        let seal = self.host.new_seal(check_passphrase(passphrase)?).await?;
        library.ready_for_copying(job).await?;
        let (home, unnamed) = self.unnamed_home(Protection::Sealed(seal)).await?;
        let moved = self.move_into(job, library, Rc::new(home)).await;
        drop(unnamed);
        // Deletes the old database or, after a failure, the new one.
        moved.and(self.sweep().await)
    }

    async fn move_into(&self, job: &impl Job<H::Data>, library: &Library<H>, home: Rc<Home<H>>) -> Result<()> {
        let _no_restore = library.take_turn(Turn::Restore).await?;
        let _still = library.take_turn(Turn::Stillness).await?;
        let _no_commit = library.take_turn(Turn::Commit).await?;
        let old = library.home();
        library.catch_up().await?;
        copy_rows(job, &old.store, &home.store).await?;
        self.transfer_name(&old.database, &home).await?;
        library.home.replace(home);
        library.coverage.borrow_mut().doubt();
        library.open_packs.take();
        old.store.close();
        self.host.announce(Some(library.number));
        Ok(())
    }
}

impl<H: Host> Library<H> {
    /// Leaves no row that cannot be copied, or says which pictures are in the way.
    async fn ready_for_copying(&self, job: &impl Job<H::Data>) -> Result<()> {
        self.refresh().await?;
        let ids = self.collection().records.order().ids.clone();
        self.check_readable(job, &ids).await?;
        if let Some(first) = self.unreadable().first() {
            let path = &first.path;
            let advice = "Add those files again, or remove the pictures, and then seal the collection.";
            return Err(LibraryError::Refused(format!("Some pictures cannot be read, such as {path}. {advice}")));
        }
        self.purge(job, f64::INFINITY).await?;
        self.drop_first_format_rows().await
    }
}

async fn copy_rows<S: Store>(job: &impl Job<S::Data>, from: &S, to: &S) -> Result<()> {
    let keys = from.keys("").await?;
    let counter = Counter::new("Sealing", keys.len());
    let (mut rows, mut bytes) = (Vec::new(), 0);
    for keys in keys.chunks(ROWS_PER_READ) {
        job.check()?;
        for (key, row) in keys.iter().zip(from.read(keys).await?) {
            let Some(row) = row else { continue };
            bytes += row.value.size() + row.file.as_ref().map_or(0, Data::size);
            rows.push((key.clone(), Some(NewRow { value: row.value, pieces: row.file.into_iter().collect() })));
            if bytes >= BYTES_PER_WRITE {
                to.write(std::mem::take(&mut rows)).await?;
                bytes = 0;
            }
        }
        counter.advance(job, keys.len());
    }
    to.write(rows).await
}

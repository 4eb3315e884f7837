//! Notes: texts that are kept with a collection, such as a study's results or a student's answers.
//!
//! Nothing is computed from a note, so writing one leaves the head and its revision as they are.

use super::{Data, Host, Key, Library, LibraryError, NewRow, Result, Store};
use std::collections::BTreeMap;

const LONGEST_NAME: usize = 200;
const LARGEST_MEGABYTES: usize = 100;

impl<H: Host> Library<H> {
    /// The stored bytes of the notes whose names start with `prefix`, by name.
    pub(super) async fn stored_notes(&self, prefix: &str) -> Result<BTreeMap<String, H::Data>> {
        self.check_open()?;
        let (home, start) = (self.home(), Key::Note(String::new()).to_string().len());
        let keys = home.store.keys(&Key::Note(prefix.into()).to_string()).await?;
        let rows = keys.iter().zip(home.store.read(&keys).await?);
        Ok(rows.filter_map(|(key, row)| Some((key[start..].to_owned(), row?.value))).collect())
    }

    /// The notes whose names start with `prefix`, by name.
    pub async fn notes(&self, prefix: &str) -> Result<BTreeMap<String, String>> {
        let mut notes = BTreeMap::new();
        for (name, stored) in self.stored_notes(prefix).await? {
            notes.insert(name, String::from_utf8_lossy(&stored.bytes().await?).into_owned());
        }
        Ok(notes)
    }

    /// Keeps `text` under `name`. An empty text deletes the note.
    pub async fn set_note(&self, name: &str, text: &str) -> Result<()> {
        if !(1..=LONGEST_NAME).contains(&name.len()) || text.len() > LARGEST_MEGABYTES * 1_000_000 {
            return Err(LibraryError::Refused(format!(
                "A note needs a name of 1 to {LONGEST_NAME} bytes, and holds at most {LARGEST_MEGABYTES} MB."
            )));
        }
        let row = (!text.is_empty()).then(|| NewRow::value(H::Data::of(text.as_bytes())));
        // Under the commit's lock, so that sealing cannot leave it behind.
        self.commit(async |_| {
            self.check_not_retired().await?;
            self.write(&[(Key::Note(name.into()), row)]).await.map(|()| None)
        })
        .await
    }
}

//! Small texts that the page leaves in a collection, such as where the user was.
//!
//! Kept here and not in the browser's history, they are sealed with the collection and go when it does.

use super::{Data, Host, Library, LibraryError, Result, Turn};

const ROW: &str = "notes";
const STAMP: &str = "latest";
const MOST_NOTES: usize = 100;
const LONGEST_NOTE_BYTES: usize = 16_000;

impl<H: Host> Library<H> {
    /// Each note's key and text, the latest last.
    pub async fn notes(&self) -> Result<Vec<(String, String)>> {
        let Some(stored) = self.derived(ROW, STAMP).await? else { return Ok(Vec::new()) };
        Ok(serde_json::from_slice(&stored.bytes().await?)?)
    }

    /// Stores a note in place of any with its key. The oldest make room.
    pub async fn note(&self, key: String, text: String) -> Result<()> {
        if key.len() + text.len() > LONGEST_NOTE_BYTES {
            return Err(LibraryError::Refused(format!("A note can have at most {LONGEST_NOTE_BYTES} bytes")));
        }
        let _turn = self.take_turn(Turn::Derive(ROW.into())).await?;
        let mut notes = self.notes().await?;
        notes.retain(|(other, _)| *other != key);
        notes.push((key, text));
        let latest = &notes[notes.len().saturating_sub(MOST_NOTES)..];
        self.set_derived(ROW, STAMP, Some(H::Data::of(&serde_json::to_vec(latest)?))).await
    }
}

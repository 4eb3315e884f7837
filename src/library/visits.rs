//! Where the user was on the latest visits to a collection, as texts of the page's own.
//!
//! Kept here and not in the browser's history, they are sealed with the collection and go when it does.

use super::{Data, Host, Library, LibraryError, Result, Turn};

pub(super) const VISITS: &str = "visits";
const STAMP: &str = "latest";
const MOST_VISITS: usize = 100;
const LONGEST_VISIT_BYTES: usize = 16_000;

impl<H: Host> Library<H> {
    /// Each visit's key and text, the latest last.
    pub async fn visits(&self) -> Result<Vec<(String, String)>> {
        let Some(stored) = self.derived(VISITS, STAMP).await? else { return Ok(Vec::new()) };
        Ok(serde_json::from_slice(&stored.bytes().await?)?)
    }

    /// Stores a visit in place of any with its key. The oldest make room.
    pub async fn keep_visit(&self, key: String, text: String) -> Result<()> {
        if key.len() + text.len() > LONGEST_VISIT_BYTES {
            return Err(LibraryError::Refused(format!("A visit can have at most {LONGEST_VISIT_BYTES} bytes")));
        }
        let _turn = self.take_turn(Turn::Derive(VISITS.into())).await?;
        let mut visits = self.visits().await?;
        visits.retain(|(other, _)| *other != key);
        visits.push((key, text));
        let latest = &visits[visits.len().saturating_sub(MOST_VISITS)..];
        self.set_derived(VISITS, STAMP, Some(H::Data::of(&serde_json::to_vec(latest)?))).await
    }
}

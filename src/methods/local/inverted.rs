//! The inverted index: for each word, the pictures that have it.

use super::codebook::WORDS;
use super::features::{Entry, WORDS_BYTES};

/// The inverted lists of some pictures. It is made from their stored rows by one counting sort, and is never stored.
pub struct Shard {
    pub(super) ids: Vec<u32>,
    /// Where each word's list starts in `entries`, and where the last one ends.
    starts: Vec<u32>,
    /// Their keys are places in `ids`.
    entries: Vec<Entry>,
}

impl Shard {
    /// The most pictures in one shard.
    pub const PICTURES: usize = 2048;

    /// Inverts `rows`, which holds [`WORDS_BYTES`] for each of `ids`.
    ///
    /// # Panics
    /// If there are more than [`Self::PICTURES`], or the lengths disagree.
    pub fn new(ids: Vec<u32>, rows: &[u8]) -> Self {
        assert!(ids.len() <= Self::PICTURES && rows.len() == ids.len() * WORDS_BYTES);
        let mut starts = vec![0; WORDS + 1];
        rows.chunks_exact(WORDS_BYTES).flat_map(Entry::all).for_each(|entry| starts[entry.key() + 1] += 1);
        (0..WORDS).for_each(|word| starts[word + 1] += starts[word]);
        let (mut entries, mut next) = (vec![Entry::default(); starts[WORDS] as usize], starts.clone());
        for (picture, row) in (0..).zip(rows.chunks_exact(WORDS_BYTES)) {
            for entry in Entry::all(row) {
                entries[next[entry.key()] as usize] = entry.with_key(picture);
                next[entry.key()] += 1;
            }
        }
        Self { ids, starts, entries }
    }

    pub(super) fn list(&self, word: usize) -> &[Entry] {
        &self.entries[self.starts[word] as usize..self.starts[word + 1] as usize]
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.starts[..]) + size_of_val(&self.ids[..])
    }
}

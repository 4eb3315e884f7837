//! Descriptors of chosen records in a chosen order, gathered from wherever they are stored.

use crate::collection::Id;
use crate::methods::Kind;
use std::collections::HashMap;

/// One row of bytes for each record: its descriptors of some kinds, one after another.
pub struct Rows {
    ids: Vec<Id>,
    positions: HashMap<Id, usize>,
    widths: Vec<usize>,
    bytes: Vec<u8>,
    filled: usize,
}

impl Rows {
    /// Blank rows for `ids`.
    pub fn new(ids: Vec<Id>, kinds: &[Kind]) -> Self {
        let widths: Vec<usize> = kinds.iter().map(Kind::bytes).collect();
        let bytes = vec![0; ids.len() * widths.iter().sum::<usize>()];
        Self { positions: ids.iter().copied().zip(0..).collect(), ids, widths, bytes, filled: 0 }
    }

    fn width(&self) -> usize {
        self.widths.iter().sum()
    }

    /// Takes the wanted ones among the descriptors of `ids`, which are of kind number `column`.
    pub fn fill(&mut self, column: usize, ids: &[Id], descriptors: &[u8]) {
        let (start, width, row_width) =
            (self.widths[..column].iter().sum::<usize>(), self.widths[column], self.width());
        for (id, descriptor) in ids.iter().zip(descriptors.chunks_exact(width)) {
            if let Some(position) = self.positions.get(id) {
                self.bytes[position * row_width + start..][..width].copy_from_slice(descriptor);
                self.filled += 1;
            }
        }
    }

    /// Whether every row has been filled.
    pub fn is_complete(&self) -> bool {
        self.filled == self.ids.len() * self.widths.len()
    }

    /// The records, in order.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// All rows, one after another.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The same, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Each record with its row.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &[u8])> {
        self.ids.iter().copied().zip(self.bytes.chunks_exact(self.width()))
    }
}

//! A ranker together with the records in its slots.

use super::records::Order;
use super::{Id, content_hash};
use crate::graph;
use crate::methods::Method;
use crate::search::{EXCLUDED, Ranker, Rows};

/// One method's index of a collection. It may lack new records, and still hold removed ones.
pub struct MethodIndex {
    /// The descriptors.
    pub ranker: Ranker,
    ids: Vec<Id>,
    slots: Vec<u32>,
    /// The stamp of the order that it was built from.
    built_from: String,
    /// Each slot's position, and the stamp of the order that these are positions in.
    ranks: (Vec<u32>, String),
}

impl MethodIndex {
    /// Indexes `rows`. Slow for the methods that have a graph.
    pub fn build(method: Method, rows: &Rows, progress: &mut dyn FnMut(f32)) -> Self {
        Self::new(Ranker::build(method, rows, progress), rows.ids())
    }

    /// For a `ranker` whose slots hold the pictures of `ids`.
    pub fn new(ranker: Ranker, ids: &[Id]) -> Self {
        let built_from = content_hash(bytemuck::cast_slice(ids));
        let mut index = Self { ranker, ids: Vec::new(), slots: Vec::new(), built_from, ranks: Default::default() };
        ids.iter().for_each(|id| index.take_slot(*id));
        index
    }

    fn take_slot(&mut self, id: Id) {
        self.slots.resize(self.slots.len().max(id as usize + 1), EXCLUDED);
        self.slots[id as usize] = self.ids.len() as u32;
        self.ids.push(id);
        self.ranks.1.clear();
    }

    /// Adds the records of `rows` that it lacks.
    pub fn extend(&mut self, rows: &Rows) {
        for (id, row) in rows.iter() {
            if self.slot(id).is_none() {
                self.ranker.add(row);
                self.take_slot(id);
            }
        }
    }

    /// The slot of `id`.
    pub fn slot(&self, id: Id) -> Option<u32> {
        self.slots.get(id as usize).copied().filter(|slot| *slot != EXCLUDED)
    }

    /// The record in each slot.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// Whether it is what building it afresh would give.
    pub fn is_settled(&self, order: &Order) -> bool {
        self.built_from == order.stamp && self.ids.len() == order.ids.len()
    }

    /// Brings [`Self::ranks`] up to date.
    pub fn follow(&mut self, order: &Order) {
        if self.ranks.1 != order.stamp {
            self.ranks = (self.ids.iter().map(|id| order.position(*id)).collect(), order.stamp.clone());
        }
    }

    /// Each slot's position in the order last followed, or [`EXCLUDED`].
    pub(super) fn ranks(&self) -> &[u32] {
        &self.ranks.0
    }

    /// The graph, for the methods that have one.
    pub fn graph(&self) -> Option<&graph::Index> {
        if let Ranker::Graph(graph) = &self.ranker { Some(graph) } else { None }
    }

    /// The stored form of a graph: its own bytes, the ids, and their number.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = self.graph()?.to_bytes();
        bytes.reserve_exact(4 * self.ids.len() + 4);
        bytes.extend(self.ids.iter().chain([&(self.ids.len() as u32)]).flat_map(|number| number.to_le_bytes()));
        Some(bytes)
    }

    /// Reads [`Self::to_bytes`], unless it is damaged.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (rest, count) = bytes.split_last_chunk()?;
        let count = u32::from_le_bytes(*count) as usize;
        let (graph, ids) = rest.split_at(rest.len().checked_sub(count.checked_mul(4)?)?);
        let graph = graph::Index::from_bytes(graph).filter(|graph| graph.len() == count)?;
        Some(Self::new(Ranker::Graph(Box::new(graph)), &bytemuck::pod_collect_to_vec(ids)))
    }
}

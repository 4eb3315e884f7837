//! Weighted references to pictures: choosing the best of them, adding them up, and keeping them in four bytes.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};

/// Bits of a [`Link`] for its weight. The other 22 name more pictures than wasm's memory could describe.
const WEIGHT_BITS: u32 = 10;
const FULL_WEIGHT: u32 = (1 << WEIGHT_BITS) - 1;

/// A slot with a weight from 0 to 1. A link of weight 0 is an empty place.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Link(u32);

impl Link {
    pub fn new(slot: u32, weight: f32) -> Self {
        Self(slot << WEIGHT_BITS | ((weight * FULL_WEIGHT as f32 + 0.5) as u32).clamp(1, FULL_WEIGHT))
    }

    /// The first `COUNT` of `entries`, followed by empty places if there are fewer.
    pub fn pack<const COUNT: usize>(entries: &[(u32, f32)]) -> [Self; COUNT] {
        std::array::from_fn(|place| entries.get(place).map_or(Self(0), |&(slot, weight)| Self::new(slot, weight)))
    }

    /// The slots and weights of `links`, up to the first empty place.
    pub fn unpack(links: &[Self]) -> impl Iterator<Item = (u32, f32)> {
        let used = links.iter().take_while(|link| link.0 != 0);
        used.map(|link| (link.0 >> WEIGHT_BITS, (link.0 & FULL_WEIGHT) as i32 as f32 * (1.0 / FULL_WEIGHT as f32)))
    }
}

/// Adds `factor` times each of `links` to its slot in `sums`.
pub fn add_links(sums: &mut [f32], links: &[Link], factor: f32) {
    Link::unpack(links).for_each(|(slot, weight)| sums[slot as usize] += factor * weight);
}

/// Adds up the weights of equal slots, and orders the entries by slot.
pub fn merge(entries: &mut Vec<(u32, f32)>) {
    entries.sort_by_key(|entry| entry.0);
    entries.dedup_by(|next, kept| {
        if next.0 == kept.0 {
            kept.1 += next.1;
        }
        next.0 == kept.0
    });
}

/// Scales the weights so that their squares add up to 1.
pub fn normalise(entries: &mut [(u32, f32)]) {
    let length = entries.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt().max(1e-18);
    entries.iter_mut().for_each(|(_, weight)| *weight /= length);
}

/// The order of every ranking here: the higher value first, and of equal ones the lower slot.
pub fn best_first(a: &(u32, f32), b: &(u32, f32)) -> Ordering {
    b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
}

/// Drops all but the `count` best entries, and leaves those in order of slot.
pub fn keep_best(entries: &mut Vec<(u32, f32)>, count: usize) {
    if entries.len() > count {
        entries.select_nth_unstable_by(count, best_first);
        entries.truncate(count);
    }
    // The selection leaves an order that may differ between platforms, and sums of floats would differ with it.
    entries.sort_unstable_by_key(|entry| entry.0);
}

/// The best few of many candidates, best first.
#[derive(Clone)]
pub struct Shortlist {
    pub entries: Vec<(u32, f32)>,
    /// A candidate below this has no chance.
    pub floor: f32,
    room: usize,
}

impl Shortlist {
    pub fn new(room: usize) -> Self {
        Self { entries: Vec::new(), floor: f32::NEG_INFINITY, room }
    }

    /// The `room` highest of `values`, with their slots.
    pub fn of(values: &[f32], room: usize) -> Vec<(u32, f32)> {
        let mut list = Self::new(room);
        (0..).zip(values).for_each(|(slot, &value)| list.offer(slot, value));
        list.entries
    }

    #[inline]
    pub fn offer(&mut self, slot: u32, value: f32) {
        if value >= self.floor {
            self.insert((slot, value));
        }
    }

    fn insert(&mut self, candidate: (u32, f32)) {
        let place = self.entries.iter().rposition(|entry| best_first(entry, &candidate).is_lt()).map_or(0, |at| at + 1);
        if place < self.room {
            self.entries.truncate(self.room - 1);
            self.entries.insert(place, candidate);
            if self.entries.len() == self.room {
                self.floor = self.entries[self.room - 1].1;
            }
        }
    }
}

//! An order for pairs of pictures in which few pictures are needed at a time.

use super::Id;
use std::collections::{BTreeMap, HashMap};

/// Sorts `items` so that those whose pairs share pictures come together. A worker that takes a run of them then reads
/// and decodes most pictures once for several pairs.
pub fn bring_together<T>(items: &mut [T], pair_of: impl Fn(&T) -> [Id; 2]) {
    let mut partners: BTreeMap<Id, Vec<Id>> = BTreeMap::new();
    for [first, second] in items.iter().map(&pair_of) {
        partners.entry(first).or_default().push(second);
        partners.entry(second).or_default().push(first);
    }
    // The pictures are numbered depth first, which finishes one knot of partners before it goes on to the next.
    let (mut numbers, mut waiting) = (HashMap::new(), partners.keys().rev().copied().collect::<Vec<_>>());
    while let Some(id) = waiting.pop() {
        if !numbers.contains_key(&id) {
            numbers.insert(id, numbers.len());
            waiting.extend(&partners[&id]);
        }
    }
    items.sort_by_cached_key(|item| pair_of(item).map(|id| numbers[&id]).into_iter().max());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_triangles_whose_ids_alternate_are_parted() {
        let mut pairs = [[0, 2], [1, 3], [0, 4], [1, 5], [2, 4], [3, 5]];
        bring_together(&mut pairs, |pair| *pair);
        assert_eq!(pairs.map(|[first, _]| first % 2), [0, 0, 0, 1, 1, 1]);
    }
}

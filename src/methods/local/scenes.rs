//! Whether two stored pictures show the same scene, from their stored features alone.

use super::evidence::{Evidence, Judgement, Side};
use super::features::{Description, Entry, Features};
use super::votes::{Bins, compare};

/// Geometry is slow, and hardly ever confirms two pictures that have fewer votes than this in one bin.
const LEAST_VOTES: u32 = 3;

/// Whether geometry confirms that `second` shows what `first` does. Mirror images are not tried.
pub fn same_scene(first: &Description, second: &Description) -> bool {
    let mut probes: Vec<Entry> = Entry::all(&first.words).collect();
    probes.sort_unstable_by_key(|probe| probe.key());
    let (mut bins, mut votes) = (Bins::default(), 0);
    for entry in Entry::all(&second.words) {
        let from_its_word = &probes[probes.partition_point(|probe| probe.key() < entry.key())..];
        let same_word = from_its_word.iter().take_while(|probe| probe.key() == entry.key());
        same_word.filter_map(|probe| compare(*probe, entry)).for_each(|(_, bin)| votes = votes.max(bins.add(bin, 1).0));
    }
    votes >= LEAST_VOTES
        && Evidence::new(&Side::new(&Features::stored(first)), &Features::stored(second))
            .is_some_and(|evidence| evidence.judgement() == Judgement::Confirmed)
}

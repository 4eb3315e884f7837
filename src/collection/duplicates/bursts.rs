//! Telling the frames of a burst from copies. From a tripod, they fit on each other as well as copies do.

use super::Suspects;
use super::evidence::Evidence;
use super::grouping::Partition;
use crate::collection::{Record, Records};
use crate::copies::{Difference, Relation};
use std::collections::BTreeSet;

/// Brightening or sharpening a picture changes its sharpness by less than this factor, and shake mostly by more.
const SHAKEN: f32 = 1.4;

/// The pairs of contents that pass for copies, and are separate shots.
pub(super) fn shots<'a>(records: &Records, suspects: &Suspects, evidence: &Evidence<'a>) -> BTreeSet<[&'a str; 2]> {
    let both = |pair: [&str; 2]| Some([records.with_hash(pair[0]).next()?, records.with_hash(pair[1]).next()?]);
    let are_two_shots = |[a, b]: [&Record; 2]| {
        let sharpness = suspects.sharpness_of(records, a).zip(suspects.sharpness_of(records, b));
        a.taken().zip(b.taken()).is_some_and(|(a, b)| a != b)
            || sharpness.is_some_and(|(a, b)| a.max(b) > SHAKEN * a.min(b))
    };
    let (mut sets, mut shots, mut versions) = (Partition::default(), BTreeSet::new(), Vec::new());
    for (pair, relation) in evidence.relations() {
        let Some([a, b]) = both(pair).filter(|[a, b]| (a.width, a.height) == (b.width, b.height)) else { continue };
        match relation {
            Relation::Different | Relation::Versions(Difference::Turn | Difference::Transparency) => continue,
            _ if are_two_shots([a, b]) => drop(shots.insert(pair)),
            Relation::Versions(_) => versions.push(pair),
            _ => continue,
        }
        sets.join(pair);
    }
    // Two frames that are shaken alike show no sign of it, but are linked to one that does.
    let bursts: BTreeSet<&str> = shots.iter().map(|pair| sets.name(pair[0])).collect();
    shots.extend(versions.into_iter().filter(|pair| bursts.contains(sets.name(pair[0]))));
    shots
}

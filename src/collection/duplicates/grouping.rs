//! Sorting pictures into families of copies, and families into scenes of similar shots.
//!
//! Two pictures that the user told apart never meet in either, whatever third picture is like both.

use super::evidence::Evidence;
use super::family::Family;
use super::{Suspects, merit};
use crate::collection::{Id, Record, Records};
use crate::copies::Relation;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// Things sorted into parts. A thing that was never joined is a part by itself.
pub(super) struct Partition<T> {
    /// Each part is named by one of its members.
    part_of: BTreeMap<T, T>,
    parts: BTreeMap<T, Vec<T>>,
}

impl<T> Default for Partition<T> {
    fn default() -> Self {
        Self { part_of: BTreeMap::new(), parts: BTreeMap::new() }
    }
}

impl<T: Copy + Ord> Partition<T> {
    pub fn join(&mut self, pair: [T; 2]) {
        self.join_if(pair, |_, _| true);
    }

    /// Joins the parts of a pair if `may` allows that for their members.
    fn join_if(&mut self, pair: [T; 2], may: impl FnOnce(&[T], &[T]) -> bool) {
        let mut names = pair.map(|thing| self.name(thing));
        names.sort_by_key(|name| self.parts[name].len());
        let [smaller, larger] = names;
        if smaller != larger && may(&self.parts[&smaller], &self.parts[&larger]) {
            let moving = self.parts.remove(&smaller).unwrap_or_default();
            self.part_of.extend(moving.iter().map(|&thing| (thing, larger)));
            self.parts.entry(larger).or_default().extend(moving);
        }
    }

    pub fn name(&mut self, thing: T) -> T {
        *self.part_of.entry(thing).or_insert_with(|| {
            self.parts.insert(thing, vec![thing]);
            thing
        })
    }

    pub fn into_parts(self) -> impl Iterator<Item = Vec<T>> {
        self.parts.into_values()
    }
}

/// Whether the user called one of `some` and one of `others` "not duplicates".
fn are_told_apart<'a>(some: impl Iterator<Item = &'a Record>, others: impl Iterator<Item = &'a Record>) -> bool {
    let numbers: HashSet<u32> = some.flat_map(|record| record.dismissals.iter().copied()).collect();
    !numbers.is_empty() && others.flat_map(|record| &record.dismissals).any(|number| numbers.contains(number))
}

/// Every content in the family of its copies. Most families have one member.
pub(super) fn families<'a>(
    records: &'a Records,
    evidence: &Evidence<'a>,
    shots: &BTreeSet<[&str; 2]>,
) -> Vec<Family<'a>> {
    let (different, mut links): (Vec<_>, Vec<_>) =
        evidence.relations().partition(|(pair, how)| *how == Relation::Different || shots.contains(pair));
    let mut different_from: HashMap<&str, HashSet<&str>> = HashMap::new();
    for ([a, b], _) in different {
        different_from.entry(a).or_default().insert(b);
        different_from.entry(b).or_default().insert(a);
    }
    // A picture that could join two families goes with its source.
    links.sort_by_key(|(_, relation)| matches!(relation, Relation::Versions(_)));
    let mut partition = Partition::default();
    for (pair, _) in &links {
        partition.join_if(*pair, |some, others| {
            let mut apart = some.iter().filter_map(|hash| different_from.get(hash));
            let differ = apart.any(|apart| others.iter().any(|hash| apart.contains(hash)));
            let [some, others] = [some, others].map(|hashes| hashes.iter().flat_map(|hash| records.with_hash(hash)));
            !differ && !are_told_apart(some, others)
        });
    }
    let mut inside: HashMap<&str, Vec<_>> = HashMap::new();
    for (pair, relation) in links {
        let [one, other] = pair.map(|hash| partition.name(hash));
        inside.entry(one).or_default().extend((one == other).then_some((pair, relation)));
    }
    for record in records.live().filter(|record| !record.is_gone()) {
        partition.name(&record.hash);
    }
    let family =
        |(name, hashes): (&str, Vec<&'a str>)| Family::new(records, &hashes, &inside.remove(name).unwrap_or_default());
    partition.parts.into_iter().map(family).collect()
}

/// Every family in its scene. It joins one only if it is like at least half of it, so that no chain drifts away.
/// The sharpest of a scene's whole files comes first.
pub(super) fn scenes(
    records: &Records,
    families: &[Family],
    suspects: &Suspects,
    shots: &BTreeSet<[&str; 2]>,
) -> Vec<Vec<usize>> {
    let family_of: HashMap<&str, usize> = families
        .iter()
        .enumerate()
        .flat_map(|(index, family)| family.records().map(move |r| (&*r.hash, index)))
        .collect();
    let of = |id: &Id| family_of.get(records.get(*id)?.hash.as_str()).copied();
    let similar = suspects.similar.iter().filter_map(|(a, b)| Some([of(a)?, of(b)?]));
    let frames = shots.iter().filter_map(|[a, b]| Some([*family_of.get(a)?, *family_of.get(b)?]));
    let pairs: Vec<[usize; 2]> = frames.chain(similar).collect();
    let alike: HashSet<[usize; 2]> = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
    let mut partition = Partition::default();
    (0..families.len()).for_each(|family| partition.join([family; 2]));
    for pair in pairs {
        partition.join_if(pair, |some, others| {
            let links = some.iter().flat_map(|a| others.iter().filter(|b| alike.contains(&[*a, **b]))).count();
            let [one, other] = [some, others].map(|part| part.iter().flat_map(|&family| families[family].records()));
            2 * links >= some.len() * others.len() && !are_told_apart(one, other)
        });
    }
    let by_merit = |mut scene: Vec<usize>| {
        // The bits of a positive number sort as it does.
        scene.sort_by_key(|&family| {
            let head = families[family].head();
            (head.damaged, Reverse(suspects.sharpness_of(records, head).map(f32::to_bits)), merit(head))
        });
        scene
    };
    partition.into_parts().map(by_merit).collect()
}

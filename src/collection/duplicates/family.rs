//! The copies of one picture: which is the source of which, and which can go.

use super::{merit, remaining};
use crate::collection::{Absence, Id, Record, Records, Verdict};
use crate::copies::{Difference, Reduction, Relation};
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use tsify::Tsify;

/// How a picture stands to its copies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase", tag = "is")]
#[allow(missing_docs, reason = "`of` is the other picture")]
pub enum Standing {
    /// Another can be made again from it.
    Source { of: Id, how: Reduction },
    /// It can be made again from another.
    Reduction { of: Id, how: Reduction },
    /// It has the bytes of one that is preferred.
    Twin { of: Id },
    /// Neither it nor the other can stand in for both.
    Version { of: Id, difference: Difference },
}

/// Two contents, by their hashes, and how they are related.
type Link<'a> = ([&'a str; 2], Relation);

/// For each picture that is to go, the pictures that stay and any of which can take its place.
pub(super) type Substitutes<'a> = HashMap<Id, Vec<&'a Record>>;

/// The copies of one picture.
pub(super) struct Family<'a> {
    /// The identical files of each content, best first. Sources come first, and reductions last.
    pub contents: Vec<Vec<&'a Record>>,
    /// For each content, the others that it was compared with, in order, and how it as the first relates to each.
    relations: Vec<Vec<(usize, Relation)>>,
}

/// The reduction, its source, and the way from the one to the other.
pub(super) fn as_reduction(([first, second], relation): Link<'_>) -> Option<(&str, &str, Reduction)> {
    match relation {
        Relation::FirstIsReduction(how) => Some((first, second, how)),
        Relation::SecondIsReduction(how) => Some((second, first, how)),
        _ => None,
    }
}

impl<'a> Family<'a> {
    pub fn new(records: &'a Records, hashes: &[&str], links: &[Link]) -> Self {
        let (reductions, sources): (HashSet<&str>, HashSet<&str>) =
            links.iter().copied().filter_map(as_reduction).map(|(reduction, source, _)| (reduction, source)).unzip();
        let mut contents: Vec<Vec<&Record>> = hashes.iter().map(|hash| remaining(records, hash).collect()).collect();
        // Of identical files, one that the user told apart from another picture stays anyway.
        contents.iter_mut().for_each(|twins| twins.sort_by_key(|record| (record.dismissals.is_empty(), merit(record))));
        contents.sort_by_key(|twins| {
            let hash = twins[0].hash.as_str();
            (reductions.contains(hash), !sources.contains(hash), merit(twins[0]))
        });
        let place: HashMap<&str, usize> =
            contents.iter().enumerate().map(|(at, twins)| (&*twins[0].hash, at)).collect();
        let mut relations = vec![Vec::new(); contents.len()];
        for &([first, second], relation) in links {
            relations[place[first]].push((place[second], relation));
            relations[place[second]].push((place[first], relation.reversed()));
        }
        relations.iter_mut().for_each(|own| own.sort_by_key(|(other, _)| *other));
        Self { contents, relations }
    }

    pub fn records(&self) -> impl Iterator<Item = &'a Record> {
        self.contents.iter().flatten().copied()
    }

    /// The picture that stands for the family among similar shots.
    pub fn head(&self) -> &'a Record {
        self.contents[0][0]
    }

    /// The one most telling thing about each picture that has a copy.
    pub fn standings(&self) -> impl Iterator<Item = (Id, Standing)> {
        self.contents.iter().zip(&self.relations).flat_map(|(twins, relations)| {
            let ranked = relations.iter().filter_map(|&(other, relation)| {
                let of = self.contents[other][0].id;
                match relation {
                    Relation::FirstIsReduction(how) => Some((0, Standing::Reduction { of, how })),
                    Relation::SecondIsReduction(how) => Some((1, Standing::Source { of, how })),
                    Relation::Versions(difference) => Some((2, Standing::Version { of, difference })),
                    Relation::Different => None,
                }
            });
            let first = ranked.min_by_key(|(rank, _)| *rank).map(|(_, standing)| (twins[0].id, standing));
            first.into_iter().chain(twins[1..].iter().map(|twin| (twin.id, Standing::Twin { of: twins[0].id })))
        })
    }

    /// The pictures that can go without a review, beside those that `are_marked` to go.
    ///
    /// Contents are settled in order, and one goes only in favour of a file that is already known to stay. So nothing
    /// goes in favour of a file that goes itself.
    fn suggestions(&self, are_marked: &HashSet<Id>) -> Substitutes<'a> {
        let (mut going, mut staying) = (Substitutes::new(), Vec::<Vec<&Record>>::new());
        for (twins, relations) in self.contents.iter().zip(&self.relations) {
            let sources = relations.iter().filter(|(_, relation)| matches!(relation, Relation::FirstIsReduction(_)));
            let sources = sources.filter_map(|(source, _)| staying.get(*source)).flatten().copied();
            // A picture that was pasted, or lies in a ZIP, is no reason to delete a file.
            let sources: Vec<&Record> = sources.filter(|source| source.absence != Some(Absence::Unfiled)).collect();
            let mut stayers = Vec::new();
            for &record in twins.iter().filter(|record| !are_marked.contains(&record.id)) {
                let is_spared = record.verdict.is_some() || !record.dismissals.is_empty();
                if is_spared || sources.is_empty() && stayers.is_empty() {
                    stayers.push(record);
                } else {
                    going.insert(record.id, [&sources[..], &stayers].concat());
                }
            }
            staying.push(stayers);
        }
        going
    }
}

/// What is to go of a scene's families: by the user's verdict on a picture that is `shown`, or else by suggestion.
pub(super) fn discards<'a>(scene: &[&Family<'a>], shown: &HashSet<Id>) -> Substitutes<'a> {
    let records = || scene.iter().flat_map(|family| family.records());
    let is_marked = |record: &&Record| record.verdict == Some(Verdict::Discard) && shown.contains(&record.id);
    let mut marked: HashSet<Id> = records().filter(is_marked).map(|record| record.id).collect();
    if marked.len() == records().count() {
        marked.remove(&scene[0].head().id);
    }
    let mut going: Substitutes = scene.iter().flat_map(|family| family.suggestions(&marked)).collect();
    let stays = |record: &&Record| !marked.contains(&record.id) && !going.contains_key(&record.id);
    let stayers: Vec<Vec<&Record>> = scene.iter().map(|family| family.records().filter(stays).collect()).collect();
    for (family, own) in scene.iter().zip(&stayers) {
        // A family that goes as a whole leaves its place to a similar shot.
        let substitutes = if own.is_empty() { stayers.concat() } else { own.clone() };
        going
            .extend(family.records().filter(|r| marked.contains(&r.id)).map(|record| (record.id, substitutes.clone())));
    }
    going
}

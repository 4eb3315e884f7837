//! Groups of duplicates, and the files that can be deleted.
//!
//! One rule holds: deleting everything on the list loses nothing that cannot be made again from a file that stays,
//! unless the user marked it. The caller runs the [`pending`] checks and notes them in the [`Findings`] until none is
//! left, and then asks for the [`review`].

mod bursts;
mod deletion;
mod evidence;
mod family;
mod findings;
mod grouping;

pub use deletion::DeletionList;
pub use evidence::pending;
pub use family::Standing;
pub use findings::{Check, Findings, Suspects};

use super::{Absence, Edit, Id, Record, Records, Verdict};
use crate::facts::Facts;
use family::Family;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use tsify::Tsify;

/// How the pictures of a group are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum DuplicateKind {
    /// The same bytes.
    Identical,
    /// The same picture, edited or saved again.
    Copy,
    /// Other shots of the same thing.
    Similar,
}

/// Pictures that duplicate each other.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct DuplicateGroup {
    /// How they are related.
    pub kind: DuplicateKind,
    /// The pictures, starting with the one suggested for keeping, if there is one.
    pub ids: Vec<Id>,
    /// Those to be deleted, by the user's verdict or else by suggestion.
    pub discard: Vec<Id>,
    /// What there is to say of each of `ids`.
    pub members: Vec<Member>,
}

/// One picture of a group.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Member {
    /// How it stands to its copies, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
    /// The user's own decision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Set if its path may name no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absence: Option<Absence>,
    /// The length of its file in bytes.
    pub size: u64,
    /// What its file says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facts: Option<Facts>,
}

/// The groups, and what follows from them.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Review {
    /// Identical files first, then copies, then similar shots.
    pub groups: Vec<DuplicateGroup>,
    /// The files that can go.
    pub list: DeletionList,
}

/// Pictures that the user called "not duplicates".
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Dismissal {
    /// Tells it from every other.
    pub number: u32,
    /// Those of the pictures that are still in the collection.
    pub ids: Vec<Id>,
}

/// One record for each content, in order.
pub fn distinct(records: &Records) -> Vec<Id> {
    let mut seen = HashSet::new();
    records.live().filter(|record| seen.insert(&record.hash)).map(|record| record.id).collect()
}

/// The records with these bytes, less those whose files are gone. Only they take part in groups.
fn remaining<'a>(records: &'a Records, hash: &str) -> impl Iterator<Item = &'a Record> {
    records.with_hash(hash).filter(|record| !record.is_gone())
}

/// Every dismissal that still has a picture, in the order of their first pictures.
pub fn dismissals(records: &Records) -> Vec<Dismissal> {
    let mut ids_of: BTreeMap<u32, Vec<Id>> = BTreeMap::new();
    for record in records.live() {
        record.dismissals.iter().for_each(|number| ids_of.entry(*number).or_default().push(record.id));
    }
    let mut all: Vec<Dismissal> = ids_of.into_iter().map(|(number, ids)| Dismissal { number, ids }).collect();
    all.sort_by_key(|dismissal| records.order().position(dismissal.ids[0]));
    all
}

/// The edits that undo the dismissal with this `number`, also for removed pictures, which may come back.
pub fn undoing(records: &Records, number: u32) -> Vec<(Id, Edit)> {
    let all = records.segments().flat_map(|segment| records.in_segment(segment));
    all.filter(|record| record.dismissals.contains(&number))
        .map(|record| (record.id, Edit::Undismiss { number }))
        .collect()
}

/// An order for pictures where no comparison gives one: a file, whole, from a camera, most pixels, largest, oldest.
/// It picks which of some identical files stays, and never makes one picture the source of another.
fn merit(record: &Record) -> impl Ord + use<'_> {
    let pixels = u64::from(record.width) * u64::from(record.height);
    (
        record.absence == Some(Absence::Unfiled),
        record.damaged,
        record.taken().is_none(),
        Reverse(pixels),
        Reverse(record.size),
        record.modified as i64,
        record.path.len(),
        &record.path,
        &record.hash,
    )
}

/// Whether the user called all of `group` "not duplicates" at once.
fn is_dismissed(group: &[&Record]) -> bool {
    group[0].dismissals.iter().any(|number| group.iter().all(|record| record.dismissals.contains(number)))
}

/// The groups and the list, from the checks made so far. A pair that is still pending puts nothing on the list.
pub fn review(records: &Records, suspects: &Suspects, findings: &Findings) -> Review {
    let evidence = evidence::gather(records, suspects, findings);
    let shots = bursts::shots(records, suspects, &evidence);
    let families = grouping::families(records, &evidence, &shots);
    let scenes = grouping::scenes(records, &families, suspects, &shots);

    let (mut found, mut standings, mut substitutes) = (Vec::new(), HashMap::new(), HashMap::new());
    for scene in &scenes {
        let scene: Vec<&Family> = scene.iter().map(|&family| &families[family]).collect();
        let mut groups: Vec<(DuplicateKind, Vec<&Record>)> = Vec::new();
        for family in &scene {
            groups.extend((family.contents.len() > 1).then(|| (DuplicateKind::Copy, family.records().collect())));
            groups.extend(family.contents.iter().map(|twins| (DuplicateKind::Identical, twins.clone())));
        }
        groups.push((DuplicateKind::Similar, scene.iter().map(|family| family.head()).collect()));
        groups.retain(|(_, members)| members.len() > 1 && !is_dismissed(members));
        if !groups.is_empty() {
            let shown: HashSet<Id> = groups.iter().flat_map(|(_, members)| members).map(|record| record.id).collect();
            substitutes.extend(family::discards(&scene, &shown));
            standings.extend(scene.iter().flat_map(|family| family.standings()));
            found.extend(groups);
        }
    }
    found.sort_by_key(|(kind, members)| (*kind as u8, members.iter().map(|r| records.order().position(r.id)).min()));

    let group = |(kind, members): &(DuplicateKind, Vec<&Record>)| {
        let ids: Vec<Id> = members.iter().map(|record| record.id).collect();
        let member = |record: &&Record| Member {
            standing: standings.get(&record.id).copied(),
            verdict: record.verdict,
            absence: record.absence,
            size: record.size,
            facts: record.facts.clone(),
        };
        let discard = ids.iter().copied().filter(|id| substitutes.contains_key(id)).collect();
        DuplicateGroup { kind: *kind, ids, discard, members: members.iter().map(member).collect() }
    };
    Review { groups: found.iter().map(group).collect(), list: deletion::list(records, &substitutes) }
}

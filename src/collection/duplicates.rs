//! Groups of duplicates, and which of each to keep.

use super::{Absence, Id, Record, Records, Verdict};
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
    /// The pictures, starting with the one suggested for keeping.
    pub ids: Vec<Id>,
    /// Those to be deleted, by the user's verdict or else by suggestion.
    pub discard: Vec<Id>,
}

/// What comparing the pictures found, as pairs of records that each stand for all with their bytes.
#[derive(Default, Serialize, Deserialize, Tsify)]
pub struct Likenesses {
    /// Copies, verified on pixels.
    pub copies: Vec<(Id, Id)>,
    /// Likely shots of one thing, most alike first.
    pub similar: Vec<(Id, Id)>,
}

/// One record for each content, in order.
pub fn distinct(records: &Records) -> Vec<Id> {
    let mut seen = HashSet::new();
    records.live().filter(|record| seen.insert(&record.hash)).map(|record| record.id).collect()
}

/// Sorts the best picture to keep first: a file, then whole, then most pixels, then largest, then oldest.
fn merit(record: &Record) -> impl Ord + use<'_> {
    let pixels = u64::from(record.width) * u64::from(record.height);
    (
        record.absence == Some(Absence::Unfiled),
        record.damaged,
        Reverse(pixels),
        Reverse(record.size),
        record.modified as i64,
        record.path.len(),
        &record.path,
        &record.hash,
    )
}

fn dismissed(group: &[&Record]) -> bool {
    group[0].dismissals.iter().any(|number| group.iter().all(|record| record.dismissals.contains(number)))
}

/// The copies of each picture, identical files included, best first. Most families have one member.
fn families<'a>(records: &'a Records, copies: &[(Id, Id)]) -> Vec<Vec<&'a Record>> {
    let mut links: HashMap<&str, Vec<&str>> = HashMap::new();
    for (a, b) in copies.iter().filter_map(|(a, b)| records.get(*a).zip(records.get(*b))) {
        // Only first frames were compared.
        if !(a.has_more_frames || b.has_more_frames || dismissed(&[a, b])) {
            links.entry(&a.hash).or_default().push(&b.hash);
            links.entry(&b.hash).or_default().push(&a.hash);
        }
    }
    let mut seen = HashSet::new();
    let mut families = Vec::new();
    for first in records.live() {
        let (mut family, mut pending) = (Vec::new(), vec![first.hash.as_str()]);
        while let Some(hash) = pending.pop() {
            if seen.insert(hash) {
                family.extend(records.with_hash(hash));
                pending.extend(links.get(hash).into_iter().flatten());
            }
        }
        family.sort_by_key(|record| merit(record));
        families.extend((!family.is_empty()).then_some(family));
    }
    families
}

/// Groups of families. One joins only if it is like at least half of a group, so that no chain drifts away.
fn shots(families: &[Vec<&Record>], similar: &[(Id, Id)]) -> Vec<Vec<usize>> {
    let family_of: HashMap<Id, usize> =
        families.iter().enumerate().flat_map(|(family, members)| members.iter().map(move |r| (r.id, family))).collect();
    let pairs: Vec<(usize, usize)> = (similar.iter())
        .filter_map(|(a, b)| Some((*family_of.get(a)?, *family_of.get(b)?)))
        .filter(|(a, b)| a != b && !dismissed(&[families[*a][0], families[*b][0]]))
        .collect();
    let alike: HashSet<(usize, usize)> = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
    let mut groups: Vec<Vec<usize>> = (0..families.len()).map(|family| vec![family]).collect();
    let mut group_of: Vec<usize> = (0..families.len()).collect();
    for (a, b) in pairs {
        let (into, from) = (group_of[a].min(group_of[b]), group_of[a].max(group_of[b]));
        let links = || groups[into].iter().flat_map(|x| groups[from].iter().filter(|y| alike.contains(&(*x, **y))));
        if into != from && 2 * links().count() >= groups[into].len() * groups[from].len() {
            let joining = std::mem::take(&mut groups[from]);
            joining.iter().for_each(|family| group_of[*family] = into);
            groups[into].extend(joining);
        }
    }
    groups.into_iter().filter(|group| group.len() > 1).collect()
}

/// Every group: identical files first, then copies, then similar shots.
pub fn groups(records: &Records, likenesses: &Likenesses) -> Vec<DuplicateGroup> {
    let families = families(records, &likenesses.copies);
    let mut found: Vec<(DuplicateKind, Vec<&Record>)> = Vec::new();
    for family in &families {
        let mut by_content: BTreeMap<&str, Vec<&Record>> = BTreeMap::new();
        family.iter().for_each(|record| by_content.entry(&record.hash).or_default().push(record));
        found.extend((by_content.len() > 1).then(|| (DuplicateKind::Copy, family.clone())));
        found.extend(by_content.into_values().map(|same| (DuplicateKind::Identical, same)));
    }
    for group in shots(&families, &likenesses.similar) {
        let mut best: Vec<&Record> = group.iter().map(|family| families[*family][0]).collect();
        best.sort_by_key(|record| merit(record));
        found.push((DuplicateKind::Similar, best));
    }
    found.retain(|(_, members)| members.len() > 1 && !dismissed(members));
    found.sort_by_key(|(kind, _)| *kind as u8);
    let discarded = discarded(&found);
    let group = |(kind, members): &(DuplicateKind, Vec<&Record>)| {
        let ids: Vec<Id> = members.iter().map(|record| record.id).collect();
        DuplicateGroup { kind: *kind, discard: ids.iter().copied().filter(|id| discarded.contains(id)).collect(), ids }
    };
    found.iter().map(group).collect()
}

/// The user's verdicts, and else all but one of each identical or copy group. Every group keeps a picture.
fn discarded(groups: &[(DuplicateKind, Vec<&Record>)]) -> HashSet<Id> {
    let mut discarded = HashSet::new();
    for (kind, members) in groups {
        let keeper = members.iter().find(|record| record.verdict != Some(Verdict::Discard)).unwrap_or(&members[0]);
        // Pictures that the user told apart can still meet in a group, through a third that is like both.
        let suggested = |record: &Record| {
            *kind != DuplicateKind::Similar && record.id != keeper.id && !dismissed(&[record, keeper])
        };
        let goes =
            |record: &&&Record| record.verdict.map_or_else(|| suggested(record), |verdict| verdict == Verdict::Discard);
        discarded.extend(members.iter().filter(goes).map(|record| record.id));
    }
    let in_copy_group: HashSet<Id> = (groups.iter().filter(|(kind, _)| *kind == DuplicateKind::Copy))
        .flat_map(|(_, members)| members.iter().map(|record| record.id))
        .collect();
    let in_similar_group: HashSet<Id> = (groups.iter().filter(|(kind, _)| *kind == DuplicateKind::Similar))
        .flat_map(|(_, members)| members.iter().map(|record| record.id))
        .collect();
    // A group may go as a whole only when a wider group keeps something in its place.
    for (kind, members) in groups.iter().rev() {
        let wider = |id: &Id| match kind {
            DuplicateKind::Identical => in_copy_group.contains(id) || in_similar_group.contains(id),
            DuplicateKind::Copy => in_similar_group.contains(id),
            DuplicateKind::Similar => false,
        };
        if members.iter().all(|record| discarded.contains(&record.id)) && !wider(&members[0].id) {
            discarded.remove(&members[0].id);
        }
    }
    discarded
}

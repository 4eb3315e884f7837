//! Which pairs need checking, and what the checks say.
//!
//! Only outcomes that are asked for here count, so the result does not depend on what earlier runs left behind.

use super::grouping::Partition;
use super::{Check, Findings, Suspects, merit, remaining};
use crate::collection::pairs::bring_together;
use crate::collection::{Record, Records};
use crate::copies::{Candidate, Difference, Relation};
use crate::picture::{Format, is_own_working_copy};
use std::collections::{BTreeMap, BTreeSet};

/// Among this many copies with one framing, every pair is compared on the originals.
const FEW: usize = 6;
/// Among more, each is compared with its best fits, with the likeliest source, and with this many proven sources.
const MOST_SOURCES: usize = 4;

/// What fits in a worker.
const MOST_MEMORY: u64 = 3_500_000_000;

const UNCHECKED: Relation = Relation::Versions(Difference::Unchecked);

/// What is known of pairs of contents, each named by its hash.
pub(super) struct Evidence<'a> {
    records: &'a Records,
    findings: &'a Findings,
    /// With the lower hash first.
    relations: BTreeMap<[&'a str; 2], Relation>,
    /// The pairs whose originals have been asked for.
    asked: BTreeSet<[&'a str; 2]>,
    pending: Vec<Check>,
}

/// The checks to make next: all of working copies, or all of originals. Their outcomes may call for more.
pub fn pending(records: &Records, suspects: &Suspects, findings: &Findings) -> Vec<Check> {
    let mut checks = gather(records, suspects, findings).pending;
    bring_together(&mut checks, |check| [check.first, check.second]);
    checks
}

pub(super) fn gather<'a>(records: &'a Records, suspects: &Suspects, findings: &'a Findings) -> Evidence<'a> {
    let (relations, asked, pending) = Default::default();
    let mut evidence = Evidence { records, findings, relations, asked, pending };
    let aligned: Vec<[&str; 2]> = suspects.candidates.iter().filter_map(|pair| evidence.verify(pair)).collect();
    if evidence.pending.is_empty() {
        let mut sets = Partition::default();
        aligned.iter().for_each(|&pair| sets.join(pair));
        aligned.into_iter().for_each(|pair| evidence.compare(pair));
        sets.into_parts().for_each(|set| evidence.compare_within(set));
    }
    evidence
}

/// A record from which the original bytes of a content can be read.
fn with_original<'a>(records: &'a Records, hash: &str) -> Option<&'a Record> {
    records.with_hash(hash).find(|record| {
        record.has_readable_original() || is_own_working_copy(record.format, record.width, record.height)
    })
}

/// The bytes that an original takes while it is decoded, turned and compared.
fn memory_for(record: &Record) -> u64 {
    let per_pixel = if record.format == Format::Jpeg { 8 } else { 16 };
    2 * record.size + per_pixel * u64::from(record.width) * u64::from(record.height)
}

impl<'a> Evidence<'a> {
    /// Every pair that was checked, and how it is related.
    pub fn relations(&self) -> impl Iterator<Item = ([&'a str; 2], Relation)> {
        self.relations.iter().map(|(pair, relation)| (*pair, *relation))
    }

    /// The outcome of `check`. If there is none yet, the check becomes pending.
    fn outcome(&mut self, check: Check) -> Option<Relation> {
        let outcome = self.findings.outcome(self.records, &check);
        self.pending.extend(outcome.is_none().then_some(check));
        outcome.flatten()
    }

    /// Takes the outcome on the working copies. Gives the pair if only the originals can say more.
    fn verify(&mut self, &Candidate { first, second, alignment }: &Candidate) -> Option<[&'a str; 2]> {
        let both = [self.records.get(first)?, self.records.get(second)?];
        // Only first frames would be compared.
        if both.iter().any(|record| record.has_more_frames) || both[0].hash == both[1].hash {
            return None;
        }
        if both.iter().any(|record| remaining(self.records, &record.hash).next().is_none()) {
            return None;
        }
        let relation = self.outcome(Check { first, second, alignment: Some(alignment), memory: 0 })?;
        let mut pair = both.map(|record| record.hash.as_str());
        pair.sort_unstable();
        // Strong edits can make two copies of a third look different here, which must not part them.
        self.relations.extend((relation != Relation::Different).then_some((pair, relation)));
        (relation == UNCHECKED).then_some(pair)
    }

    /// Takes the outcome on the originals, if both were kept.
    fn compare(&mut self, mut pair: [&'a str; 2]) {
        pair.sort_unstable();
        let [Some(first), Some(second)] = pair.map(|hash| with_original(self.records, hash)) else { return };
        let is_open = self.relations.get(&pair).is_none_or(|known| *known == UNCHECKED);
        let memory = memory_for(first) + memory_for(second);
        if pair[0] != pair[1] && memory <= MOST_MEMORY && is_open && self.asked.insert(pair) {
            let relation = self.outcome(Check { first: first.id, second: second.id, alignment: None, memory });
            self.relations.extend(relation.map(|relation| (pair, relation)));
        }
    }

    /// A file is listed only after a direct comparison, so those that met through a third are compared too.
    fn compare_within(&mut self, mut set: Vec<&'a str>) {
        set.sort_by_cached_key(|hash| self.records.with_hash(hash).map(merit).min());
        let leaders = if set.len() <= FEW { set.len() } else { 1 };
        self.compare_all(&set[..leaders], &set);
        if set.len() > FEW && self.pending.is_empty() {
            let (mut sources, mut reductions) = (BTreeSet::new(), BTreeSet::new());
            for (reduction, source, _) in self.relations().filter_map(super::family::as_reduction) {
                reductions.insert(reduction);
                sources.insert(source);
            }
            let proven = set.iter().copied().filter(|hash| sources.contains(hash) && !reductions.contains(hash));
            self.compare_all(&proven.take(MOST_SOURCES).collect::<Vec<_>>(), &set);
        }
    }

    fn compare_all(&mut self, some: &[&'a str], all: &[&'a str]) {
        some.iter().for_each(|one| all.iter().for_each(|other| self.compare([one, other])));
    }
}

//! Scoring queries one at a time.

use super::subset::TrialQuery;
use super::{Subset, Trial};
use crate::collection::ClusterCount;
use crate::distance::Distance;
use crate::methods::psnr::ClusterTable;
use crate::search::{Example, Leads, Nearest, Query};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;
use std::ops::Range;
use tsify::Tsify;

/// The k of each P@k.
pub const PRECISION_RANKS: [u32; 4] = [1, 5, 10, 20];
/// The precision-recall curve has a point at every twentieth of recall.
pub const RECALL_STEPS: usize = 20;
const MOST_RANK_POINTS: usize = 200;

/// The settings of a search, as far as they matter to its scores.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, Tsify)]
pub struct Scoring {
    /// For `codebook`.
    pub distance: Distance,
    /// For methods with a graph.
    pub rerank: bool,
    /// For `psnr` with `probes`.
    pub k: ClusterCount,
    /// For `psnr`: search only this many nearest clusters.
    #[tsify(optional, type = "number")]
    pub probes: Option<NonZeroU32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct QueryOutcome {
    pub slot: u32,
    pub average_precision: f64,
    pub crossover: f64,
    /// The rank at which precision and recall cross.
    pub crossing: usize,
    /// The nearest other picture, if any was found.
    pub nearest: Option<u32>,
}

/// Sums over some queries.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub(super) queries: Vec<QueryOutcome>,
    pub(super) searched: u64,
    pub(super) hits_at: [u64; PRECISION_RANKS.len()],
    pub(super) precision_by_recall: [f64; RECALL_STEPS + 1],
    /// For each step of the rank axis: the relevant pictures found in it, and the recall that they add.
    pub(super) gains: Vec<[f64; 2]>,
}

impl Tally {
    /// Scores one query, from the rising ranks of the relevant pictures found. Ranks leave the query out.
    fn count(&mut self, ranks: &[u32], relevant: usize, counts_query: bool, rank_step: usize) -> (f64, f64) {
        let found_within = |rank: u32| ranks.partition_point(|found| *found <= rank);
        let mut precisions: Vec<f64> =
            (1..).zip(ranks).map(|(hits, rank)| f64::from(hits) / f64::from(*rank)).collect();
        let average_precision = precisions.iter().fold(0.0, |sum, precision| sum + precision) / relevant as f64;
        for (hits, rank) in self.hits_at.iter_mut().zip(PRECISION_RANKS) {
            *hits += found_within(rank) as u64;
        }
        // Interpolated: the best precision at that recall or beyond.
        (1..precisions.len()).rev().for_each(|hit| precisions[hit - 1] = precisions[hit - 1].max(precisions[hit]));
        for (step, sum) in self.precision_by_recall.iter_mut().enumerate() {
            *sum += precisions.get((step * relevant).div_ceil(RECALL_STEPS).max(1) - 1).unwrap_or(&0.0);
        }
        // The paper counts the query as the first hit, which moves every other one down a rank.
        let own = usize::from(counts_query);
        let wanted = (relevant + own) as f64;
        for place in (0..own).chain(ranks.iter().map(|rank| *rank as usize + own - 1)) {
            if let Some([hits, recall]) = self.gains.get_mut(place / rank_step) {
                *hits += 1.0;
                *recall += 1.0 / wanted;
            }
        }
        (average_precision, (found_within(relevant as u32) + own) as f64 / wanted)
    }
}

/// The ranks of the `relevant` slots that were found. Counting what lies before each is cheaper than a full sort.
fn ranks_of(relevant: &[u32], costs: &[f32]) -> Vec<u32> {
    let found = relevant.iter().filter(|slot| costs[**slot as usize].is_finite());
    let mut keys: Vec<u64> = found.map(|slot| Nearest::key(costs[*slot as usize], *slot)).collect();
    keys.sort_unstable();
    let mut ranks = vec![0; keys.len()];
    let last = keys.last().copied().unwrap_or(0);
    for key in (0..).zip(costs).map(|(slot, cost)| Nearest::key(*cost, slot)).filter(|key| *key <= last) {
        ranks[keys.partition_point(|other| *other < key)] += 1;
    }
    (1..ranks.len()).for_each(|hit| ranks[hit] += ranks[hit - 1]);
    ranks
}

impl Trial {
    /// The rank axis, which runs well past the crossover: the ranks in a step, and the number of steps.
    pub(super) fn rank_axis(&self) -> (usize, usize) {
        let wanted = |query: &TrialQuery| match &query.judged {
            Some(judged) => judged.relevant.len(),
            None => self.members[self.subset.categories[query.slot as usize] as usize].len(),
        };
        let largest = self.subset.queries.iter().map(wanted).max().unwrap_or(1);
        let last = (2 * largest).max(10).min(self.subset.ids.len()).max(1);
        let step = last.div_ceil(MOST_RANK_POINTS);
        (step, last / step)
    }

    /// Scores the queries in `slots`.
    pub fn tally(&self, scoring: Scoring, slots: Range<u32>) -> Tally {
        self.tally_led(scoring, slots, &[])
    }

    /// The same, where `leads` holds what local features found for each of these queries.
    pub fn tally_led(&self, scoring: Scoring, slots: Range<u32>, leads: &[Leads]) -> Tally {
        let (rank_step, rank_points) = self.rank_axis();
        let mut tally = Tally { gains: vec![[0.0; 2]; rank_points], ..Tally::default() };
        self.search_each(scoring, slots, leads, |query, relevant, costs, searched| {
            let (slot, counts_query) = (query.slot, query.judged.is_none());
            let (average_precision, crossover) =
                tally.count(&ranks_of(relevant, costs), relevant.len(), counts_query, rank_step);
            let others = (0..).zip(costs).filter(|(other, _)| *other != slot);
            let nearest = others.map(|(other, cost)| Nearest::key(*cost, other)).min();
            let nearest = nearest.map(|key| key as u32).filter(|other| costs[*other as usize].is_finite());
            let crossing = relevant.len() + usize::from(counts_query);
            tally.queries.push(QueryOutcome { slot, average_precision, crossover, crossing, nearest });
            tally.searched += searched as u64;
        });
        tally
    }

    /// Calls `take` with each query in `slots`, what it should find, the cost of every slot, and how many it searched.
    /// The cost is infinite for what was not found, and for what is no part of the query's results.
    pub(super) fn search_each(
        &self,
        scoring: Scoring,
        slots: Range<u32>,
        leads: &[Leads],
        mut take: impl FnMut(&TrialQuery, &[u32], &[f32], usize),
    ) {
        let mut leads = leads.iter().map(|leads| leads.renumbered(|id| self.index.slot(id)));
        let probing = scoring.probes.filter(|_| !self.features.is_empty());
        let probing = probing.map(|probes| (ClusterTable::fit(self.features.clone(), scoring.k.get()), probes.get()));
        let Subset { queries, unscored, apart, .. } = &self.subset;
        let set_apart = queries.iter().map(|query| &query.slot).chain(unscored).filter(|_| *apart);
        let mut costs = Vec::new();
        for asked @ &TrialQuery { slot, .. } in self.subset.queries_in(slots) {
            let (like, leads) = ([Example::Stored(slot)], leads.next());
            let query = Query {
                distance: scoring.distance,
                rerank: scoring.rerank,
                leads: leads.as_ref(),
                ..Query::new(&like)
            };
            self.index.ranker.costs(&query, &mut costs);
            if let Some((table, probes)) = &probing {
                let mut probed = vec![f32::INFINITY; costs.len()];
                for other in table.probe(&[self.features[slot as usize]], *probes as usize) {
                    probed[other as usize] = costs[other as usize];
                }
                costs = probed;
            }
            let searched = costs.iter().filter(|cost| cost.is_finite()).count();
            let relevant = self.subset.relevant(asked, &self.members);
            let junk = asked.judged.iter().flat_map(|judged| &judged.junk);
            for other in junk.chain(set_apart.clone()).chain([&asked.slot]) {
                if relevant.binary_search(other).is_err() {
                    costs[*other as usize] = f32::INFINITY;
                }
            }
            take(asked, &relevant, &costs, searched);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_ties_by_slot_and_skip_what_was_not_found() {
        assert_eq!(ranks_of(&[0, 2, 3, 5], &[f32::INFINITY, 1.0, 1.0, 0.5, 2.0, 3.0]), [1, 3, 5]);
    }

    #[test]
    fn average_precision_divides_by_all_relevant_pictures_found_or_not() {
        // Found at ranks 1 and 4, and one never: (1/1 + 2/4) / 3. The first 4 with the query hold 2 of 4.
        assert_eq!(Tally::default().count(&[1, 4], 3, true, 1), (0.5, 0.5));
        // Where the query does not count, the first 3 hold 1 of 3.
        assert_eq!(Tally::default().count(&[1, 4], 3, false, 1), (0.5, 1.0 / 3.0));
    }
}

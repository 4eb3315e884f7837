//! The first paper's Tables II to IV, with what it left out: records compared, and recall.

use super::Trial;
use crate::collection::{Cluster, Id};
use crate::methods::psnr::ClusterTable;
use crate::random::{draw, seeded};
use crate::search::{Example, Nearest, Query};
use serde::Serialize;
use std::hint::black_box;
use tsify::Tsify;

const QUERIES: usize = 10;
const RESULTS: usize = 20;
/// Long enough that a clock which ticks once a millisecond errs by a few percent.
const BATCH_MILLISECONDS: f64 = 30.0;

/// One query's search.
#[derive(Debug, Serialize, Tsify)]
pub struct TimedSearch {
    /// The query.
    pub id: Id,
    /// The time of one search.
    pub milliseconds: f64,
    /// Records compared in full.
    pub compared: usize,
    /// The percentage of the exhaustive search's first 20 results that it found.
    pub recall: f64,
}

/// Ten searches made in one way.
#[derive(Debug, Serialize, Tsify)]
pub struct ClusterRun {
    /// Empty where no cluster table was used.
    pub clusters: Vec<Cluster>,
    /// Of K-means.
    pub iterations: usize,
    /// The same ten queries in every run.
    pub searches: Vec<TimedSearch>,
}

/// The mean time of `work` over a batch that begins and ends on a tick of `clock`.
fn time(clock: &dyn Fn() -> f64, work: impl Fn()) -> f64 {
    let before = clock();
    let mut start = before;
    while start == before {
        work();
        start = clock();
    }
    let (mut repeats, mut elapsed) = (0.0, 0.0);
    while elapsed < BATCH_MILLISECONDS {
        work();
        repeats += 1.0;
        elapsed = clock() - start;
    }
    elapsed / repeats
}

impl Trial {
    /// Times ten seeded queries: in their own cluster of `k`, or in the whole collection; in full, or with bounds.
    pub fn time_searches(&self, k: Option<usize>, exhaustive: bool, seed: u32, clock: &dyn Fn() -> f64) -> ClusterRun {
        let table = k.map(|k| ClusterTable::fit(self.features.clone(), k));
        let ranks: Vec<u32> = (0..self.subset.ids.len() as u32).collect();
        let search = |slot: usize, table: Option<&ClusterTable>, exhaustive: bool| {
            let like = [Example::Stored(slot as u32)];
            let (query, ranker, mut nearest) = (Query::new(&like), &self.index.ranker, Nearest::new(&ranks, RESULTS));
            match table {
                Some(table) => ranker.search(&query, table.probe(&[self.features[slot]], 1), exhaustive, &mut nearest),
                None => ranker.search(&query, ranks.iter().copied(), exhaustive, &mut nearest),
            }
            (nearest.compared, nearest.into_sorted())
        };
        let timed = |slot: usize| {
            let ((_, truth), (compared, found)) = (search(slot, None, true), search(slot, table.as_ref(), exhaustive));
            TimedSearch {
                id: self.subset.ids[slot],
                milliseconds: time(clock, || drop(black_box(search(slot, table.as_ref(), exhaustive)))),
                compared,
                recall: 100.0 * truth.iter().filter(|hit| found.contains(hit)).count() as f64 / truth.len() as f64,
            }
        };
        ClusterRun {
            searches: draw(&mut seeded(seed.into()), ranks.len(), QUERIES).into_iter().map(timed).collect(),
            clusters: table.as_ref().map(Cluster::all).unwrap_or_default(),
            iterations: table.map_or(0, |table| table.iterations),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    #[test]
    fn a_clock_that_ticks_every_100_ms_still_times_a_quarter_of_a_millisecond() {
        let now = Cell::new(37.0_f64);
        assert_eq!(time(&|| (now.get() / 100.0).floor() * 100.0, || now.set(now.get() + 0.25)), 0.25);
    }
}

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
/// Shorter than the turn that a busy computer gives a program, so that most batches run undisturbed.
const BATCH_MILLISECONDS: f64 = 1.0;
/// Batches are added until each search has had about this long, stalls not counted.
const SEARCH_MILLISECONDS: f64 = 20.0;
/// Enough to outvote a stall, where a coarse clock makes every batch long.
const FEWEST_BATCHES: usize = 3;

/// One query's search.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TimedSearch {
    /// The query.
    pub id: Id,
    /// The time of one search, as the lower quartile of its batches.
    pub milliseconds: f64,
    /// How many times as long the exhaustive search took. The two were timed in turns, on an equally busy computer.
    pub speed_up: f64,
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

/// The length of a batch that begins and ends on a tick of `clock`, and the mean time of `work` in it.
fn time_batch(clock: &dyn Fn() -> f64, work: impl Fn()) -> (f64, f64) {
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
    (elapsed, elapsed / repeats)
}

/// The time of `work` for each of `count` searches.
///
/// The searches take turns, so that a slow spell costs each a few batches instead of spoiling one of them. A stall can
/// only lengthen a batch, so the lower quartile counts. The minimum would reward a clock that ticks unevenly.
fn time_each(clock: &dyn Fn() -> f64, count: usize, work: impl Fn(usize)) -> Vec<f64> {
    let mut batches = vec![Vec::new(); count];
    let (mut shortest, mut rounds) = (vec![f64::INFINITY; count], 0);
    while rounds < FEWEST_BATCHES || rounds as f64 * shortest.iter().sum::<f64>() < SEARCH_MILLISECONDS * count as f64 {
        for search in 0..count {
            let (length, time) = time_batch(clock, || work(search));
            shortest[search] = shortest[search].min(length);
            batches[search].push(time);
        }
        rounds += 1;
    }
    batches.iter_mut().map(|times| *times.select_nth_unstable_by(rounds / 4, f64::total_cmp).1).collect()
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
        let slots = draw(&mut seeded(seed.into()), ranks.len(), QUERIES);
        let ways = [(table.as_ref(), exhaustive), (None, true)];
        let times = time_each(clock, 2 * slots.len(), |turn| {
            let (table, exhaustive) = ways[turn % 2];
            drop(black_box(search(slots[turn / 2], table, exhaustive)));
        });
        let is_baseline = k.is_none() && exhaustive;
        let timed = |(slot, &[milliseconds, baseline]): (usize, &[f64; 2])| {
            let ((_, truth), (compared, found)) = (search(slot, None, true), search(slot, table.as_ref(), exhaustive));
            TimedSearch {
                id: self.subset.ids[slot],
                milliseconds,
                speed_up: if is_baseline { 1.0 } else { baseline / milliseconds },
                compared,
                recall: 100.0 * truth.iter().filter(|hit| found.contains(hit)).count() as f64 / truth.len() as f64,
            }
        };
        ClusterRun {
            searches: slots.into_iter().zip(times.as_chunks().0).map(timed).collect(),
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
        assert_eq!(time_batch(&|| (now.get() / 100.0).floor() * 100.0, || now.set(now.get() + 0.25)).1, 0.25);
    }

    #[test]
    fn a_stall_of_any_length_at_any_moment_moves_no_time() {
        for (moment, stall) in (0..400).step_by(7).flat_map(|moment| [5.0, 300.0, 5000.0].map(|stall| (moment, stall)))
        {
            let (now, calls) = (Cell::new(0.0), Cell::new(0));
            let work = |query: usize| {
                let delay = if calls.replace(calls.get() + 1) == moment { stall } else { 0.0 };
                now.set(now.get() + [0.25, 0.5, 2.0][query] + delay);
            };
            assert_eq!(time_each(&|| now.get(), 3, work), [0.25, 0.5, 2.0], "{stall} ms at call {moment}");
        }
    }
}

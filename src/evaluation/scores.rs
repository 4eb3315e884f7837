//! From the tallies of all queries to the figures that users see. All are percentages.

use super::tally::{PRECISION_RANKS, QueryOutcome, RECALL_STEPS};
use super::{Tally, Trial, statistics};
use crate::collection::{Id, NO_CATEGORY};
use serde::Serialize;
use std::collections::BTreeMap;
use tsify::Tsify;

const WORST_QUERIES: usize = 24;

/// A point of a curve.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct CurvePoint {
    /// The number of results, where that is the axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<u32>,
    /// The share of the results that are relevant.
    pub precision: f64,
    /// The share of the relevant pictures that are found.
    pub recall: f64,
}

/// The figures of one category.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct CategoryScores {
    /// Its label.
    pub label: String,
    /// Its number of queries. Without any, its figures are 0.
    pub count: usize,
    /// Over its pictures as queries.
    pub crossover: f64,
    /// Over its pictures as queries.
    pub map: f64,
}

/// A cell of the confusion matrix that is not empty.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Confusion {
    /// The queries' category, as a place in `categories`.
    pub actual: u32,
    /// The category of their nearest other picture. Absent if that has none, or none was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found: Option<u32>,
    /// The queries.
    pub ids: Vec<Id>,
}

/// The figure of one query.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct QueryScore {
    /// The query.
    pub id: Id,
    /// Its path.
    pub path: String,
    /// Its category, or nothing.
    pub label: String,
    /// Its average precision.
    pub ap: f64,
}

/// How well one method did.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Scores {
    /// The number of queries scored.
    pub queries: usize,
    /// The paths of a benchmark's queries that have nothing relevant to find, and so are not scored.
    pub unscored: Vec<String>,
    /// Precision at the rank that equals the size of the query's category, with the query counted. Under a ground
    /// truth, or with the queries apart, it is not counted, and this is the R-precision.
    pub crossover: f64,
    /// The mean of those ranks.
    pub crossover_rank: f64,
    /// Mean average precision, with the query left out.
    pub map: f64,
    /// Its 95% confidence interval, within 0 and 100. Absent for a single query.
    #[tsify(optional)]
    pub map_interval: Option<[f64; 2]>,
    /// In the collection's order.
    pub per_query: Vec<QueryScore>,
    /// Each k with its P@k, with the query left out.
    pub precision_at: Vec<(u32, f64)>,
    /// The mean number of records that a query searched.
    pub searched: f64,
    /// Interpolated precision against recall, with the query left out.
    pub precision_recall: Vec<CurvePoint>,
    /// Precision and recall against rank, with the query counted.
    pub by_rank: Vec<CurvePoint>,
    /// For each category.
    pub categories: Vec<CategoryScores>,
    /// Where the nearest other picture lies.
    pub confusion: Vec<Confusion>,
    /// The queries of lowest average precision, each with it.
    pub worst: Vec<(Id, f64)>,
}

fn mean_percent(queries: &[&QueryOutcome], figure: fn(&QueryOutcome) -> f64) -> f64 {
    100.0 * queries.iter().map(|query| figure(query)).sum::<f64>() / queries.len().max(1) as f64
}

impl Trial {
    /// Sums `tallies` in the order given. Between them, they must hold at least one query.
    pub fn scores(&self, tallies: &[Tally]) -> Scores {
        let mut queries: Vec<&QueryOutcome> = tallies.iter().flat_map(|tally| &tally.queries).collect();
        let count = queries.len() as f64;
        let percent = |part: &dyn Fn(&Tally) -> f64| 100.0 * tallies.iter().map(part).sum::<f64>() / count;
        let category_of = |slot: u32| self.subset.categories[slot as usize];
        let id_of = |query: &QueryOutcome| self.subset.ids[query.slot as usize];

        let (rank_step, rank_points) = self.rank_axis();
        let by_rank = (0..rank_points).scan([0.0; 2], |[hits, recall], step| {
            *hits += percent(&|tally| tally.gains[step][0]);
            *recall += percent(&|tally| tally.gains[step][1]);
            let rank = (step + 1) * rank_step;
            Some(CurvePoint { rank: Some(rank as u32), precision: *hits / rank as f64, recall: *recall })
        });
        let precision_recall = (0..=RECALL_STEPS).map(|step| CurvePoint {
            rank: None,
            precision: percent(&|tally| tally.precision_by_recall[step]),
            recall: (100 * step / RECALL_STEPS) as f64,
        });
        let precision_at = (PRECISION_RANKS.into_iter().enumerate())
            .map(|(place, k)| (k, percent(&|tally| tally.hits_at[place] as f64) / f64::from(k)));

        let mut by_category = vec![Vec::new(); self.members.len()];
        let mut cells: BTreeMap<(u32, Option<u32>), Vec<Id>> = BTreeMap::new();
        for query in queries.iter().filter(|query| category_of(query.slot) != NO_CATEGORY) {
            by_category[category_of(query.slot) as usize].push(*query);
            let found = query.nearest.map(category_of).filter(|category| *category != NO_CATEGORY);
            cells.entry((category_of(query.slot), found)).or_default().push(id_of(query));
        }
        let categories = self.subset.labels.iter().zip(&by_category).map(|(label, queries)| CategoryScores {
            label: label.clone(),
            count: queries.len(),
            crossover: mean_percent(queries, |query| query.crossover),
            map: mean_percent(queries, |query| query.average_precision),
        });

        let crossover = mean_percent(&queries, |query| query.crossover);
        let map = mean_percent(&queries, |query| query.average_precision);
        let score = |query: &&QueryOutcome| {
            let (path, label) = self.subset.names[query.slot as usize].clone();
            QueryScore { id: id_of(query), path, label, ap: 100.0 * query.average_precision }
        };
        let per_query: Vec<QueryScore> = queries.iter().map(score).collect();
        let map_interval = statistics::interval(&per_query.iter().map(|query| query.ap).collect::<Vec<_>>());
        queries.sort_by(|a, b| a.average_precision.total_cmp(&b.average_precision));
        Scores {
            queries: queries.len(),
            unscored: self.subset.unscored.iter().map(|slot| self.subset.path(*slot).to_owned()).collect(),
            crossover,
            crossover_rank: queries.iter().map(|query| query.crossing as f64).sum::<f64>() / count,
            map,
            map_interval: map_interval.map(|ends| ends.map(|end| end.clamp(0.0, 100.0))),
            per_query,
            precision_at: precision_at.collect(),
            searched: tallies.iter().map(|tally| tally.searched).sum::<u64>() as f64 / count,
            precision_recall: precision_recall.collect(),
            by_rank: by_rank.collect(),
            categories: categories.collect(),
            confusion: cells.into_iter().map(|((actual, found), ids)| Confusion { actual, found, ids }).collect(),
            worst: queries.iter().take(WORST_QUERIES).map(|q| (id_of(q), 100.0 * q.average_precision)).collect(),
        }
    }
}

//! The second paper's Tables IV to VI: how often category search names the right category.

use super::{Subset, Trial};
use crate::distance::Distance;
use crate::methods::codebook::{Variant, global_codebook};
use crate::random::{draw, seeded};
use crate::search::Ranker;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use tsify::Tsify;

/// The paper's numbers of categories.
const CATEGORY_COUNTS: [usize; 4] = [10, 20, 30, 40];
/// The paper's numbers of query pictures.
const QUERY_COUNTS: [usize; 3] = [5, 10, 15];

/// The rows and columns of the experiment on some collection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Grid {
    /// The numbers of categories.
    pub category_counts: Vec<usize>,
    /// The numbers of query pictures.
    pub query_counts: Vec<usize>,
    /// Whether the collection is too small for the paper's own numbers.
    pub scaled_down: bool,
}

impl Grid {
    /// The paper's grid, shrunk in proportion where `subset` has too few categories or pictures. `None` below two.
    pub fn fitting(subset: &Subset) -> Option<Self> {
        let shrunk = |counts: &[usize], available: usize, least: usize| {
            let largest = counts[counts.len() - 1];
            let mut counts: Vec<usize> =
                counts.iter().map(|n| (n * available.min(largest) / largest).max(least)).collect();
            counts.dedup();
            counts
        };
        let members = subset.members();
        let category_counts = shrunk(&CATEGORY_COUNTS, members.len(), 2);
        // One picture at least must stay in the category when the queries are held out.
        let smallest = members.get(..*category_counts.last()?)?.iter().map(Vec::len).min()?;
        let query_counts = shrunk(&QUERY_COUNTS, smallest - 1, 1);
        let scaled_down = category_counts != CATEGORY_COUNTS || query_counts != QUERY_COUNTS;
        Some(Self { category_counts, query_counts, scaled_down })
    }
}

/// Whether the query pictures also count toward their category's global codebook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Protocol {
    /// They do, as in the paper.
    Included,
    /// They do not.
    HeldOut,
}

/// One cell of the tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Relevance {
    /// Where the query pictures are.
    pub protocol: Protocol,
    /// How global codebooks are compared.
    pub distance: Distance,
    /// The number of categories.
    pub categories: usize,
    /// The number of query pictures.
    pub queries: usize,
    /// The percentage of categories that their query pictures found.
    pub relevance: f64,
}

/// The experiment on one trial of the `codebook` method.
pub struct CategoryExperiment {
    grid: Grid,
    variant: Variant,
    seed: u32,
    whole_categories: OnceCell<Vec<Vec<f32>>>,
}

impl CategoryExperiment {
    /// Nothing is computed yet.
    pub fn new(grid: Grid, variant: Variant, seed: u32) -> Self {
        Self { grid, variant, seed, whole_categories: OnceCell::new() }
    }

    fn global(&self, trial: &Trial, slots: impl Iterator<Item = u32>) -> Vec<f32> {
        let Ranker::Vectors(codebooks) = &trial.index.ranker else { return Vec::new() };
        global_codebook(&slots.map(|slot| codebooks.get(slot as usize)).collect::<Vec<_>>(), self.variant)
    }

    /// Every cell, for one random draw of query pictures. Each draw depends on its number and the seed alone.
    pub fn draw(&self, trial: &Trial, number: u32) -> Vec<Relevance> {
        let whole = (self.whole_categories)
            .get_or_init(|| trial.members.iter().map(|members| self.global(trial, members.iter().copied())).collect());
        let mut random = seeded(u64::from(self.seed) << 32 | u64::from(number));
        let mut cells = Vec::new();
        for &queries in &self.grid.query_counts {
            let sides = trial.members.iter().map(|members| {
                let drawn: Vec<u32> = draw(&mut random, members.len(), queries).iter().map(|i| members[*i]).collect();
                let rest = members.iter().copied().filter(|slot| !drawn.contains(slot));
                (self.global(trial, drawn.iter().copied()), self.global(trial, rest))
            });
            let (of_queries, of_rest): (Vec<_>, Vec<_>) = sides.unzip();
            for (protocol, candidates) in [(Protocol::Included, whole), (Protocol::HeldOut, &of_rest)] {
                for distance in Distance::ALL {
                    cells.extend(self.grid.category_counts.iter().map(|&categories| {
                        let relevance = relevance(&of_queries[..categories], &candidates[..categories], distance);
                        Relevance { protocol, distance, categories, queries, relevance }
                    }));
                }
            }
        }
        cells
    }
}

/// The percentage of `queries` whose nearest candidate is the one in their own place.
fn relevance(queries: &[Vec<f32>], candidates: &[Vec<f32>], distance: Distance) -> f64 {
    let winner = |query: &Vec<f32>| {
        let distances = candidates.iter().map(|candidate| distance.between(query, candidate));
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(category, _)| category)
    };
    let right = queries.iter().enumerate().filter(|(category, query)| winner(query) == Some(*category)).count();
    100.0 * right as f64 / queries.len() as f64
}

/// Each cell's mean over `draws`.
pub fn mean(draws: &[Vec<Relevance>]) -> Vec<Relevance> {
    let mut cells = draws.first().cloned().unwrap_or_default();
    for (place, cell) in cells.iter_mut().enumerate() {
        cell.relevance = draws.iter().map(|draw| draw[place].relevance).sum::<f64>() / draws.len() as f64;
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(categories: u32, pictures: u32) -> Option<Grid> {
        let ids: Vec<u32> = (0..categories * pictures).collect();
        let labels = (0..categories).map(|category| category.to_string()).collect();
        Grid::fitting(&Subset {
            categories: ids.iter().map(|id| id / pictures).collect(),
            ids,
            labels,
            ..Subset::default()
        })
    }

    #[test]
    fn the_grid_shrinks_with_the_collection() {
        let expect = |category_counts: &[usize], query_counts: &[usize], scaled_down| {
            Some(Grid { category_counts: category_counts.to_vec(), query_counts: query_counts.to_vec(), scaled_down })
        };
        assert_eq!(grid(100, 72), expect(&[10, 20, 30, 40], &[5, 10, 15], false));
        assert_eq!(grid(12, 24), expect(&[3, 6, 9, 12], &[5, 10, 15], true));
        assert_eq!(grid(2, 2), expect(&[2], &[1], true));
        assert_eq!(grid(1, 9), None);
    }
}

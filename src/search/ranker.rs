//! One face for every method's descriptors.

use super::pairwise::Comparison;
use super::{Example, Leads, Nearest, Pairwise, Rows, Vectors};
use crate::distance::Distance;
use crate::graph;
use crate::methods::Method;
use crate::methods::psnr::Reductions;
use crate::own;

/// What to look for.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// Wanted examples, at least one.
    pub like: &'a [Example<'a>],
    /// Unwanted examples.
    pub unlike: &'a [Example<'a>],
    /// For vectors.
    pub distance: Distance,
    /// For graphs: whether to re-rank.
    pub rerank: bool,
    /// For graphs: the slots that go first.
    pub leads: Option<&'a Leads>,
}

impl<'a> Query<'a> {
    /// Looks for `like` with the default settings.
    pub fn new(like: &'a [Example<'a>]) -> Self {
        Self { like, unlike: &[], distance: Distance::default(), rerank: true, leads: None }
    }
}

/// One method's descriptors of some records.
pub enum Ranker {
    /// For `psnr`.
    Reductions(Reductions),
    /// For `codebook` and `histogram`.
    Vectors(Vectors),
    /// For `vocabulary` and `best`.
    Graph(Box<graph::Index>),
    /// For the user's own methods.
    Own(Box<own::Ranking>),
}

impl Ranker {
    /// A ranker whose slots are the `rows`. Slow for the methods that have a graph.
    pub fn build(method: Method, rows: &Rows, progress: &mut dyn FnMut(f32)) -> Self {
        let mut ranker = match method.recipe() {
            Some(recipe) => return Self::Graph(Box::new(graph::Index::build(recipe, rows.bytes(), progress))),
            None if method == Method::Psnr => Self::Reductions(Reductions::default()),
            None => Self::Vectors(Vectors::default()),
        };
        rows.iter().for_each(|(_, row)| ranker.add(row));
        ranker
    }

    /// Gives `row` the next slot. A graph takes it provisionally, until it is built again.
    pub fn add(&mut self, row: &[u8]) {
        match self {
            Self::Reductions(records) => records.add(row),
            Self::Vectors(records) => records.add(row),
            Self::Graph(index) => drop(index.append(row)),
            Self::Own(_) => unreachable!("only the user can give their method more pictures"),
        }
    }

    /// The cost of every slot.
    pub fn costs(&self, query: &Query, costs: &mut Vec<f32>) {
        match self {
            Self::Reductions(records) => Comparison::new(records, query).all_costs(costs),
            Self::Vectors(records) => Comparison::new(records, query).all_costs(costs),
            Self::Own(ranking) => *costs = ranking.costs(query),
            Self::Graph(index) => {
                index.scores(query.like, query.unlike, query.rerank, costs);
                if let Some(leads) = query.leads {
                    leads.apply(costs);
                }
                costs.iter_mut().for_each(|similarity| *similarity = -*similarity);
            }
        }
    }

    /// Offers `slots` to `nearest`. Unless `exhaustive`, it skips those that a bound rules out, to the same result.
    pub fn search(&self, query: &Query, slots: impl Iterator<Item = u32>, exhaustive: bool, nearest: &mut Nearest) {
        match self {
            Self::Reductions(records) => Comparison::new(records, query).offer(slots, exhaustive, nearest),
            Self::Vectors(records) => Comparison::new(records, query).offer(slots, exhaustive, nearest),
            Self::Graph(_) | Self::Own(_) => {
                let mut costs = Vec::new();
                self.costs(query, &mut costs);
                for slot in slots {
                    if nearest.admits(slot) {
                        nearest.offer(slot, costs[slot as usize]);
                    }
                }
            }
        }
    }

    /// The cost of a picture against itself.
    pub fn own_cost(&self) -> f32 {
        if matches!(self, Self::Graph(_)) { -1.0 } else { 0.0 }
    }

    /// A cost in the method's own unit.
    pub fn score_of(&self, cost: f32) -> f64 {
        match self {
            Self::Reductions(_) => Reductions::score_of(cost),
            Self::Vectors(_) | Self::Own(_) => Vectors::score_of(cost),
            Self::Graph(_) => -f64::from(cost),
        }
    }
}

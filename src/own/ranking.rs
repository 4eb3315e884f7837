//! Ranking by a user's method: by its plain distances, or re-ranked by the diffusion that the built-in methods use.

use super::Index;
use crate::graph::{Example, Walks, overview};
use crate::search::Query;
use std::cell::OnceCell;

/// The plain distance's part in a re-ranked score. It orders the pictures that the graph does not reach.
const PLAIN_SHARE: f32 = 0.02;

/// Turns distances into the similarities from 0 to 1 that diffusion needs, whatever their unit and sign.
#[derive(Clone, Copy)]
struct Scale {
    zero: f32,
    /// The distance at which similarity is a half: twice the mean between neighbours.
    half: f32,
}

impl Scale {
    fn of(neighbours: &[Vec<(u32, f32)>]) -> Self {
        let distances = || neighbours.iter().flatten().map(|(_, distance)| *distance);
        let zero = distances().fold(0.0, f32::min);
        let mean =
            distances().map(|distance| f64::from(distance - zero)).sum::<f64>() / distances().count().max(1) as f64;
        Self { zero, half: if mean > 0.0 { 2.0 * mean as f32 } else { 1.0 } }
    }

    fn similarity(self, distance: f32) -> f32 {
        1.0 / (1.0 + (distance - self.zero).max(0.0) / self.half)
    }

    fn similarities(self, nearest: &[(u32, f32)]) -> Vec<(u32, f32)> {
        nearest.iter().map(|(slot, distance)| (*slot, self.similarity(*distance))).collect()
    }
}

/// An index, ready to be searched.
pub struct Ranking {
    index: Index,
    /// Made when a search first re-ranks.
    walks: OnceCell<(Scale, Walks)>,
}

impl std::ops::Deref for Ranking {
    type Target = Index;

    fn deref(&self) -> &Index {
        &self.index
    }
}

impl Ranking {
    /// Links the pictures of `index` that have lost neighbours.
    pub fn new(mut index: Index) -> Self {
        index.link(&mut |_| ());
        Self { index, walks: OnceCell::new() }
    }

    fn costs_from(&self, example: &Example, rerank: bool) -> Vec<f32> {
        let (own, distances) = match *example {
            Example::Stored(slot) => (Some(slot as usize), self.distances(self.probe(slot as usize))),
            Example::Outside(probe) => (None, self.distances(&bytemuck::pod_collect_to_vec(probe))),
        };
        if !rerank {
            return distances;
        }
        let (scale, walks) = self.walks.get_or_init(|| {
            let scale = Scale::of(&self.neighbours);
            (scale, Walks::new(&self.neighbours.iter().map(|list| scale.similarities(list)).collect::<Vec<_>>()))
        });
        let mut scores: Vec<f32> = distances.iter().map(|distance| PLAIN_SHARE * scale.similarity(*distance)).collect();
        let borrowed = || walks.borrowed_profile(&scale.similarities(&Index::nearest(&distances, None)));
        walks.add_overlaps(
            own.map_or_else(borrowed, |slot| walks.profile(slot).collect()),
            1.0 - PLAIN_SHARE,
            &mut scores,
        );
        scores.iter().map(|score| (1.0 - score).max(0.0)).collect()
    }

    /// Each slot's distance to the nearest wanted example, or infinity if an unwanted one is nearer. Re-ranked, the
    /// distances run from 0 to 1. An outside example's row is the bytes of its vector, or of its own distances.
    pub fn costs(&self, query: &Query) -> Vec<f32> {
        let nearest = |examples: &[Example]| {
            let each = examples.iter().map(|example| self.costs_from(example, query.rerank));
            each.reduce(|least, next| least.iter().zip(next).map(|(a, b)| a.min(b)).collect()).unwrap_or_default()
        };
        let mut costs: Vec<f32> = nearest(query.like);
        let unwanted = costs.iter_mut().zip(nearest(query.unlike)).filter(|(cost, unwanted)| unwanted < *cost);
        unwanted.for_each(|(cost, _)| *cost = f32::INFINITY);
        costs
    }

    /// A place for each slot on the map. It starts from how far each picture lies along two long axes.
    pub fn map(&self) -> Vec<[f32; 2]> {
        let from = |slot: usize| self.distances(self.probe(slot));
        let farthest = |distances: &[f32]| (0..distances.len()).max_by(|a, b| distances[*a].total_cmp(&distances[*b]));
        let Some(first) = (self.count() > 0).then(|| farthest(&from(0))).flatten().map(from) else { return Vec::new() };
        let second = from(farthest(&first).unwrap_or(0));
        let off_axis: Vec<f32> = first.iter().zip(&second).map(|(a, b)| a.min(*b)).collect();
        let third = from(farthest(&off_axis).unwrap_or(0));
        let start: Vec<[f32; 2]> = (0..self.count()).map(|slot| [first[slot] - second[slot], third[slot]]).collect();
        let slots = |list: &Vec<(u32, f32)>| list.iter().map(|(slot, _)| *slot).collect();
        overview::arrange(&start, &self.neighbours.iter().map(slots).collect::<Vec<_>>())
    }
}

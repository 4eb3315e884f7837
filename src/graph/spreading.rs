//! Suggesting categories by spreading labels over the graph (Zhou et al., 2004).
//!
//! Each category pours the same amount into its labelled pictures, however many those are, and it flows along the links.
//! A picture goes to the category of which most reaches it. But some always reaches it, so it and its neighbours must also
//! look like that category: otherwise it is of a kind that nobody has labelled yet.

use wide::f32x8;

use super::diffusion::normalised_graph;
use super::index::Index;
use super::links::Link;
use super::space::DIMENSIONS;
use crate::matrix::{LANES, add_scaled, dot, set_length};
use crate::signed_bytes::Widened;

/// The share that is passed on at each step. It is larger than a profile's, as a category can be any size.
const PERSISTENCE: f32 = 0.99;
const STEPS: usize = 60;
/// The least plain cosine with a category's prototype: of a picture, and of its neighbours on average.
const LEAST_OWN_FIT: f32 = 0.15;
const LEAST_SURROUNDING_FIT: f32 = 0.25;
/// The least share of what is typical in that category, of the neighbours' fit. Where the flow is weak it must be more.
const LEAST_RELATIVE_FIT: f32 = 0.5;
const LEAST_RELATIVE_FIT_IF_WEAK: f32 = 0.8;
const WEAK_FLOW: f32 = 0.15;

type Graph = [Vec<(u32, f32)>];

/// The category that is suggested for a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// The picture.
    pub slot: u32,
    /// The category's number.
    pub category: u32,
    /// From 0 to 1: the category's share of all that reaches the picture, lessened if it fits less than most.
    pub confidence: f32,
}

/// What has reached a picture.
#[derive(Clone, Copy, Default)]
struct Inflow {
    category: usize,
    most: f32,
    total: f32,
}

impl Index {
    /// A guess for each other slot that fits one of the `categories`, which list their labelled slots.
    pub fn spread(&self, categories: &[Vec<u32>], progress: &mut dyn FnMut(f32)) -> Vec<Guess> {
        let graph = normalised_graph(&self.nearest_lists(), PERSISTENCE);
        let mut inflows = self.inflows(&graph, categories, progress);
        categories.iter().flatten().for_each(|slot| inflows[*slot as usize] = Inflow::default());
        let reached: Vec<(u32, Inflow)> = (0..).zip(inflows).filter(|(_, inflow)| inflow.most > 0.0).collect();
        // What is typical of a category is a mean over the pictures that it reached, by how much reached each.
        let mut totals = vec![0.0; categories.len()];
        reached.iter().for_each(|(_, inflow)| totals[inflow.category] += inflow.most);
        let weight = |inflow: &Inflow| inflow.most / totals[inflow.category];

        // A prototype is half the labelled pictures, and half the typical reached one.
        let directions: Vec<[f32; DIMENSIONS]> =
            (0..self.len() as u32).map(|slot| self.plain_direction(slot)).collect();
        let mut prototypes = vec![[0.0; DIMENSIONS]; categories.len()];
        for (slot, inflow) in &reached {
            add_scaled(&mut prototypes[inflow.category], &directions[*slot as usize], weight(inflow));
        }
        for (prototype, members) in prototypes.iter_mut().zip(categories) {
            members
                .iter()
                .for_each(|slot| add_scaled(prototype, &directions[*slot as usize], 1.0 / members.len() as f32));
            set_length(prototype, 1.0);
        }
        let fit = |slot: u32, category: usize| dot(&directions[slot as usize], &prototypes[category]);
        let surrounding_fit = |(slot, inflow): &(u32, Inflow)| {
            let links = graph[*slot as usize].iter();
            let sum: f32 = links.clone().map(|(other, weight)| weight * fit(*other, inflow.category)).sum();
            sum / links.map(|link| link.1).sum::<f32>()
        };
        let surrounding_fits: Vec<f32> = reached.iter().map(surrounding_fit).collect();
        let (mut typical_flows, mut typical_fits) = (vec![0.0; categories.len()], vec![0.0; categories.len()]);
        for ((_, inflow), surrounding) in reached.iter().zip(&surrounding_fits) {
            typical_flows[inflow.category] += weight(inflow) * inflow.most;
            typical_fits[inflow.category] += weight(inflow) * surrounding;
        }

        let guess = |(&(slot, Inflow { category, most, total }), surrounding): (&(u32, Inflow), f32)| {
            let relative = surrounding / typical_fits[category].max(LEAST_SURROUNDING_FIT);
            let is_weak = most < WEAK_FLOW * typical_flows[category];
            let fits = fit(slot, category) >= LEAST_OWN_FIT
                && surrounding >= LEAST_SURROUNDING_FIT
                && relative >= if is_weak { LEAST_RELATIVE_FIT_IF_WEAK } else { LEAST_RELATIVE_FIT };
            fits.then_some(Guess { slot, category: category as u32, confidence: most / total * relative.min(1.0) })
        };
        reached.iter().zip(surrounding_fits).filter_map(guess).collect()
    }

    fn inflows(&self, graph: &Graph, categories: &[Vec<u32>], progress: &mut dyn FnMut(f32)) -> Vec<Inflow> {
        let mut inflows = vec![Inflow::default(); self.len()];
        // Each SIMD lane carries one category.
        for (block, members) in categories.chunks(LANES).enumerate() {
            progress((block * LANES) as f32 / categories.len() as f32);
            let mut sources = vec![[0.0; LANES]; self.len()];
            for (lane, slots) in members.iter().enumerate() {
                slots.iter().for_each(|slot| sources[*slot as usize][lane] = 1.0 / slots.len() as f32);
            }
            let mut flows: Vec<f32x8> = sources.iter().map(|&source| source.into()).collect();
            for _ in 0..STEPS {
                let step = |(links, &source): (&Vec<(u32, f32)>, &[f32; LANES])| {
                    let flow =
                        links.iter().fold(f32x8::from(source), |sum, &(to, weight)| sum + flows[to as usize] * weight);
                    // Denormal numbers are very slow, and so little decides nothing.
                    flow & flow.simd_gt(f32x8::splat(1e-12))
                };
                flows = graph.iter().zip(&sources).map(step).collect();
            }
            for (inflow, flow) in inflows.iter_mut().zip(flows) {
                for (category, amount) in (block * LANES..).zip(flow.to_array()) {
                    inflow.total += amount;
                    if amount > inflow.most {
                        (inflow.category, inflow.most) = (category, amount);
                    }
                }
            }
        }
        inflows
    }

    /// Each picture's nearest others, with the cosines that the graph was built on.
    fn nearest_lists(&self) -> Vec<Vec<(u32, f32)>> {
        let list = |(slot, links): (usize, &[Link; _])| {
            let own = Widened::new(&self.vectors[slot]);
            let cosine =
                |other: usize| own.dot(&self.vectors[other]) * self.inverse_lengths[slot] * self.inverse_lengths[other];
            Link::unpack(links).map(|(other, _)| (other, cosine(other as usize))).collect()
        };
        self.neighbours.iter().enumerate().map(list).collect()
    }

    fn plain_direction(&self, slot: u32) -> [f32; DIMENSIONS] {
        let mut vector = self.space.unwhitened(self.vectors[slot as usize].map(|byte| f32::from(byte as i8)));
        set_length(&mut vector, 1.0);
        vector
    }
}

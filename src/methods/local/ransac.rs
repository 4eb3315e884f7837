//! Finding the pairs that one map explains (RANSAC): fit a map to three pairs drawn at random, count the pairs that
//! agree with it, and keep the best of many such trials.

use std::f32::consts::TAU;

use glam::{Mat2, Vec2};
use rand::Rng;

use super::features::{Features, Keypoint};
use super::homography::{Homography, length, stretch};
use super::pairs::Pair;
use crate::matrix::dot;
use crate::random::seeded;

const TRIALS: usize = 120;
/// No camera sees a thing squeezed more than this and still finds its features.
const MOST_STRETCH: f32 = 3.0;
/// Fewer pairs than this are fitted without perspective, which would bend to take in strays.
const LEAST_FOR_PERSPECTIVE: usize = 10;
/// The cosine of the largest angle between a feature's direction and the one that the map predicts.
const LEAST_TURN_COSINE: f32 = 0.88;
/// The most by which a feature's size may differ from the predicted one, as a factor.
const MOST_SCALE: f32 = 1.5;
/// The least cosine between the vectors of two features that the map lays on each other.
const LEAST_LIKENESS: f32 = 0.55;

/// A keypoint as a place and an arrow, whose length is its size.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub place: Vec2,
    pub heading: Vec2,
    pub size: f32,
}

impl Arrow {
    pub fn all(keypoints: &[Keypoint]) -> Vec<Self> {
        let arrow = |point: &Keypoint| Self {
            place: point.place(),
            heading: Vec2::from_angle(point.turn * TAU),
            size: libm::exp2f(point.octave),
        };
        keypoints.iter().map(arrow).collect()
    }

    /// How far from it a partner may land. Large blobs are placed less exactly.
    fn reach(&self) -> f32 {
        2.5 + 0.5 * self.size
    }

    /// Whether `other`, seen through the local `map`, points the same way and is as large.
    fn agrees(&self, other: &Self, map: Mat2) -> bool {
        // A gradient is at right angles to its edge, and it is the edge that the map carries along.
        let edge = map * other.heading.perp();
        let area = map.determinant() * other.size * other.size / (self.size * self.size);
        edge.dot(self.heading.perp()) > LEAST_TURN_COSINE * length(edge)
            && (1.0 / (MOST_SCALE * MOST_SCALE)..MOST_SCALE * MOST_SCALE).contains(&area)
            && stretch(map) < MOST_STRETCH
    }
}

/// A map, and the pairs that agree with it.
#[derive(Clone)]
pub struct Fit {
    pub map: Homography,
    pub inliers: Vec<Pair>,
}

/// A trial that beat all before it.
pub struct Trial {
    pub number: usize,
    pub drawn: [Pair; 3],
    pub fit: Fit,
}

/// The keypoints of a query and of a stored picture.
pub struct Geometry<'a> {
    pub query: &'a [Arrow],
    pub stored: &'a [Arrow],
}

impl Geometry<'_> {
    pub fn places(&self, pair: &Pair) -> [Vec2; 2] {
        [self.query[pair.query].place, self.stored[pair.stored].place]
    }

    /// The trials that improved on those before them. `pairs` are sorted, surest first.
    pub fn ransac(&self, pairs: &[Pair]) -> Vec<Trial> {
        let (random, mut records) = (&mut seeded(0), Vec::<Trial>::new());
        // Each pair's turn and change of scale, as a complex number.
        let change = |pair: &Pair| {
            let (from, to) = (&self.query[pair.query], &self.stored[pair.stored]);
            to.heading.rotate(from.heading.with_y(-from.heading.y)) * (to.size / from.size)
        };
        let changes: Vec<Vec2> = pairs.iter().map(change).collect();
        let (mut partners, mut explained) = (Vec::new(), vec![false; self.stored.len()]);
        for (number, (first, &own)) in pairs.iter().zip(&changes).cycle().take(TRIALS.min(4 * pairs.len())).enumerate()
        {
            if explained[first.stored] && number % 8 != 0 {
                continue;
            }
            // One pair already says roughly where all others should lie. Drawing only from those saves most trials.
            let [from, to] = self.places(first);
            let fits_roughly = |(pair, change): &(&Pair, &Vec2)| {
                let [start, end] = self.places(pair);
                let step = own.rotate(start - from);
                change.distance_squared(own) < 0.4 * length(**change) * length(own)
                    && step.distance_squared(end - to) < 0.25 * step.length_squared()
            };
            partners.clear();
            partners.extend(pairs.iter().zip(&changes).filter(fits_roughly).map(|(pair, _)| *pair));
            let best = records.last().map_or(3, |record| record.fit.inliers.len());
            if partners.len() < 3.max(best / 2) {
                continue;
            }
            let mut draw = || partners[random.random_range(0..partners.len() as u32) as usize];
            let drawn = [*first, draw(), draw()];
            let Some(rough) = self.fit(&drawn, pairs, 2.0).filter(|fit| fit.inliers.len() > 3.max(best / 2)) else {
                continue;
            };
            let fit = self.refined(rough, pairs);
            if fit.inliers.len() > best {
                fit.inliers.iter().for_each(|pair| explained[pair.stored] = true);
                records.push(Trial { number, drawn, fit });
            }
        }
        records
    }

    /// The map through `chosen`, and those of `pairs` that land within `slack` times their reach.
    fn fit(&self, chosen: &[Pair], pairs: &[Pair], slack: f32) -> Option<Fit> {
        let map = Homography::fit(chosen.iter().map(|pair| self.places(pair)), chosen.len() >= LEAST_FOR_PERSPECTIVE)?;
        let agrees = |pair: &&Pair| {
            let (from, to) = (&self.query[pair.query], &self.stored[pair.stored]);
            let reach = slack * to.reach();
            map.apply(from.place).is_some_and(|landed| landed.distance_squared(to.place) < reach * reach)
                && to.agrees(from, map.derivative(from.place))
        };
        Some(Fit { map, inliers: pairs.iter().filter(agrees).copied().collect() })
    }

    /// Fits again to all that agree, which lets the map grow outwards from the first three.
    fn refined(&self, mut fit: Fit, pairs: &[Pair]) -> Fit {
        for slack in [2.5, 2.0, 1.5, 1.0] {
            fit = self.fit(&fit.inliers, pairs, slack).unwrap_or(Fit { inliers: Vec::new(), ..fit });
        }
        fit
    }

    /// Pairs every stored feature with a like one that `map` lays on it, however many others are like it too.
    pub fn guided(&self, map: &Homography, query: &Features, stored: &Features) -> Vec<Pair> {
        let mut landed: Vec<(Vec2, usize)> = (self.query.iter().zip(0..))
            .filter_map(|(arrow, number)| Some((map.apply(arrow.place)?, number)))
            .collect();
        landed.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let partner = |(number, to): (usize, &Arrow)| {
            let first = landed.partition_point(|(place, _)| place.x < to.place.x - to.reach());
            let near = landed[first..].iter().take_while(|(place, _)| place.x < to.place.x + to.reach());
            let is_partner = |&&(place, other): &&(Vec2, usize)| {
                let from = &self.query[other];
                length(place - to.place) < to.reach()
                    && to.agrees(from, map.derivative(from.place))
                    && dot(&query.vectors[other], &stored.vectors[number]) > LEAST_LIKENESS
            };
            near.filter(is_partner).map(|&(_, other)| Pair { query: other, stored: number, doubt: 1.0 }).next()
        };
        self.stored.iter().enumerate().filter_map(partner).collect()
    }

    /// Leaves out each pair that lies on an earlier one, in either picture.
    pub fn distinct(&self, pairs: impl Iterator<Item = Pair>) -> Vec<Pair> {
        const APART: f32 = 3.0;
        let mut kept: Vec<(Pair, [Vec2; 2])> = Vec::new();
        for pair in pairs {
            let [from, to] = self.places(&pair);
            if kept
                .iter()
                .all(|(_, [start, end])| start.distance_squared(from).min(end.distance_squared(to)) > APART * APART)
            {
                kept.push((pair, [from, to]));
            }
        }
        kept.into_iter().map(|(pair, _)| pair).collect()
    }
}

//! Laying the query on one stored picture, and judging whether that is more than chance or a shared logo.

use glam::Vec2;

use super::codebook::DIMENSIONS;
use super::features::{Features, Query};
use super::homography::Homography;
use super::pairs::{Pair, pairs};
use super::ransac::{Arrow, Geometry, Trial};
use crate::matrix::Matrix;

/// A match needs this many points at distinct places. Unrelated photos reach about five.
pub const LEAST_POINTS: usize = 8;
/// A pair of less doubt than this is *sure*: nothing else in the query looks much like it.
const SURE_DOUBT: f32 = 0.8;
/// A match needs this many sure pairs, and this share of its points. Any two brick walls agree in hundreds of points,
/// but hardly one of those is sure.
const LEAST_SURE: usize = 5;
const LEAST_SURE_SHARE: f32 = 0.15;
/// The coverage that a match needs is this, and so much more for each unit of density. A view from another angle
/// agrees thinly and has gaps. A logo or a window's frame agrees exactly, and so has no excuse for the rest.
const LEAST_COVERAGE: f32 = 0.12;
const COVERAGE_BY_DENSITY: f32 = 0.65;
/// A fit that falls short is still likely with this many sure pairs, and this share of the coverage that it needs.
const LIKELY_SURE: usize = 4;
const LIKELY_COVERAGE_SHARE: f32 = 0.7;
/// The overlap is cut into cells of about this many features, at most 8 by 8.
const FEATURES_A_CELL: f32 = 4.0;

/// The query, or its mirror image, made ready to meet many pictures.
pub struct Side<'a> {
    pub features: &'a Features,
    pub arrows: Vec<Arrow>,
    rows: Matrix,
}

impl<'a> Side<'a> {
    pub fn new(features: &'a Features) -> Self {
        let rows = Matrix::new(features.vectors.as_flattened(), DIMENSIONS);
        Self { features, arrows: Arrow::all(&features.keypoints), rows }
    }

    pub fn both(query: &'a Query) -> [Self; 2] {
        query.sides.each_ref().map(Self::new)
    }
}

/// What a fit is worth, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judgement {
    /// Few points, or repeated texture.
    Chance,
    /// The pictures share a part, such as a logo, and differ in the rest.
    SharedPart,
    /// Nearly confirmed.
    Likely,
    Confirmed,
}

/// What speaks for a match.
pub struct Evidence {
    /// The pairs that looks alone gave, and RANSAC's way through them.
    pub tentative: Vec<Pair>,
    pub trials: Vec<Trial>,
    pub map: Homography,
    /// The features that the map lays on each other, at distinct places.
    pub pairs: Vec<Pair>,
    pub agreement: Agreement,
    /// The share of the query's features that land in the stored picture, and the other way round.
    pub inside: [f32; 2],
}

impl Evidence {
    /// `None` if no map explains more than three pairs.
    pub fn new(side: &Side, stored: &Features) -> Option<Self> {
        let arrows = Arrow::all(&stored.keypoints);
        let geometry = Geometry { query: &side.arrows, stored: &arrows };
        let tentative = pairs(&side.rows, stored);
        let trials = geometry.ransac(&tentative);
        let fit = &trials.last()?.fit;
        let (map, back) = (fit.map, fit.map.inverse());
        let pairs = geometry.distinct(fit.inliers.iter().copied().chain(geometry.guided(&map, side.features, stored)));

        let within = |place: &Vec2, frame: Vec2| place.cmpge(Vec2::ZERO).all() && place.cmple(frame).all();
        let landed = side.arrows.iter().filter_map(|arrow| map.apply(arrow.place));
        let landed: Vec<Vec2> = landed.filter(|place| within(place, stored.frame)).collect();
        let is_seen = |place: &Vec2| back.apply(*place).is_some_and(|place| within(&place, side.features.frame));
        let seen: Vec<Vec2> = arrows.iter().map(|arrow| arrow.place).filter(is_seen).collect();
        let agreeing: Vec<Vec2> = pairs.iter().map(|pair| arrows[pair.stored].place).collect();
        let inside = [landed.len() as f32 / side.arrows.len() as f32, seen.len() as f32 / arrows.len() as f32];
        Some(Self { agreement: Agreement::new(&agreeing, &seen, &landed), tentative, trials, map, pairs, inside })
    }

    /// Orders matches. A point counts for more the nearer it is to the middle of the query, as a photo of one book may
    /// show the next at its edge.
    pub fn weight(&self, side: &Side) -> u32 {
        let inwards = |pair: &Pair| {
            let fraction = side.arrows[pair.query].place / side.features.frame;
            1 + (256.0 * fraction.min(1.0 - fraction).element_product()) as u32
        };
        self.pairs.iter().map(inwards).sum()
    }

    fn sure(&self) -> usize {
        self.pairs.iter().filter(|pair| pair.doubt < SURE_DOUBT).count()
    }

    pub fn judgement(&self) -> Judgement {
        let (points, sure) = (self.pairs.len(), self.sure());
        let Agreement { coverage, density } = self.agreement;
        let needed = LEAST_COVERAGE + COVERAGE_BY_DENSITY * density;
        if sure < LIKELY_SURE || (sure as f32) < LEAST_SURE_SHARE * points as f32 {
            Judgement::Chance
        } else if coverage < LIKELY_COVERAGE_SHARE * needed {
            Judgement::SharedPart
        } else if coverage < needed || points < LEAST_POINTS || sure < LEAST_SURE {
            Judgement::Likely
        } else {
            Judgement::Confirmed
        }
    }
}

/// How the agreeing features are spread over the part where two pictures overlap.
#[derive(Clone, Copy)]
pub struct Agreement {
    /// The share of the cells with detail in both pictures that have an agreeing feature. The middle counts most, as
    /// that is where the subject is, whereas logos, captions and menus are at the edges.
    pub coverage: f32,
    /// The share of the features in those cells that agree.
    pub density: f32,
}

impl Agreement {
    /// All places are in the stored picture: its features that agree, those that the query shows, and the query's.
    fn new(agreeing: &[Vec2], seen: &[Vec2], landed: &[Vec2]) -> Self {
        let all = || seen.iter().chain(landed).chain(agreeing).copied();
        let (low, high) = (all().fold(Vec2::INFINITY, Vec2::min), all().fold(Vec2::NEG_INFINITY, Vec2::max));
        let side = (seen.len().min(landed.len()) as f32 / FEATURES_A_CELL).sqrt().clamp(2.0, 8.0).floor();
        // A set of cells is a bit for each.
        let cell = |place: &Vec2| {
            let [x, y] = ((*place - low) / (high - low + 1.0) * side).to_array().map(|at| at as u32);
            1_u64 << (8 * y + x)
        };
        let cells = |places: &[Vec2]| places.iter().fold(0, |cells, place| cells | cell(place));
        let tent = |at: u32| (at as f32 + 0.5).min(side - at as f32 - 0.5);
        let weight =
            |cells: u64| (0..64).filter(|at| cells >> at & 1 == 1).map(|at| tent(at % 8) * tent(at / 8)).sum::<f32>();
        let covered = cells(agreeing);
        let in_covered = |places: &[Vec2]| places.iter().filter(|place| cell(place) & covered != 0).count();
        Self {
            coverage: weight(covered) / weight(cells(seen) & cells(landed) | covered),
            density: agreeing.len() as f32 / in_covered(seen).min(in_covered(landed)).max(agreeing.len()) as f32,
        }
    }
}

//! A confirmed match as users see it: where it is, and how the two pictures are related.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::evidence::Evidence;
use super::features::Features;
use super::homography::stretch;

/// A picture lies within another if this share of its features does.
const WITHIN: f32 = 0.9;
/// Two pictures are framed alike if each shows this share of the other's area.
const SAME_FRAME: f32 = 0.9;
/// One picture in two files agrees at least this widely and this densely. Two shots of a scene hardly do.
const SAME_COVERAGE: f32 = 0.85;
const SAME_DENSITY: f32 = 0.5;
/// A map that stretches no more than this anywhere only turns and scales.
const FLAT_STRETCH: f32 = 1.04;

/// What a result is to the query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum MatchRelation {
    /// The same picture, perhaps resized, turned or recoloured.
    Same,
    /// It shows all of the query, and more.
    Contains,
    /// The query shows all of it, and more: it is a crop of the query, or was pasted into it or photographed.
    Part,
    /// Another view of the same scene or thing.
    Scene,
}

/// The proof that a result shows what the query does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Match {
    /// The corners of the matching part, in fractions of the result's sides.
    pub outline: Vec<[f32; 2]>,
    /// How many distinct points agree.
    pub points: usize,
    /// What the result is to the query.
    pub relation: MatchRelation,
    /// Whether one is the other's mirror image.
    pub mirrored: bool,
}

impl Match {
    pub(super) fn new(evidence: &Evidence, query: &Features, stored: &Features, mirrored: bool) -> Self {
        let Evidence { map, agreement, inside, pairs, .. } = evidence;
        let overlap = map.overlap(query.frame, stored.frame);
        let shown = [
            area(&map.inverse().overlap(stored.frame, query.frame)) / query.frame.element_product(),
            area(&overlap) / stored.frame.element_product(),
        ];
        let is_flat = [Vec2::ZERO, query.frame].into_iter().all(|place| stretch(map.derivative(place)) < FLAT_STRETCH);
        let is_exact = agreement.coverage >= SAME_COVERAGE && agreement.density >= SAME_DENSITY;
        let relation = if shown[0].min(shown[1]) >= SAME_FRAME {
            if is_exact { MatchRelation::Same } else { MatchRelation::Scene }
        } else {
            // The picture that is shown more fully may lie within the other. A blank margin may stick out.
            let smaller = usize::from(shown[1] > shown[0]);
            let is_closer = shown[1 - smaller] < 0.7 * shown[smaller];
            let is_within = inside[smaller] >= WITHIN && (is_closer || is_flat && is_exact);
            if is_within { [MatchRelation::Contains, MatchRelation::Part][smaller] } else { MatchRelation::Scene }
        };
        // Between two views the map holds only where it was measured.
        let agreeing = || pairs.iter().map(|pair| stored.keypoints[pair.stored].place()).collect();
        let corners = if relation == MatchRelation::Scene { hull(agreeing()) } else { overlap };
        let outline = corners.into_iter().map(|corner| (corner / stored.frame).to_array()).collect();
        Self { outline, points: pairs.len(), relation, mirrored }
    }
}

fn area(polygon: &[Vec2]) -> f32 {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b)).sum::<f32>().abs() / 2.0
}

/// The smallest convex polygon around `places`, by Andrew's monotone chain.
fn hull(mut places: Vec<Vec2>) -> Vec<Vec2> {
    places.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let chain = |places: &mut dyn Iterator<Item = &Vec2>| {
        let mut chain: Vec<Vec2> = Vec::new();
        for &place in places {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(place - a) <= 0.0) {
                chain.pop();
            }
            chain.push(place);
        }
        chain.pop();
        chain
    };
    [chain(&mut places.iter()), chain(&mut places.iter().rev())].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hull_of_a_square_with_points_inside_is_the_square() {
        let corners =
            hull([[1.0, 1.0], [0.0, 0.0], [2.0, 2.0], [0.0, 2.0], [1.0, 0.0], [2.0, 0.0]].map(Vec2::from).into());
        assert_eq!((corners.len(), area(&corners)), (4, 4.0));
    }
}

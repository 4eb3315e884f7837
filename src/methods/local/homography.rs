//! How a flat thing in one picture lies in another.

use glam::{Mat2, Mat3, Vec2, Vec3};

/// A map from places in the query's frame to places in a stored picture's.
#[derive(Clone, Copy, Debug)]
pub struct Homography(Mat3);

impl Homography {
    /// The map that brings the first place of each pair nearest to the second, by least squares. Without
    /// `perspective` it keeps parallel lines parallel. `None` if the places lie on a line.
    pub fn fit(pairs: impl Iterator<Item = [Vec2; 2]> + Clone, perspective: bool) -> Option<Self> {
        let count = pairs.clone().count() as f32;
        let [from_mean, to_mean] = [0, 1].map(|end| pairs.clone().map(|pair| pair[end]).sum::<Vec2>() / count);
        let centred = pairs.map(|[from, to]| ((from - from_mean).extend(1.0), to - to_mean));

        // Row i of the map is to[i] * (1 + tilt . from) = row . from, which is linear in the row and the tilt.
        let outer = |a: Vec3| Mat3::from_cols(a * a.x, a * a.y, a * a.z);
        let (mut plain, mut by_axis, mut by_square) = (Mat3::ZERO, [Mat3::ZERO; 2], Mat3::ZERO);
        for (from, to) in centred {
            let product = outer(from);
            plain += product;
            by_axis = [by_axis[0] + product * to.x, by_axis[1] + product * to.y];
            by_square += product * to.length_squared();
        }
        if plain.determinant() <= count * count * count {
            return None;
        }
        let rows = by_axis.map(|sums| plain.inverse() * sums);
        let mut last = Vec3::Z;
        if perspective {
            // What is left of the squared error once the first two rows are the best for a given last one.
            let error = by_square - by_axis[0] * rows[0] - by_axis[1] * rows[1];
            last = (Mat2::from_mat3(error).inverse() * -error.z_axis.truncate()).extend(1.0);
        }
        let map = Mat3::from_cols(rows[0] * last, rows[1] * last, last).transpose();
        let map = Mat3::from_translation(to_mean) * map * Mat3::from_translation(-from_mean);
        map.is_finite().then_some(Self(map))
    }

    pub fn inverse(&self) -> Self {
        Self(self.0.inverse())
    }

    /// Where `place` lands, unless that is beyond the horizon.
    pub fn apply(&self, place: Vec2) -> Option<Vec2> {
        let landed = self.0 * place.extend(1.0);
        (landed.z > 1e-3).then(|| landed.truncate() / landed.z)
    }

    /// What the map does to short steps from `place`.
    pub fn derivative(&self, place: Vec2) -> Mat2 {
        let landed = self.0 * place.extend(1.0);
        let column = |axis: Vec3| (axis.truncate() - landed.truncate() * (axis.z / landed.z)) / landed.z;
        Mat2::from_cols(column(self.0.x_axis), column(self.0.y_axis))
    }

    /// The part of the frame `to` that the frame `from` lands on, as a convex polygon.
    pub fn overlap(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        let corners = [Vec2::ZERO, from.with_y(0.0), from, from.with_x(0.0)];
        // Cut before dividing, so that a corner beyond the horizon does no harm.
        let mut polygon: Vec<Vec3> = corners.map(|corner| self.0 * corner.extend(1.0)).into();
        for edge in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-1.0, 0.0, to.x], [0.0, -1.0, to.y]].map(Vec3::from) {
            let mut kept = Vec::new();
            for (&start, &end) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                let (here, there) = (edge.dot(start), edge.dot(end));
                kept.extend((here >= 0.0).then_some(start));
                kept.extend((here * there < 0.0).then(|| start.lerp(end, here / (here - there))));
            }
            polygon = kept;
        }
        polygon.into_iter().map(|corner| (corner.truncate() / corner.z).clamp(Vec2::ZERO, to)).collect()
    }
}

/// The same as `glam`'s own, which takes its square root in software.
pub fn length(step: Vec2) -> f32 {
    step.length_squared().sqrt()
}

/// How many times more `map` stretches one way than the other. Infinite if it mirrors or flattens.
pub fn stretch(map: Mat2) -> f32 {
    let (turning, mirroring) = (length(map.x_axis - map.y_axis.perp()), length(map.x_axis + map.y_axis.perp()));
    if turning > mirroring { (turning + mirroring) / (turning - mirroring) } else { f32::INFINITY }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn four_corners_give_back_a_perspective_and_three_in_a_line_give_nothing() {
        let truth = Homography(Mat3::from_cols_array(&[0.9, 0.2, 0.001, -0.1, 1.1, 0.0005, 30.0, -20.0, 1.0]));
        let pair = |place: Vec2| [place, truth.apply(place).unwrap()];
        let corners = [vec2(0.0, 0.0), vec2(400.0, 0.0), vec2(400.0, 300.0), vec2(0.0, 300.0)];
        let fitted = Homography::fit(corners.into_iter().map(pair), true).unwrap();
        assert!(fitted.apply(vec2(100.0, 250.0)).unwrap().distance(pair(vec2(100.0, 250.0))[1]) < 0.01);
        assert!(Homography::fit([0.0, 50.0, 90.0].into_iter().map(|at| pair(Vec2::splat(at))), false).is_none());
    }

    #[test]
    fn a_shifted_frame_overlaps_in_a_rectangle() {
        let overlap =
            Homography(Mat3::from_translation(vec2(60.0, -30.0))).overlap(Vec2::splat(100.0), Vec2::splat(100.0));
        let rounded: Vec<_> = overlap.iter().map(|corner| corner.round().to_array()).collect();
        assert_eq!(rounded.len(), 4);
        assert!([[60.0, 0.0], [100.0, 0.0], [100.0, 70.0], [60.0, 70.0]].iter().all(|corner| rounded.contains(corner)));
    }
}

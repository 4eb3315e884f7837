//! An orthographic camera with a depth buffer. It serves the eye, and the lamp for its shadows.

use glam::{Affine3A, Mat3, Vec3, vec3};

use super::mesh::Mesh;

/// Looks at the stage from one direction, through a square grid of samples.
pub struct Camera {
    side: usize,
    /// The unit vector from the stage to the camera.
    pub direction: Vec3,
    /// From the stage to column, row and nearness.
    pub projection: Affine3A,
}

impl Camera {
    /// A camera whose grid of `side` samples spans `span` units around `target`.
    pub fn new(direction: Vec3, target: Vec3, span: f32, side: usize) -> Self {
        let (scale, middle) = (side as f32 / span, side as f32 / 2.0);
        let right = Vec3::Y.cross(direction).normalize();
        let axes = Mat3::from_cols(right * scale, right.cross(direction) * scale, direction).transpose();
        let projection = Affine3A::from_mat3_translation(axes, vec3(middle, middle, 0.0) - axes * target);
        Self { side, direction, projection }
    }

    /// A depth buffer in which nothing is seen yet.
    pub fn empty_depths(&self) -> Vec<f32> {
        vec![f32::MIN; self.side * self.side]
    }

    /// Draws `mesh` into `depths`. Where it is nearest, `seen` gets the sample, the triangle and its corners' weights.
    pub fn draw(&self, mesh: &Mesh, depths: &mut [f32], mut seen: impl FnMut(usize, [usize; 3], Vec3)) {
        let points: Vec<Vec3> = mesh.vertices.iter().map(|at| self.projection.transform_point3(at.position)).collect();
        let faces_away = |&corner: &usize| mesh.vertices[corner].normal.dot(self.direction) < -0.1;
        for triangle in mesh.triangles().filter(|triangle| !triangle.iter().all(faces_away)) {
            let [a, b, c] = triangle.map(|corner| points[corner]);
            let area = (b - a).truncate().perp_dot((c - a).truncate());
            if area.abs() < 1e-4 {
                continue;
            }
            // The weights change by a fixed step from one column, or row, to the next.
            let (across, down) =
                (vec3(b.y - c.y, c.y - a.y, a.y - b.y) / area, vec3(c.x - b.x, a.x - c.x, b.x - a.x) / area);
            let (low, high) = (a.min(b).min(c).ceil(), a.max(b).max(c) + 1.0);
            for row in low.y as usize..self.side.min(high.y as usize) {
                let at_a = Vec3::X + down * (row as f32 - a.y);
                for column in low.x as usize..self.side.min(high.x as usize) {
                    let weights = at_a + across * (column as f32 - a.x);
                    // The margin closes cracks between triangles.
                    if weights.cmplt(Vec3::splat(-1e-3)).any() {
                        continue;
                    }
                    let (sample, nearness) = (row * self.side + column, weights.dot(vec3(a.z, b.z, c.z)));
                    if nearness > depths[sample] {
                        depths[sample] = nearness;
                        seen(sample, triangle, weights);
                    }
                }
            }
        }
    }

    /// How much of the camera `point` can see past what is drawn in `depths`, from 0 to 1.
    pub fn visibility(&self, depths: &[f32], point: Vec3) -> f32 {
        let point = self.projection.transform_point3(point);
        let (column, row) = ((point.x as usize).min(self.side - 2), (point.y as usize).min(self.side - 2));
        let (right, below) = (point.x - column as f32, point.y - row as f32);
        let open = |sample: usize| if point.z >= depths[sample] { 1.0 } else { 0.0 };
        let along = |start: usize| open(start) + (open(start + 1) - open(start)) * right;
        let (upper, lower) = (along(row * self.side + column), along((row + 1) * self.side + column));
        upper + (lower - upper) * below
    }
}

//! Smooth solids, each made by sweeping one plane curve along another.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

/// A corner of a polygon: x, y, and how far along its two edges it is rounded off.
pub type Corner = [f32; 3];

/// Points of a plane curve, each with its direction of travel.
pub struct Curve(Vec<(Vec2, Vec2)>);

impl Curve {
    /// The rounded path from the first corner to the last.
    pub fn open(corners: &[Corner]) -> Self {
        let point = |index: usize| Vec2::from_slice(&corners[index]);
        let last = corners.len() - 1;
        let start = (point(0), (point(1) - point(0)).normalize());
        let end = (point(last), (point(last) - point(last - 1)).normalize());
        Self([start].into_iter().chain(corners.windows(3).flat_map(round_off)).chain([end]).collect())
    }

    /// The rounded loop through all the corners, anticlockwise.
    pub fn closed(corners: &[Corner]) -> Self {
        let wrapped = [corners, &corners[..2]].concat();
        let mut points: Vec<_> = wrapped.windows(3).flat_map(round_off).collect();
        points.push(points[0]);
        Self(points)
    }

    /// An anticlockwise arc of the unit circle.
    pub fn arc(start: f32, sweep: f32, steps: u16) -> Self {
        let points = (0..=steps).map(|step| Vec2::from_angle(start + sweep * f32::from(step) / f32::from(steps)));
        Self(points.map(|point| (point, point.perp())).collect())
    }
}

/// The parabola that replaces the middle one of three corners.
fn round_off(corners: &[Corner]) -> impl Iterator<Item = (Vec2, Vec2)> + use<> {
    let [before, corner, after] = [0, 1, 2].map(|index| Vec2::from_slice(&corners[index]));
    let reach = corners[1][2];
    let towards = |other: Vec2| corner.move_towards(other, reach.min(corner.distance(other) / 2.0));
    let (start, end) = (towards(before), towards(after));
    let steps: u8 = if reach < 0.06 { 2 } else { 4 };
    (0..=steps).map(move |step| {
        let along = f32::from(step) / f32::from(steps);
        let (first, second) = (start.lerp(corner, along), corner.lerp(end, along));
        (first.lerp(second, along), (second - first).normalize())
    })
}

/// A point of a surface.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
}

/// A surface as a grid of vertices. The y axis points up, and the z axis to the camera.
pub struct Mesh {
    columns: usize,
    pub vertices: Vec<Vertex>,
}

impl Mesh {
    /// The horizontal `section`, scaled by the `profile`'s x at each of its heights. The profile runs upwards outside.
    pub fn swept(section: &Curve, profile: &Curve) -> Self {
        let ring = |&(Vec2 { x: radius, y: height }, rise): &(Vec2, Vec2)| {
            section.0.iter().map(move |&(point, heading)| Vertex {
                position: vec3(point.x * radius, height, -point.y * radius),
                normal: vec3(heading.x, 0.0, -heading.y)
                    .cross(vec3(point.x * rise.x, rise.y, -point.y * rise.x))
                    .normalize(),
            })
        };
        Self { columns: section.0.len(), vertices: profile.0.iter().flat_map(ring).collect() }
    }

    /// A solid of revolution about the y axis.
    pub fn turned(profile: &[Corner]) -> Self {
        Self::swept(&Curve::arc(0.0, TAU, 32), &Curve::open(profile))
    }

    /// An `outline` around the origin of the x-y plane, `depth` thick, with rounded edges.
    pub fn slab(outline: &[Corner], depth: f32, bevel: f32) -> Self {
        let half = depth / 2.0;
        let profile = Curve::open(&[[0.0, -half, 0.0], [1.0, -half, bevel], [1.0, half, bevel], [0.0, half, 0.0]]);
        Self::swept(&Curve::closed(outline), &profile).rotated(Quat::from_rotation_x(FRAC_PI_2))
    }

    /// An ellipsoid.
    pub fn ball(centre: Vec3, radii: Vec3) -> Self {
        let steps = if radii.max_element() < 0.15 { 5 } else { 12 };
        let sphere = Self::swept(&Curve::arc(0.0, TAU, 2 * steps), &Curve::arc(-FRAC_PI_2, PI, steps));
        sphere.transformed(Affine3A::from_scale(radii)).moved(centre)
    }

    /// A pipe along a `path` in the x-y plane, whose radius goes from the first of `radii` to the second.
    pub fn pipe(path: &[Corner], radii: [f32; 2]) -> Self {
        let (path, section) = (Curve::open(path).0, Curve::arc(0.0, TAU, 12).0);
        let ring = |(index, &(centre, heading)): (usize, &(Vec2, Vec2))| {
            let radius =
                vec2(radii[0], radii[1]).dot(vec2((path.len() - index) as f32, index as f32)) / path.len() as f32;
            let normals = section.iter().map(move |(point, _)| (heading.perp() * point.x).extend(point.y));
            normals.map(move |normal| Vertex { position: centre.extend(0.0) + normal * radius, normal })
        };
        Self { columns: section.len(), vertices: path.iter().enumerate().flat_map(ring).collect() }
    }

    pub fn moved(self, offset: Vec3) -> Self {
        self.transformed(Affine3A::from_translation(offset))
    }

    pub fn rotated(self, rotation: Quat) -> Self {
        self.transformed(Affine3A::from_quat(rotation))
    }

    fn transformed(mut self, transform: Affine3A) -> Self {
        let for_normals = transform.matrix3.inverse().transpose();
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = (for_normals * vertex.normal).normalize();
        }
        self
    }

    /// The vertex numbers of each triangle.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        let columns = self.columns;
        let cells = (0..self.vertices.len() - columns).filter(move |corner| (corner + 1) % columns != 0);
        cells.flat_map(move |at| [[at, at + 1, at + columns], [at + 1, at + columns + 1, at + columns]])
    }
}

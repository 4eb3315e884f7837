//! The turntable, the lamps and the camera.

use glam::{Quat, Vec3, vec3};

use super::camera::Camera;
use super::mesh::{Mesh, Vertex};
use super::paint::{Colour, Paint};
use crate::picture::Picture;

/// The picture's side in pixels. Each pixel is the mean of four samples.
const SIDE: usize = 160;
const SHADOW_SIDE: usize = 192;
/// The point that the camera and the lamp aim at.
const CENTRE: Vec3 = vec3(0.0, 0.7, 0.0);
const TABLE_RADIUS: f32 = 1.02;

/// A piece of an object.
pub struct Part {
    pub mesh: Mesh,
    pub paint: Paint,
    /// The strength of its highlights, from 0 to 1.
    pub gloss: f32,
}

/// The nearest surface at one sample.
#[derive(Clone, Copy)]
struct Hit {
    part: u16,
    triangle: [u16; 3],
    weights: Vec3,
}

/// Everything around the object. It is the studio that turns, so that paint stays in the object's coordinates.
struct Studio {
    eye: Camera,
    lamp: Camera,
    lamp_depths: Vec<f32>,
    /// The direction of a second lamp, weaker and cooler, that casts no shadow.
    fill: Vec3,
    /// The normals that mirror the two lamps into the eye.
    highlights: [Vec3; 2],
}

impl Studio {
    fn new(parts: &[Part], angle: f32) -> Self {
        let turn = Quat::from_rotation_y(-angle);
        let [eye, lamp, fill] =
            [vec3(0.0, 0.36, 1.0), vec3(-0.62, 0.85, 0.8), vec3(1.0, 0.25, 0.2)].map(|to| turn * to.normalize());
        let highlights = [vec3(-0.42, 0.22, 0.88), vec3(0.75, 0.1, 0.65)].map(|normal| turn * normal.normalize());
        let (eye, lamp) = (Camera::new(eye, CENTRE, 2.3, 2 * SIDE), Camera::new(lamp, CENTRE, 3.2, SHADOW_SIDE));
        let mut lamp_depths = lamp.empty_depths();
        for part in parts {
            lamp.draw(&part.mesh, &mut lamp_depths, |_, _, _| ());
        }
        Self { eye, lamp, lamp_depths, fill, highlights }
    }

    /// The light that leaves a point of `part` for the eye.
    fn shade(&self, part: &Part, Vertex { position, normal }: Vertex) -> Colour {
        // Lifting the point off its surface keeps it out of its own shadow.
        let lit = self.lamp.visibility(&self.lamp_depths, position + normal * 0.04);
        let key = normal.dot(self.lamp.direction).max(0.0) * lit;
        let sky = (0.2 + 0.07 * normal.y) * (0.55 + 1.5 * position.y).min(1.0);
        let light = vec3(0.92, 0.88, 0.8) * key + vec3(0.16, 0.19, 0.25) * normal.dot(self.fill).max(0.0) + sky;
        // Repeated squaring narrows a highlight at a fraction of the cost of a power function.
        let [main, second] = self.highlights.map(|mirror| (0..6).fold(normal.dot(mirror).max(0.0), |x, _| x * x));
        let grazing = 1.0 - normal.dot(self.eye.direction).max(0.0);
        let shine = 0.5 * main * lit + 0.14 * second + 0.1 * grazing * grazing * grazing;
        (part.paint)(position) * light + shine * part.gloss
    }

    /// The light from the turntable or the backdrop, along the eye's ray through `start`.
    fn ground(&self, start: Vec3) -> Colour {
        let backdrop = 0.003 + 0.008 * (1.0 - start.distance_squared(CENTRE) / 2.0).max(0.0);
        let point = start - self.eye.direction * (start.y / self.eye.direction.y);
        let radius = point.length();
        let cover = ((TABLE_RADIUS - radius) * 30.0).clamp(0.0, 1.0);
        let table = if cover > 0.0 { 0.012 + 0.026 * self.lamp.visibility(&self.lamp_depths, point) } else { 0.0 };
        vec3(0.92, 1.0, 1.2) * (backdrop + (table - backdrop) * cover)
    }
}

/// The object made of `parts`, with the turntable at `angle` radians.
pub fn photograph(parts: &[Part], angle: f32) -> Picture {
    let studio = Studio::new(parts, angle);
    let mut depths = studio.eye.empty_depths();
    let mut hits = vec![None; depths.len()];
    for (part, Part { mesh, .. }) in (0..).zip(parts) {
        studio.eye.draw(mesh, &mut depths, |sample, triangle, weights| {
            hits[sample] = Some(Hit { part, triangle: triangle.map(|corner| corner as u16), weights });
        });
    }
    let shade = |hit: Hit| {
        let part = &parts[usize::from(hit.part)];
        let [a, b, c] = hit.triangle.map(|corner| part.mesh.vertices[usize::from(corner)]);
        let blend = |a: Vec3, b: Vec3, c: Vec3| a * hit.weights.x + b * hit.weights.y + c * hit.weights.z;
        let (position, normal) = (blend(a.position, b.position, c.position), blend(a.normal, b.normal, c.normal));
        studio.shade(part, Vertex { position, normal: normal.normalize() }).min(Vec3::ONE)
    };
    let to_stage = studio.eye.projection.inverse();
    Picture::from_fn(SIDE as u32, SIDE as u32, |x, y| {
        let first = 2 * (y as usize * 2 * SIDE + x as usize);
        let (mut light, mut misses) = (Vec3::ZERO, 0.0);
        for sample in [first, first + 1, first + 2 * SIDE, first + 2 * SIDE + 1] {
            match hits[sample] {
                Some(hit) => light += shade(hit),
                None => misses += 1.0,
            }
        }
        if misses > 0.0 {
            light += misses * studio.ground(to_stage.transform_point3(vec3(2.0 * x as f32, 2.0 * y as f32, 0.0)));
        }
        // A gamma of 2 is near enough to sRGB's.
        (light / 4.0).to_array().map(|value| (value.sqrt() * 255.0 + 0.5) as u8)
    })
}

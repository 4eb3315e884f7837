//! Two mugs and a teapot.

use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use super::glossy;
use crate::sample::lettering::in_word;
use crate::sample::mesh::Mesh;
use crate::sample::paint::*;
use crate::sample::studio::Part;

const MUG_RADIUS: f32 = 0.56;

fn mug(outside: Paint, handle: Paint) -> Vec<Part> {
    let wall = [[0.0, 0.0, 0.0], [MUG_RADIUS, 0.0, 0.14], [MUG_RADIUS, 1.27, 0.0]];
    let lining = [[MUG_RADIUS, 1.27, 0.0], [MUG_RADIUS, 1.33, 0.03], [0.5, 1.33, 0.03], [0.5, 1.1, 0.0]];
    let grip = [[0.53, 1.06, 0.0], [0.97, 1.14, 1.0], [0.97, 0.46, 1.0], [0.53, 0.3, 0.0]];
    vec![
        glossy(Mesh::turned(&wall), outside),
        glossy(Mesh::turned(&lining), |_| CREAM),
        glossy(Mesh::turned(&[[0.5, 1.13, 0.0], [0.0, 1.13, 0.0]]), |_| COFFEE),
        glossy(Mesh::pipe(&grip, [0.075, 0.07]), handle),
    ]
}

pub fn red_mug() -> Vec<Part> {
    let outside = |point: Vec3| {
        let place = wrapped(point, MUG_RADIUS);
        match place.distance(vec2(0.0, 0.66)) {
            ..0.46 if in_word(place, "TEA", 0.0, 0.66, 0.28) => RED,
            ..0.46 => CREAM,
            0.54.. if in_dots(point, 11.0, 0.25) => CREAM,
            _ => RED,
        }
    };
    mug(outside, |_| RED)
}

pub fn blue_mug() -> Vec<Part> {
    let outside = |point: Vec3| {
        let place = wrapped(point, MUG_RADIUS);
        // The sea runs high at the back and low at the front, under the sun.
        let sea = 0.74 - 0.62 * point.z + 0.05 * libm::sinf(place.x / MUG_RADIUS * 9.0);
        match sea - place.y {
            0.1..0.15 | 0.3..0.34 => CREAM,
            0.0.. => BLUE,
            _ if in_disc(place, 0.0, 0.85, 0.25) => YELLOW,
            _ => CREAM,
        }
    };
    mug(outside, |_| BLUE)
}

pub fn teapot() -> Vec<Part> {
    let belly = [[0.0, 0.0, 0.0], [0.42, 0.0, 0.03], [0.72, 0.38, 1.0], [0.6, 0.92, 1.0], [0.3, 1.04, 0.0]];
    let lid = [[0.3, 1.0, 0.0], [0.38, 1.05, 0.03], [0.24, 1.17, 1.0], [0.0, 1.19, 0.0]];
    let spout = [[-0.5, 0.36, 0.0], [-0.84, 0.42, 1.0], [-0.84, 0.86, 1.0], [-1.02, 1.0, 0.0]];
    let grip = [[0.5, 0.84, 0.0], [1.0, 1.02, 1.0], [1.02, 0.46, 1.0], [0.58, 0.3, 0.0]];
    let glaze = |point: Vec3| {
        let from_flower = point.xy() - vec2(0.0, 0.55);
        let petals = || 0.2 + 0.13 * libm::cosf(3.0 * from_flower.to_angle()).abs();
        match from_flower.length() {
            ..0.09 if point.z > 0.0 => YELLOW,
            distance @ ..0.33 if point.z > 0.0 && distance < petals() => CREAM,
            _ if (0.93..0.97).contains(&point.y) || (0.1..0.14).contains(&point.y) => CREAM,
            _ => BLUE,
        }
    };
    vec![
        glossy(Mesh::turned(&belly), glaze),
        glossy(Mesh::turned(&lid), |_| CREAM),
        glossy(Mesh::ball(vec3(0.0, 1.26, 0.0), Vec3::splat(0.09)), |_| BLUE),
        glossy(Mesh::pipe(&spout, [0.16, 0.055]), |_| BLUE),
        glossy(Mesh::pipe(&grip, [0.06, 0.055]), |_| CREAM),
    ]
}

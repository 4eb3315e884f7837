//! A duck, a car, a rocket and a sailboat.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3, Vec3Swizzles, vec2, vec3};

use super::{glossy, matt};
use crate::sample::mesh::{Curve, Mesh};
use crate::sample::paint::*;
use crate::sample::studio::Part;

pub fn duck() -> Vec<Part> {
    let tail = Mesh::ball(Vec3::ZERO, vec3(0.42, 0.2, 0.26)).rotated(Quat::from_rotation_z(0.85));
    let mut parts = vec![
        glossy(Mesh::ball(vec3(0.08, 0.42, 0.0), vec3(0.76, 0.46, 0.56)), |_| YELLOW),
        glossy(tail.moved(vec3(0.66, 0.66, 0.0)), |_| YELLOW),
        glossy(Mesh::ball(vec3(-0.3, 1.08, 0.0), Vec3::splat(0.39)), |_| YELLOW),
        glossy(Mesh::ball(vec3(-0.69, 1.0, 0.0), vec3(0.25, 0.08, 0.2)), |_| ORANGE),
    ];
    for side in [-1.0, 1.0] {
        let wing = Mesh::ball(Vec3::ZERO, vec3(0.42, 0.22, 0.14)).rotated(Quat::from_rotation_z(0.3));
        parts.push(glossy(wing.moved(vec3(0.16, 0.5, 0.49 * side)), |_| YELLOW.lerp(ORANGE, 0.2)));
        parts.push(glossy(Mesh::ball(vec3(-0.53, 1.2, 0.245 * side), Vec3::splat(0.065)), |_| BLACK));
    }
    parts
}

pub fn car() -> Vec<Part> {
    let body = [[0.95, -0.25, 0.1], [0.92, 0.26, 0.3], [-0.92, 0.22, 0.3], [-0.95, -0.25, 0.1]];
    let cabin = [[0.62, -0.3, 0.02], [0.46, 0.3, 0.25], [-0.36, 0.3, 0.25], [-0.6, -0.3, 0.02]];
    let tyre = [[0.0, -0.08, 0.0], [0.27, -0.08, 0.05], [0.27, 0.08, 0.05], [0.0, 0.08, 0.0]];
    let coachwork = |point: Vec3| match point.abs() {
        Vec3 { x: 0.8.., y: ..0.32, .. } => STEEL,
        Vec3 { z: ..0.09, .. } => CREAM,
        _ if point.z > 0.0 && in_disc(point.xy(), 0.0, 0.46, 0.16) => CREAM,
        _ => RED,
    };
    let glazing = |point: Vec3| {
        let (along, across) = ((point.x - 0.15).abs(), point.z.abs());
        let is_window = across < 0.28 || across > 0.36 && (0.04..0.4 - 0.3 * (point.y - 0.75)).contains(&along);
        if is_window && (0.75..1.03).contains(&point.y) { GLASS } else { CREAM }
    };
    let wheel = |point: Vec3| if in_disc(point.xy().abs(), 0.55, 0.27, 0.14) { CREAM } else { BLACK };
    let mut parts = vec![
        glossy(Mesh::slab(&body, 0.92, 0.1).moved(Vec3::Y * 0.46), coachwork),
        glossy(Mesh::slab(&cabin, 0.78, 0.1).moved(vec3(0.12, 0.86, 0.0)), glazing),
    ];
    for side in [-1.0, 1.0] {
        parts.push(glossy(Mesh::ball(vec3(-0.9, 0.5, 0.27 * side), Vec3::splat(0.09)), |_| YELLOW));
        for axle in [-0.55, 0.55] {
            let upright =
                Mesh::swept(&Curve::arc(0.0, TAU, 18), &Curve::open(&tyre)).rotated(Quat::from_rotation_x(FRAC_PI_2));
            parts.push(matt(upright.moved(vec3(axle, 0.27, 0.44 * side)), wheel));
        }
    }
    parts
}

pub fn rocket() -> Vec<Part> {
    let hull = [[0.0, 0.2, 0.0], [0.26, 0.2, 0.03], [0.46, 0.72, 1.0], [0.34, 1.36, 1.0], [0.0, 1.76, 0.0]];
    let fin = [
        [0.1, -0.36, 0.05],
        [0.26, -0.36, 0.05],
        [0.2, 0.16, 0.3],
        [-0.22, 0.46, 0.02],
        [-0.28, -0.04, 0.02],
        [0.02, -0.1, 0.1],
    ];
    let livery = |point: Vec3| match point.xy().distance(vec2(0.0, 0.98)) {
        ..0.14 if point.z > 0.0 => BLUE,
        ..0.2 if point.z > 0.0 => STEEL,
        _ if point.y > 1.3 => RED,
        _ if point.y < 0.28 => STEEL,
        _ if point.z < 0.0 && in_stripe(point.y - 0.1, 0.4) != in_stripe(wrapped(point, 1.0 / TAU).x, 0.25) => RED,
        _ => CREAM,
    };
    let mut parts = vec![glossy(Mesh::turned(&hull), livery)];
    for third in [0.25, 1.25, 2.25] {
        let turn = Quat::from_rotation_y((third + 0.5) * TAU / 3.0);
        parts.push(glossy(Mesh::slab(&fin, 0.08, 0.03).moved(vec3(0.52, 0.36, 0.0)).rotated(turn), |_| RED));
    }
    parts
}

pub fn sailboat() -> Vec<Part> {
    let deck = Curve::closed(&[
        [0.9, -0.34, 0.1],
        [0.9, 0.34, 0.1],
        [-0.3, 0.56, 1.0],
        [-1.05, 0.0, 0.05],
        [-0.3, -0.56, 1.0],
    ]);
    let planks = Curve::open(&[
        [0.0, 0.0, 0.0],
        [0.8, 0.0, 0.3],
        [1.0, 0.44, 0.02],
        [0.92, 0.44, 0.02],
        [0.9, 0.38, 0.02],
        [0.0, 0.38, 0.0],
    ]);
    let mainsail = [[0.62, -0.36, 0.03], [0.24, 0.3, 1.0], [-0.28, 0.72, 0.03], [-0.28, -0.36, 0.03]];
    let jib = [[0.22, -0.3, 0.03], [0.22, 0.66, 0.03], [-0.46, -0.3, 0.03]];
    let hull = |point: Vec3| match point.y {
        0.375..0.385 => YELLOW.lerp(CREAM, 0.3),
        0.24..0.3 | 0.42.. => CREAM,
        _ => BLUE,
    };
    let striped = |point: Vec3| if in_stripe(point.y, 0.36) { CREAM } else { RED };
    vec![
        glossy(Mesh::swept(&deck, &planks), hull),
        matt(Mesh::pipe(&[[-0.14, 0.38, 0.0], [-0.14, 1.7, 0.0]], [0.035, 0.02]), |_| YELLOW),
        matt(Mesh::slab(&mainsail, 0.04, 0.02).moved(vec3(0.19, 0.92, 0.0)), striped),
        matt(Mesh::slab(&jib, 0.04, 0.02).moved(vec3(-0.42, 0.86, 0.0)), |_| CREAM),
    ]
}

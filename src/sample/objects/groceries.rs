//! Cans, a bottle and cartons, with a brand on the front and small print on the back.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{glossy, matt};
use crate::sample::lettering::in_word;
use crate::sample::mesh::Mesh;
use crate::sample::paint::*;
use crate::sample::studio::Part;

const CAN_RADIUS: f32 = 0.46;

/// The colour of the panel on a package's back, around the height `y`, if `place` is on it.
fn back_panel(place: Vec2, y: f32, half_size: Vec2) -> Option<Colour> {
    let is_ink = || {
        in_barcode(place, 0.0, y - half_size.y + 0.17)
            || in_small_print(place, 0.0, y + 0.14, half_size - vec2(0.06, 0.21))
    };
    (place - vec2(0.0, y)).abs().cmplt(half_size).all().then(|| if is_ink() { BLACK.lerp(CREAM, 0.1) } else { CREAM })
}

/// The same panel on the back of a cylinder of `radius`.
fn wrapped_back(point: Vec3, radius: f32, y: f32, half_size: Vec2) -> Option<Colour> {
    (point.z < 0.0).then(|| back_panel(wrapped(point * vec3(-1.0, 1.0, -1.0), radius), y, half_size))?
}

fn can_back(point: Vec3) -> Option<Colour> {
    wrapped_back(point, CAN_RADIUS, 0.74, vec2(0.36, 0.48))
}

fn can(label: Paint) -> Vec<Part> {
    let foot = [[0.36, 0.0, 0.0], [0.4, 0.03, 0.03], [CAN_RADIUS, 0.1, 0.0]];
    let wall = [[CAN_RADIUS, 0.1, 0.0], [CAN_RADIUS, 1.38, 0.08], [0.38, 1.51, 0.0]];
    let top = [[0.4, 1.5, 0.0], [0.4, 1.57, 0.02], [0.36, 1.57, 0.02], [0.35, 1.52, 0.02], [0.0, 1.52, 0.0]];
    let lid = |point: Vec3| match point.xz() {
        place if in_disc(place, 0.0, 0.19, 0.1) => BLACK,
        place if in_disc(place, 0.0, -0.08, 0.13) && !in_disc(place, 0.0, -0.1, 0.06) => CREAM,
        _ => STEEL,
    };
    vec![glossy(Mesh::turned(&foot), |_| STEEL), glossy(Mesh::turned(&wall), label), glossy(Mesh::turned(&top), lid)]
}

pub fn red_can() -> Vec<Part> {
    can(|point| {
        let place = wrapped(point, CAN_RADIUS);
        can_back(point).unwrap_or(match place.y - 0.48 - 0.3 * point.x * point.z * 4.0 {
            -0.07..0.07 => CREAM,
            -0.16..-0.12 => YELLOW,
            _ if in_word(place, "FIZZ", 0.0, 0.98, 0.27) => CREAM,
            _ => RED,
        })
    })
}

/// A slice of citrus fruit around the origin, if `place` is on it.
fn slice(place: Vec2, radius: f32) -> Option<Colour> {
    match place.length() / radius {
        1.0.. => None,
        0.78..0.88 | ..0.1 => Some(CREAM),
        ..0.78 if libm::sinf(4.0 * place.to_angle()).abs() < 0.25 => Some(CREAM),
        _ => Some(YELLOW),
    }
}

pub fn green_can() -> Vec<Part> {
    can(|point| {
        let place = wrapped(point, CAN_RADIUS);
        let ground = if in_word(place, "LIME", 0.0, 1.14, 0.24) { CREAM } else { GREEN };
        can_back(point).or(slice(place - vec2(0.0, 0.55), 0.35)).unwrap_or(ground)
    })
}

pub fn bottle() -> Vec<Part> {
    const RADIUS: f32 = 0.39;
    let glass = [[0.0, 0.0, 0.0], [RADIUS, 0.0, 0.1], [RADIUS, 1.04, 0.2], [0.13, 1.28, 0.2], [0.12, 1.62, 0.0]];
    let cap = [[0.12, 1.56, 0.0], [0.155, 1.56, 0.01], [0.15, 1.72, 0.03], [0.0, 1.72, 0.0]];
    let label = |point: Vec3| {
        let place = wrapped(point, RADIUS);
        match (place.x.abs(), place.y) {
            (_, 1.38..1.48) => YELLOW,
            (..0.7, 0.16..0.21 | 0.79..0.84) => RED,
            (..0.7, 0.21..0.79) if in_word(place, "OIL", 0.0, 0.58, 0.22) => GREEN,
            (..0.7, 0.21..0.79) if in_small_print(place, 0.0, 0.32, vec2(0.3, 0.05)) => RED,
            (..0.7, 0.21..0.79) => CREAM,
            _ => wrapped_back(point, RADIUS, 0.56, vec2(0.26, 0.3)).unwrap_or(GREEN * (0.95 - 0.25 * place.y)),
        }
    };
    vec![glossy(Mesh::turned(&glass), label), glossy(Mesh::turned(&cap), |_| RED)]
}

pub fn cereal_box() -> Vec<Part> {
    let outline = [[0.6, -0.78, 0.02], [0.6, 0.78, 0.02], [-0.6, 0.78, 0.02], [-0.6, -0.78, 0.02]];
    let print = |point: Vec3| {
        let place = point.xy();
        match point.z {
            ..-0.24 => back_panel(place * vec2(-1.0, 1.0), 0.76, vec2(0.4, 0.56)).unwrap_or(YELLOW),
            ..0.24 if place.y < 1.55 && in_word(vec2(place.y, point.z * place.x.signum()), "OATS", 0.8, 0.0, 0.24) => {
                CREAM
            }
            ..0.24 if place.x > 0.59 => BLUE,
            ..0.24 => RED,
            _ if in_word(place, "OATS", 0.0, 1.22, 0.29) => RED,
            _ if in_disc(place, 0.0, 0.6, 0.46) && place.y < 0.6 => {
                if (0.46..0.51).contains(&place.y) {
                    CREAM
                } else {
                    BLUE
                }
            }
            _ if in_disc(place, -0.12, 0.8, 0.08) || in_disc(place, 0.15, 0.76, 0.08) => RED,
            _ if in_disc(place, 0.0, 0.3, 0.52) && place.y > 0.6 => CREAM,
            _ => YELLOW,
        }
    };
    vec![matt(Mesh::slab(&outline, 0.5, 0.02).moved(Vec3::Y * 0.78), print)]
}

pub fn milk_carton() -> Vec<Part> {
    let outline = [[0.42, -0.7, 0.02], [0.42, 0.5, 0.02], [0.0, 0.84, 0.02], [-0.42, 0.5, 0.02], [-0.42, -0.7, 0.02]];
    let seam = [[0.025, -0.08, 0.01], [0.025, 0.08, 0.01], [-0.025, 0.08, 0.01], [-0.025, -0.08, 0.01]];
    let print = |point: Vec3| {
        let (place, side) = (point.xy(), vec2(-point.z, point.y));
        let milk = 0.42 + 0.05 * libm::sinf(11.0 * (point.x + point.z));
        match point {
            Vec3 { z: ..-0.41, .. } => back_panel(place * vec2(-1.0, 1.0), 0.62, vec2(0.3, 0.44)).unwrap_or(BLUE),
            Vec3 { y: 1.2.., .. } => BLUE,
            Vec3 { z: 0.41.., .. } if in_word(place, "MILK", 0.0, 0.86, 0.21) => BLUE,
            Vec3 { x: 0.41.., .. } if in_disc(side, 0.0, 0.8, 0.2) => RED,
            Vec3 { x: ..-0.41, .. } if in_small_print(side, 0.0, 0.83, vec2(0.3, 0.24)) => BLUE,
            _ if point.y < milk => BLUE,
            _ => CREAM,
        }
    };
    vec![
        matt(Mesh::slab(&outline, 0.84, 0.02).moved(Vec3::Y * 0.7), print),
        matt(Mesh::slab(&seam, 0.84, 0.02).moved(Vec3::Y * 1.58), |_| CREAM),
    ]
}

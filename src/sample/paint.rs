//! The few colours that the objects share, and the marks painted with them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};

/// Linear red, green and blue.
pub type Colour = Vec3;
/// The colour at each point of a part.
pub type Paint = fn(Vec3) -> Colour;

pub const RED: Colour = vec3(0.72, 0.035, 0.03);
pub const BLUE: Colour = vec3(0.035, 0.17, 0.62);
pub const GREEN: Colour = vec3(0.04, 0.38, 0.09);
pub const YELLOW: Colour = vec3(0.95, 0.62, 0.035);
pub const ORANGE: Colour = vec3(0.9, 0.2, 0.02);
pub const CREAM: Colour = vec3(0.88, 0.85, 0.76);
pub const STEEL: Colour = vec3(0.5, 0.52, 0.56);
pub const COFFEE: Colour = vec3(0.07, 0.025, 0.008);
pub const GLASS: Colour = vec3(0.03, 0.08, 0.14);
pub const BLACK: Colour = vec3(0.02, 0.02, 0.024);

/// The place of `point` on a label wrapped round a cylinder of `radius`, whose middle faces the camera.
pub fn wrapped(point: Vec3, radius: f32) -> Vec2 {
    vec2(libm::atan2f(point.x, point.z) * radius, point.y)
}

/// Whether `place` is within `radius` of the point `x`, `y`.
pub fn in_disc(place: Vec2, x: f32, y: f32, radius: f32) -> bool {
    place.distance_squared(vec2(x, y)) < radius * radius
}

/// Whether `value` falls in the first half of its `period`.
pub fn in_stripe(value: f32, period: f32) -> bool {
    (value / period - (value / period).floor()) < 0.5
}

/// Whether `point` is on one of the polka dots, `count` to a row, around the y axis.
pub fn in_dots(point: Vec3, count: f32, row_height: f32) -> bool {
    let cell = wrapped(point, count / TAU) / vec2(1.0, row_height);
    let staggered = cell + vec2(cell.y.floor() / 2.0, 0.0);
    let size = vec2(TAU * vec2(point.x, point.z).length() / count, row_height);
    in_disc((staggered - staggered.floor() - 0.5) * size, 0.0, 0.0, 0.3 * row_height)
}

/// Whether `place` is on a bar of a barcode around the point `x`, `y`.
pub fn in_barcode(place: Vec2, x: f32, y: f32) -> bool {
    const BARS: u32 = 0b1011_0010_1101_0011_0101;
    let offset = place - vec2(x, y);
    offset.x.abs() < 0.2 && offset.y.abs() < 0.11 && BARS >> ((offset.x + 0.2) * 50.0) as u32 & 1 == 1
}

/// Whether `place` is on the small print of a panel around the point `x`, `y`.
pub fn in_small_print(place: Vec2, x: f32, y: f32, half_size: Vec2) -> bool {
    let offset = place - vec2(x, y);
    let line = (offset.y / 0.09).floor();
    offset.abs().cmplt(half_size).all() && in_stripe(offset.y, 0.09) && !in_gap(offset.x + 0.13 * line * line)
}

/// Whether the place `x` along a line of print is between two words.
fn in_gap(x: f32) -> bool {
    in_stripe(x, 0.23) && !in_stripe(x + 0.08, 0.23)
}

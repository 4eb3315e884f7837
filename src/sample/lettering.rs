//! Round-ended capitals for the objects' labels.

use glam::{Vec2, vec2};

/// A letter as one pen stroke on a grid 2 wide and 4 high. Only the letters on the labels are known.
fn stroke(letter: u8) -> &'static [[u8; 2]] {
    match letter {
        b'A' => &[[0, 0], [0, 3], [1, 4], [2, 3], [2, 0], [2, 2], [0, 2]],
        b'E' => &[[2, 0], [0, 0], [0, 2], [1, 2], [0, 2], [0, 4], [2, 4]],
        b'F' => &[[0, 0], [0, 2], [1, 2], [0, 2], [0, 4], [2, 4]],
        b'I' => &[[0, 0], [2, 0], [1, 0], [1, 4], [0, 4], [2, 4]],
        b'K' => &[[0, 0], [0, 4], [0, 2], [2, 4], [0, 2], [2, 0]],
        b'L' => &[[0, 4], [0, 0], [2, 0]],
        b'M' => &[[0, 0], [0, 4], [1, 2], [2, 4], [2, 0]],
        b'O' => &[[0, 0], [0, 4], [2, 4], [2, 0], [0, 0]],
        b'S' => &[[0, 0], [2, 0], [2, 2], [0, 2], [0, 4], [2, 4]],
        b'T' => &[[1, 0], [1, 4], [0, 4], [2, 4]],
        b'Z' => &[[0, 4], [2, 4], [0, 0], [2, 0]],
        _ => &[],
    }
}

/// Whether `place` is on `word`, written `height` tall around the point `x`, `y`.
pub fn in_word(place: Vec2, word: &str, x: f32, y: f32, height: f32) -> bool {
    const ADVANCE: f32 = 3.4;
    const PEN_RADIUS: f32 = 0.44;
    let grid = (place - vec2(x, y)) * (4.0 / height) + vec2(ADVANCE * word.len() as f32 / 2.0, 2.0);
    let index = (grid.x / ADVANCE) as usize;
    if grid.x < 0.0 || index >= word.len() || (grid.y - 2.0).abs() > 2.0 + PEN_RADIUS {
        return false;
    }
    let pen = grid - vec2((index as f32 + 0.5) * ADVANCE - 1.0, 0.0);
    stroke(word.as_bytes()[index]).windows(2).any(|ends| {
        let [start, end] = [ends[0], ends[1]].map(|[x, y]| vec2(x.into(), y.into()));
        let along = ((pen - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0);
        pen.distance_squared(start.lerp(end, along)) < PEN_RADIUS * PEN_RADIUS
    })
}

//! How one picture lies on another.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::picture::WHOLE;

/// Twice what a crop can give, as a step of the search may overshoot.
const MAX_OVERHANG: f32 = 0.25;

/// One of the eight ways to turn and mirror a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Symmetry {
    /// Whether rows and columns change places. This comes first.
    pub transposed: bool,
    /// Whether left and right do.
    pub mirrored: bool,
    /// Whether top and bottom do.
    pub flipped: bool,
}

impl Symmetry {
    /// All eight, starting with the one that changes nothing.
    pub(super) fn all() -> [Self; 8] {
        std::array::from_fn(|bits| Self { mirrored: bits & 1 != 0, flipped: bits & 2 != 0, transposed: bits & 4 != 0 })
    }

    /// The symmetry that undoes this one.
    pub(super) fn inverse(self) -> Self {
        let (mirrored, flipped) = self.size((self.mirrored, self.flipped));
        Self { mirrored, flipped, ..self }
    }

    /// The width and the height after turning.
    pub(super) fn size<T>(self, (width, height): (T, T)) -> (T, T) {
        if self.transposed { (height, width) } else { (width, height) }
    }

    /// Turns `values`, which are in reading order with `width` to a row.
    pub(super) fn apply<T: Copy>(self, values: &[T], width: usize) -> Vec<T> {
        let mut turned = Vec::with_capacity(values.len());
        if self.transposed {
            (0..width).for_each(|column| turned.extend(values.chunks_exact(width).map(|row| row[column])));
        } else {
            turned.extend_from_slice(values);
        }
        // Reversing everything mirrors and flips at once.
        if self.flipped {
            turned.reverse();
        }
        if self.flipped != self.mirrored {
            turned.chunks_exact_mut(self.size((width, values.len() / width)).0).for_each(<[T]>::reverse);
        }
        turned
    }
}

/// How the second picture of a pair lies on the first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Alignment {
    /// How the second must be turned.
    pub symmetry: Symmetry,
    /// Where its left, top, right and bottom edges then lie, in fractions of the first's sides.
    pub edges: [f32; 4],
}

impl Alignment {
    /// Edge on edge.
    pub(super) fn uncropped(symmetry: Symmetry) -> Self {
        Self { symmetry, edges: WHOLE }
    }

    /// The most by which either picture reaches past the other, as a fraction of the first's side.
    pub(super) fn overhang(&self) -> f32 {
        self.edges.iter().zip(WHOLE).map(|(edge, own)| (edge - own).abs()).fold(0.0, f32::max)
    }

    /// Whether the search is still near enough to a crop to go on.
    pub(super) fn is_possible(&self) -> bool {
        self.edges.iter().all(|edge| edge.is_finite()) && self.overhang() <= MAX_OVERHANG
    }

    /// Whether one picture lies wholly inside the other, give or take `tolerance` of a side.
    pub(super) fn is_nested(&self, tolerance: f32) -> bool {
        let [left, top, right, bottom] = self.edges;
        let margins = [left, top, 1.0 - right, 1.0 - bottom];
        margins.iter().all(|&margin| margin > -tolerance) || margins.iter().all(|&margin| margin < tolerance)
    }

    /// What the pictures share, as a part of the first and as a part of the turned second.
    pub(super) fn overlap(&self) -> [[f32; 4]; 2] {
        let first = self.edges.map(|edge| edge.clamp(0.0, 1.0));
        [first, rescaled(first, self.edges)]
    }

    /// The alignment after each edge of the second's overlap has moved by its `drift`, a fraction of that overlap.
    pub(super) fn corrected(&self, drift: [f32; 4]) -> Self {
        let [first, second] = self.overlap();
        let moved = std::array::from_fn(|edge| second[edge] + drift[edge] * extent(second, edge));
        let within_overlap = rescaled(WHOLE, moved);
        let edges = std::array::from_fn(|edge| first[edge % 2] + within_overlap[edge] * extent(first, edge));
        Self { edges, ..*self }
    }
}

/// The width of `part` for an even `axis`, and its height for an odd one.
pub(super) fn extent(part: [f32; 4], axis: usize) -> f32 {
    part[axis % 2 + 2] - part[axis % 2]
}

/// The edges of `part` in fractions of `frame`.
fn rescaled(part: [f32; 4], frame: [f32; 4]) -> [f32; 4] {
    std::array::from_fn(|edge| (part[edge] - frame[edge % 2]) / extent(frame, edge))
}

//! The coarse check: laying the grey squares of two signatures on each other.

use super::alignment::{Alignment, Symmetry};
use super::plane::Plane;
use super::registration::fit;
use super::signature::Signature;
use super::tone::{FLAT_DEVIATION, is_same_colour};
use crate::matrix::{dot, set_length};

/// The least correlation of two sketches, edge on edge, that a crop leaves.
const LEAST_CORRELATION: f32 = 0.3;
/// The most turns tried for a pair. More than one can fit, as many pictures are nearly symmetric.
const MOST_SYMMETRIES: usize = 3;
/// For each step of the alignment at one size, the most variance that may stay unexplained.
const SKETCH_STEPS: [f32; 4] = [0.7, 0.4, 0.2, 0.12];
const HALF_STEPS: [f32; 2] = [0.08, 0.05];
const FULL_STEPS: [f32; 1] = [0.04];

/// A signature with what every comparison of it needs.
pub struct Sketch<'a> {
    signature: &'a Signature,
    /// The square at 12x12, blurred, with a mean of 0 and a length of 1000. `None` for a flat picture.
    plane: Option<Plane>,
}

/// A picture made ready to be compared with several others.
pub struct Probe<'a> {
    sketch: &'a Sketch<'a>,
    /// The sketch turned so as to meet another that needs each of [`Symmetry::all`].
    turns: Vec<Plane>,
    half: Plane,
    full: Plane,
}

const SKETCH_LENGTH: f32 = 1000.0;

impl<'a> Sketch<'a> {
    pub fn new(signature: &'a Signature) -> Self {
        let full = signature.plane();
        let plane = (full.spread().1 >= FLAT_DEVIATION).then(|| {
            let mut plane = full.halved().halved().blurred();
            let (mean, _) = plane.spread();
            plane.values.iter_mut().for_each(|value| *value -= mean);
            set_length(&mut plane.values, SKETCH_LENGTH);
            plane
        });
        Self { signature, plane }
    }
}

impl<'a> Probe<'a> {
    pub fn new(sketch: &'a Sketch) -> Self {
        let turns = sketch.plane.iter().flat_map(|plane| Symmetry::all().map(|turn| plane.turned(turn.inverse())));
        let full = sketch.signature.plane();
        Self { sketch, turns: turns.collect(), half: full.halved().blurred(), full: full.blurred() }
    }

    /// How `other` lies on this picture, and the share of the variance that is then unexplained, if that is small.
    pub fn align(&self, other: &Sketch) -> Option<(Alignment, f32)> {
        let (Some(first), Some(second)) = (&self.sketch.plane, &other.plane) else {
            let are_flat = self.sketch.plane.is_none() && other.plane.is_none();
            let agree = are_flat && is_same_colour(self.sketch.signature.mean_colour, other.signature.mean_colour);
            return agree.then_some((Alignment::uncropped(Symmetry::default()), 0.0));
        };
        let correlations =
            self.turns.iter().map(|turn| dot(&turn.values, &second.values) / (SKETCH_LENGTH * SKETCH_LENGTH));
        let mut turns: Vec<(f32, Symmetry)> = correlations.zip(Symmetry::all()).collect();
        turns.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A turn stays in the race while its distance from a perfect correlation is comparable to the best one's.
        let least = LEAST_CORRELATION.max(1.0 - 3.0 * (1.0 - turns[0].0) - 0.002);
        let plausible = turns.iter().take(MOST_SYMMETRIES).filter(|&&(correlation, _)| correlation >= least);
        let aligned = plausible.filter_map(|&(_, symmetry)| {
            let (alignment, _) =
                settle(Alignment::uncropped(symmetry), first, &second.turned(symmetry), &SKETCH_STEPS)?;
            let full = other.signature.plane().turned(symmetry);
            let (alignment, _) = settle(alignment, &self.half, &full.halved().blurred(), &HALF_STEPS)?;
            settle(alignment, &self.full, &full.blurred(), &FULL_STEPS)
        });
        aligned.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Improves `alignment` once for each of `limits`, and gives up when more variance than that stays unexplained.
fn settle(mut alignment: Alignment, first: &Plane, second: &Plane, limits: &[f32]) -> Option<(Alignment, f32)> {
    let mut unexplained = 0.0;
    for &limit in limits {
        let [first_part, second_part] = alignment.overlap();
        let step =
            fit(&first.zoomed(first_part), &second.zoomed(second_part)).filter(|step| step.unexplained <= limit)?;
        alignment = Some(alignment.corrected(step.drift)).filter(Alignment::is_possible)?;
        unexplained = step.unexplained;
    }
    Some((alignment, unexplained))
}

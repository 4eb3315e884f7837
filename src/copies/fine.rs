//! The fine check: laying two working copies on each other.

use std::borrow::Cow;
use std::collections::HashSet;

use super::alignment::{Alignment, Symmetry, extent};
use super::misfit::{self, Circumstances};
use super::plane::{Plane, luma};
use super::registration::fit;
use super::relation::{Difference, Relation};
use super::tone::{Curve, FLAT_DEVIATION, ROUNDING, is_same_colour, mean_colour};
use crate::picture::Picture;

/// The share of the coarser picture's resolution that is compared. Finer detail is mostly the codec's and the resizer's.
const RESOLUTION: f32 = 0.6;
/// The longer side at which the alignment is first refined, and the most that is compared.
const ROUGH_SIDE: f32 = 96.0;
const FINE_SIDE: f32 = 320.0;
/// Room for two windows, however thin the picture.
const SHORTEST_SIDE: f32 = 12.0;
/// A drift, in pixels, that is not worth another step.
const SETTLED: f32 = 0.06;
const MOST_STEPS: usize = 3;
/// The share of unexplained variance at which refining gives up.
const MOST_UNEXPLAINED: f32 = 0.2;
/// A tenth cut from both ends leaves 0.8, of which a tenth is 0.125. The rest is for rounding to whole pixels.
const MOST_OVERHANG: f32 = 0.14;
/// Between pictures of one size, a smaller overhang is a wobble and no crop.
const LEAST_CROP: f32 = 0.02;
/// A smaller overhang, in pixels of the smaller working copy, is within what resizers and the estimate err by.
const LEAST_TRIM: f32 = 0.8;
/// In a smaller copy of a screenshot the words are gone, and it would link screenshots that differ in them.
const LEAST_GRAPHIC_SCALE: f32 = 0.45;

/// Whether one working copy is an edited copy of the other, or both are of a third.
///
/// Copies with one framing are [`Difference::Unchecked`]: only their originals can say more. `alignment` need only be as
/// good as that of a [`Candidate`](super::Candidate).
pub fn verify(first: &Picture, second: &Picture, alignment: &Alignment) -> Relation {
    let is_graphic = is_graphic(first) || is_graphic(second);
    let agreeing = |alignment: Alignment| {
        let second = turned(second, alignment.symmetry);
        alignment.is_possible().then(|| Pair { pictures: [first, &second], is_graphic }.agreeing(alignment))?
    };
    let Some(mut found) = agreeing(*alignment) else { return Relation::Different };
    let unturned = Symmetry::default();
    // A symmetric picture fits in several ways, of which the candidate names any.
    if found.symmetry != unturned {
        found = agreeing(Alignment::uncropped(unturned)).unwrap_or(found);
    }
    let longest = [first, second].map(|picture| picture.width().max(picture.height())).into_iter().min().unwrap_or(1);
    Relation::Versions(match found {
        _ if found.symmetry != unturned => Difference::Turn,
        _ if found.overhang() * longest as f32 > LEAST_TRIM => Difference::Framing,
        _ => Difference::Unchecked,
    })
}

/// Whether two working copies are copies with one framing and one turn.
pub fn agree_edge_on_edge(first: &Picture, second: &Picture) -> bool {
    verify(first, second, &Alignment::uncropped(Symmetry::default())) == Relation::Versions(Difference::Unchecked)
}

/// Two pictures that are turned the same way.
struct Pair<'a> {
    pictures: [&'a Picture; 2],
    /// Whether either is a drawing or a screenshot.
    is_graphic: bool,
}

impl Pair<'_> {
    /// The refined alignment under which they agree.
    fn agreeing(&self, alignment: Alignment) -> Option<Alignment> {
        let uncropped = Alignment::uncropped(alignment.symmetry);
        let edge_on_edge = || self.agree(&uncropped, self.overlaps(&uncropped, FINE_SIDE)).then_some(uncropped);
        let rough = self.overlaps(&alignment, ROUGH_SIDE);
        if rough.iter().any(|picture| Plane::new(picture).spread().1 < FLAT_DEVIATION) {
            let [first, second] = rough.each_ref().map(mean_colour);
            // White drawings on transparency all turn blank, and nothing is left to compare.
            let is_blank = first == [u8::MAX; 3];
            let are_alike = !is_blank && is_same_colour(first, second) && self.keeps_proportions(&uncropped);
            return are_alike.then(edge_on_edge)?;
        }
        // Most look-alikes end here, which saves aligning them.
        if self.have_one_size() && alignment.overhang() < LEAST_CROP / 2.0 {
            return edge_on_edge();
        }
        if self.is_graphic && self.scale(&alignment) < LEAST_GRAPHIC_SCALE {
            return None;
        }
        let (alignment, _) = self.settle(alignment, rough, ROUGH_SIDE)?;
        let (alignment, overlaps) = self.settle(alignment, self.overlaps(&alignment, FINE_SIDE), FINE_SIDE)?;
        if self.is_crop(&alignment) { self.agree(&alignment, overlaps).then_some(alignment) } else { edge_on_edge() }
    }

    /// Whether editing explains the differences between the `overlaps` under `alignment`.
    fn agree(&self, alignment: &Alignment, mut overlaps: [Picture; 2]) -> bool {
        let (curve, mut brightening) = (Curve::new(&overlaps), 0.0);
        if curve.change > ROUNDING {
            // Highlights were clipped before any shrinking, and along edges the order of the two matters.
            let (overlap, part) = (&mut overlaps[curve.source], alignment.overlap()[curve.source]);
            *overlap = curve.apply(self.pictures[curve.source]).part_stretched(part, overlap.width(), overlap.height());
            brightening = curve.change;
        }
        let lost_colours = !self.is_graphic && has_palette(self.pictures[0]) != has_palette(self.pictures[1]);
        misfit::is_small(overlaps, Circumstances { is_cropped: alignment.overhang() > 0.0, lost_colours, brightening })
    }

    /// Whether cropping is the likely cause of `alignment`, and not a camera that moved or a shape drawn elsewhere.
    fn is_crop(&self, alignment: &Alignment) -> bool {
        let shortest = self.overlap_sizes(alignment).into_iter().flatten().fold(f32::MAX, f32::min);
        let is_nested = alignment.is_nested(0.5 / shortest);
        let is_likely = if self.is_graphic {
            // Any rectangle on a blank ground is a stretched crop of many others.
            !self.have_one_size() && is_nested && self.keeps_proportions(alignment)
        } else {
            // Shots have the camera's size. A crop has that only if it was enlarged again, and then it is a real one.
            !self.have_one_size() || is_nested && alignment.overhang() > LEAST_CROP
        };
        is_likely && alignment.overhang() <= MOST_OVERHANG
    }

    fn have_one_size(&self) -> bool {
        let [first, second] = self.pictures.map(|picture| (picture.width(), picture.height()));
        first == second
    }

    /// Whether the overlap has the same shape in both pictures, to within a pixel or so.
    fn keeps_proportions(&self, alignment: &Alignment) -> bool {
        let [[a, b], [c, d]] = self.overlap_sizes(alignment);
        (a * d / (b * c) - 1.0).abs() <= 1.5 / a.min(b).min(c).min(d)
    }

    /// The coarser picture's resolution as a share of the finer one's.
    fn scale(&self, alignment: &Alignment) -> f32 {
        let [first, second] = self.overlap_sizes(alignment).map(|[width, height]| width * height);
        (first.min(second) / first.max(second)).sqrt()
    }

    /// The width and the height of the overlap in each picture's own pixels.
    fn overlap_sizes(&self, alignment: &Alignment) -> [[f32; 2]; 2] {
        let parts = alignment.overlap();
        [0, 1].map(|index| {
            let (picture, part) = (self.pictures[index], parts[index]);
            [picture.width() as f32 * extent(part, 0), picture.height() as f32 * extent(part, 1)]
        })
    }

    /// Both pictures' overlap at one size, with a longer side of at most `longest`.
    fn overlaps(&self, alignment: &Alignment, longest: f32) -> [Picture; 2] {
        let [first, second] = self.overlap_sizes(alignment);
        let [width, height] = [0, 1].map(|axis| first[axis].min(second[axis]));
        let scale = RESOLUTION.min(longest / width.max(height));
        let [width, height] = [width, height].map(|side| (side * scale).max(SHORTEST_SIDE) as u32);
        let parts = alignment.overlap();
        [0, 1].map(|index| self.pictures[index].part_stretched(parts[index], width, height))
    }

    /// Refines an alignment and the overlaps under it. `None` if the pictures are far from agreeing.
    fn settle(
        &self,
        mut alignment: Alignment,
        mut overlaps: [Picture; 2],
        longest: f32,
    ) -> Option<(Alignment, [Picture; 2])> {
        for _ in 0..MOST_STEPS {
            let [first, second] = overlaps.each_ref().map(Plane::new);
            let step = fit(&first, &second).filter(|step| step.unexplained <= MOST_UNEXPLAINED)?;
            let sides = [first.width, first.height()];
            if (0..4).all(|edge| step.drift[edge].abs() * (sides[edge % 2] as f32) < SETTLED) {
                break;
            }
            alignment = Some(alignment.corrected(step.drift)).filter(Alignment::is_possible)?;
            overlaps = self.overlaps(&alignment, longest);
        }
        Some((alignment, overlaps))
    }
}

/// Whether two thirds of the picture is runs of one exact brightness. Even a clear sky has more noise than that.
fn is_graphic(picture: &Picture) -> bool {
    // The runs follow JPEG's blocks, of which only those with a mark in them ripple.
    let runs =
        picture.pixels().chunks_exact(picture.width() as usize).step_by(7).flat_map(|row| row.as_chunks::<8>().0);
    let is_blank = |run: &&[[u8; 3]; 8]| run.iter().all(|&pixel| (luma(pixel) - luma(run[0])).abs() < 0.75);
    3 * runs.clone().filter(is_blank).count() > 2 * runs.count()
}

/// Whether a few thousand pixels from all over the picture have no more than 256 colours.
fn has_palette(picture: &Picture) -> bool {
    let mut colours = HashSet::new();
    picture
        .pixels()
        .iter()
        .step_by(picture.pixels().len() / 4000 + 1)
        .all(|pixel| !colours.insert(pixel) || colours.len() <= 256)
}

fn turned(picture: &Picture, symmetry: Symmetry) -> Cow<'_, Picture> {
    if symmetry == Symmetry::default() {
        return Cow::Borrowed(picture);
    }
    let (width, height) = symmetry.size((picture.width(), picture.height()));
    Cow::Owned(Picture::new(width, height, symmetry.apply(picture.pixels(), picture.width() as usize).into_flattened()))
}

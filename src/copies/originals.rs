//! The last check: comparing two originals at their full size.
//!
//! People delete what is called a reduction, so it must agree with its source in framing, transparency and tone, at
//! every spot, and hold no detail and no metadata that the source lacks.

use image::GrayImage;

use super::block::{self, SIDE};
use super::lineage::{Lineage, PIXEL_NOISE, half_steps, lineage, sampled};
use super::prediction::{Residual, sides};
use super::relation::{Difference, Reduction, Relation};
use super::survey::Survey;
use crate::picture::{Coding, Format, Original, Picture};

/// The error in the worst block above which a pair needs a review. Twice as much is a difference in what is shown.
/// The first holds where both files state all that was done to them, and the second after a resizer or a video codec.
const STATED_SPOT: f32 = 0.045;
const UNSTATED_SPOT: f32 = 0.08;
/// Sharpening or grain errs everywhere alike. The worst block must be this many times the usual one, or beyond any filter.
const OUTLIER: f32 = 3.0;
const BEYOND_FILTERS: f32 = 0.6;
/// The most that one block's colour may shift.
const DOUBTFUL_COLOUR: f32 = 0.38;
/// Added to a block's contrast when its error is measured against that.
const NOISE_FLOOR: f32 = 24.0;
/// A copy that lacks less of each side than this was trimmed, and not shrunk.
const LEAST_SHRINKING: f32 = 0.015;

/// How two originals whose working copies agree are related. The order of the two makes no difference.
pub fn compare(first: &Original, second: &Original) -> Relation {
    // Of two pictures of one size, the more coarsely saved takes the part of the smaller.
    let rank =
        |original: &Original| (original.picture.pixels().len(), -half_steps(&original.coding).iter().sum::<f32>());
    if (rank(first), first.picture.rgb()) < (rank(second), second.picture.rgb()) {
        return compare(second, first).reversed();
    }
    match agreement(first, second) {
        Ok(lineage) => with_metadata(lineage, first, second),
        Err(relation) => relation,
    }
}

/// What the pixels say of the source if they show the same, and else how they differ.
fn agreement(large: &Original, small: &Original) -> Result<Lineage, Relation> {
    let require = |holds: bool, difference| if holds { Ok(()) } else { Err(Relation::Versions(difference)) };
    require(large.is_whole && small.is_whole, Difference::Unchecked)?;
    require(have_one_framing(&large.picture, &small.picture), Difference::Framing)?;
    require([large, small].iter().flat_map(|one| sides(&one.picture)).all(|side| side >= SIDE), Difference::Unclear)?;
    match (&large.alpha, &small.alpha) {
        (Some(large), Some(small)) => match agreement(&as_grey(large), &as_grey(small)) {
            Err(Relation::Different | Relation::Versions(Difference::Tone)) => return Err(Relation::Different),
            outcome => require(outcome.is_ok(), Difference::Transparency)?,
        },
        (large, small) => require(large.is_none() && small.is_none(), Difference::Transparency)?,
    }

    let survey = Survey::new(&small.picture, &large.picture);
    let (samples, slack) = (survey.samples(), slack_of_means([large, small]));
    require(survey.tone_shift(slack) <= 1.0, Difference::Tone)?;
    let is_stated =
        sides(&large.picture) == sides(&small.picture) && ![large, small].iter().any(|one| one.coding == Coding::Lossy);
    let most = if is_stated { STATED_SPOT } else { UNSTATED_SPOT };
    let [blocks, suspects] = [&samples, &survey.suspects()].map(|places| sampled(small, large, places));
    let [usual, worst] = spot_errors(large, small, [&blocks, &suspects], is_stated);
    // A palette may have no colour at all for some small thing.
    let has_palette = |one: &Original| one.coding == Coding::Lossy && matches!(one.format, Format::Gif | Format::Png);
    let lost_colours = has_palette(large) != has_palette(small);
    if worst > BEYOND_FILTERS || !lost_colours && worst > (2.0 * most).max(OUTLIER * usual) {
        return Err(Relation::Different);
    }
    require(worst <= most && survey.colour_spot(slack) <= DOUBTFUL_COLOUR, Difference::Detail)?;
    Ok(lineage(large, small, &samples, blocks))
}

/// A file goes only if the other has all its metadata. Where the pixels leave it open, the one with more is the source.
fn with_metadata(lineage: Lineage, first: &Original, second: &Original) -> Relation {
    let (of_first, of_second) = (&first.extras, &second.extras);
    if of_first.taken.as_ref().zip(of_second.taken.as_ref()).is_some_and(|(one, other)| one != other) {
        return Relation::Versions(Difference::CaptureTime);
    }
    let have_one_size = sides(&first.picture) == sides(&second.picture);
    let [larger, smaller] =
        if have_one_size { [Reduction::Stripped; 2] } else { [Reduction::Enlarged, Reduction::Smaller] };
    match (lineage, of_first.are_within(of_second), of_second.are_within(of_first)) {
        (Lineage::FirstFromSecond(how), true, _) => Relation::FirstIsReduction(how),
        (Lineage::SecondFromFirst(how), _, true) => Relation::SecondIsReduction(how),
        (Lineage::Unclear([true, _]), true, false) => Relation::FirstIsReduction(larger),
        (Lineage::Unclear([_, true]), false, true) => Relation::SecondIsReduction(smaller),
        (_, true, true) => Relation::Versions(Difference::Unclear),
        _ => Relation::Versions(Difference::Metadata),
    }
}

/// Whether they have one size, or one shape as nearly as whole pixels allow.
fn have_one_framing(large: &Picture, small: &Picture) -> bool {
    let [across, down] = [0, 1].map(|axis| sides(small)[axis] as f32 / sides(large)[axis] as f32);
    let pixel = 1.0 / large.width().min(large.height()) as f32;
    sides(large) == sides(small) || (across - down).abs() <= 1.01 * pixel && across.max(down) < 1.0 - LEAST_SHRINKING
}

fn as_grey(alpha: &GrayImage) -> Original {
    let picture = Picture::from_fn(alpha.width(), alpha.height(), |x, y| [alpha[(x, y)][0]; 3]);
    Original {
        picture,
        alpha: None,
        format: Format::Png,
        coding: Coding::Exact,
        extras: Default::default(),
        is_whole: true,
    }
}

/// How far saving both may have moved a block's mean brightness, blueness and redness.
fn slack_of_means(pair: [&Original; 2]) -> [f32; 3] {
    let [one, other] = pair.map(|original| match &original.coding {
        Coding::Exact => [0.0; 3],
        // Colour is often kept at half the resolution, where a block's mean depends on more than the first coefficient.
        Coding::Rounded(steps) => [steps.luma[0] / 16.0, steps.chroma[1] / 12.0, steps.chroma[1] / 12.0],
        Coding::Lossy => [0.5, 1.5, 1.5],
    });
    [0, 1, 2].map(|plane| one[plane] + other[plane])
}

/// The value that four in five stay under.
fn usual(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let place = values.len() * 4 / 5;
    *values.select_nth_unstable_by(place, f32::total_cmp).1
}

/// The usual error among the samples' blocks and the worst among the suspects': what neither file's coding explains, as
/// a share of the block's contrast and the noise floor.
fn spot_errors(large: &Original, small: &Original, [samples, suspects]: [&[Residual]; 2], is_stated: bool) -> [f32; 2] {
    /// A codec that states no steps, or a resizer, may err by this many times its usual error, up to a limit.
    const UNEVENNESS: f32 = 3.0;
    const MOST_USUAL_ERROR: f32 = 8.0;
    let usual_error = usual(samples.iter().map(|residual| block::power(&residual.error).sqrt()));
    let unstated = if is_stated { 0.0 } else { usual_error.min(MOST_USUAL_ERROR) };
    let scale = small.picture.width() as f32 / large.picture.width() as f32;

    let (own, other) = (half_steps(&small.coding), half_steps(&large.coding));
    let allowance: block::Block = std::array::from_fn(|index| {
        let [column, row] = [index % 8, index / 8].map(|frequency| (frequency as f32 * scale) as usize);
        PIXEL_NOISE + (own[index] + scale * other[8 * row + column]).max(UNEVENNESS * unstated)
    });
    // Off the file's grid, the errors of its coarse steps spread over all coefficients.
    let off_grid = allowance.map(|own| own.max(block::mean(&allowance) / 2.0));
    let error = |residual: &Residual| {
        let allowance = if residual.is_on_grid { &allowance } else { &off_grid };
        let predicted = std::array::from_fn(|index| residual.own[index] - residual.error[index]);
        let contrast = block::contrast(&residual.own).max(block::contrast(&predicted));
        block::power(&residual.beyond(allowance)).sqrt() / (contrast + NOISE_FLOOR)
    };
    [usual(samples.iter().map(error)), suspects.iter().map(error).fold(0.0, f32::max)]
}

//! Which of two pictures that show the same was made from the other.
//!
//! A JPEG rounds each coefficient to a multiple of a step. So if it was made from the other picture, its errors against
//! that picture are spread evenly within half a step. If they reach further, it has detail that the other lacks. If
//! they are far smaller, the other picture has inherited its rounding, and is the copy, however large or finely saved.

use super::block::{self, Block};
use super::prediction::{Residual, residuals, sides};
use super::relation::Reduction;
use crate::picture::{Coding, Format, Original};

/// What rounding the pixels of both pictures, and converting their colours, may add to a coefficient.
pub const PIXEL_NOISE: f32 = 1.0;

/// Shares of a picture's coefficients that are stronger than the other picture explains.
const NO_DETAIL: f32 = 0.02;
const MUCH_DETAIL: f32 = 0.15;
/// Rounding fills its steps at least this well. An error that fills less than `INHERITED` of them came after it.
const ROUNDED: f32 = 0.8;
const INHERITED: f32 = 0.45;

/// What the pixels say of a pair, of which the first is at least as large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lineage {
    /// The first was made from the second.
    FirstFromSecond(Reduction),
    /// The second was made from the first.
    SecondFromFirst(Reduction),
    /// They do not say. For each: whether it has no detail that the other lacks.
    Unclear([bool; 2]),
}

/// How far a file's coding may have moved each coefficient of brightness. Zero if it does not say.
pub fn half_steps(coding: &Coding) -> Block {
    match coding {
        Coding::Rounded(steps) => steps.luma.map(|step| step / 2.0),
        Coding::Exact | Coding::Lossy => [0.0; 64],
    }
}

/// The blocks around `places` of `target`, on its own grid, beside their predictions from `other`.
pub fn sampled(target: &Original, other: &Original, places: &[[u32; 2]]) -> Vec<Residual> {
    let origin = if let Coding::Rounded(steps) = &target.coding { steps.origin } else { [0; 2] };
    places.iter().flat_map(|&at| residuals(&target.picture, &other.picture, at, origin)).collect()
}

/// How well one picture is explained as a saving of the other.
struct Evidence {
    /// The root mean square error that its rounding does not explain.
    excess: f32,
    /// The share of the coefficients that it kept which are stronger than its rounding explains.
    outside: f32,
    /// Its squared errors, where it kept a coefficient, as a share of what rounding causes. `None` if too few tell.
    fill: Option<f32>,
    /// The root mean square of the finest detail in the other picture.
    finest: f32,
    /// Whether it agrees with the prediction more closely than rounding to whole levels would let it.
    is_exact: bool,
    /// The sum of its steps.
    steps: f32,
    /// Whether its coding lost something without stating what.
    is_lossy: bool,
    /// Cameras write HEIC, and hardly anything converts to it.
    is_heic: bool,
}

impl Evidence {
    fn new(target: &Original, mut blocks: Vec<Residual>) -> Self {
        /// A smaller step is lost in the rounding of pixels.
        const TELLING_STEP: f32 = 3.0;
        /// Rounding fills small and large steps alike, whereas other noise fills only the small ones.
        const LARGE_STEP: f32 = 8.0;
        const LEAST_TELLING: usize = 150;
        /// Rounding three channels to whole levels leaves 0.037 in brightness.
        const EXACT_POWER: f32 = 0.01;
        if blocks.iter().any(|residual| residual.is_on_grid) {
            blocks.retain(|residual| residual.is_on_grid);
        }
        let halves = half_steps(&target.coding);
        let allowance = halves.map(|half| half + PIXEL_NOISE);
        let (mut excess, mut outside, mut detailed, mut fills) = (0.0, 0, 1, [Vec::new(), Vec::new()]);
        for residual in &blocks {
            let [own, error] = [&residual.own, &residual.error].map(block::transformed);
            let beyond = residual.beyond(&allowance);
            excess += block::power(&beyond);
            for index in 1..64 {
                let is_kept = own[index].abs() > allowance[index];
                detailed += usize::from(is_kept);
                // Some encoders round towards zero to save bits, so only a coefficient that is too strong counts.
                outside += usize::from(is_kept && beyond[index] * own[index].signum() > PIXEL_NOISE / 2.0);
                if is_kept && 2.0 * halves[index] >= TELLING_STEP && !residual.is_clipped() {
                    let share = (error[index] / halves[index]).abs().min(1.0);
                    fills[usize::from(2.0 * halves[index] >= LARGE_STEP)].push(3.0 * share * share);
                }
            }
        }
        let textured = || blocks.iter().filter(|residual| block::contrast(&residual.own) > 2.0);
        let root_mean = |total: f32| (total / blocks.len() as f32).sqrt();
        Self {
            excess: root_mean(excess),
            outside: outside as f32 / detailed as f32,
            fill: fills
                .iter()
                .filter(|fills| fills.len() >= LEAST_TELLING)
                .map(|fills| fills.iter().sum::<f32>() / fills.len() as f32)
                .reduce(f32::min),
            finest: root_mean(blocks.iter().map(|residual| residual.finest).sum()),
            is_exact: textured().map(|residual| block::power(&residual.error)).sum::<f32>()
                <= EXACT_POWER * textured().count() as f32,
            steps: 2.0 * halves.iter().sum::<f32>(),
            is_lossy: target.coding == Coding::Lossy,
            is_heic: target.format == Format::Heic,
        }
    }

    fn fills_less_than(&self, share: f32) -> bool {
        self.fill.is_some_and(|fill| fill < share)
    }
}

/// Weighs the evidence around `samples`, which are places in `small` that gave `blocks` when they were [`sampled`].
/// At one size, `small` has the coarser steps.
pub fn lineage(large: &Original, small: &Original, samples: &[[u32; 2]], blocks: Vec<Residual>) -> Lineage {
    let [large_sides, small_sides] = [large, small].map(|original| sides(&original.picture).map(u64::from));
    let in_large =
        |at: &[u32; 2]| [0, 1].map(|axis| (u64::from(at[axis]) * large_sides[axis] / small_sides[axis]) as u32);
    let of_large = Evidence::new(large, sampled(large, small, &samples.iter().map(in_large).collect::<Vec<_>>()));
    let of_small = Evidence::new(small, blocks);
    if large_sides == small_sides { at_one_size(of_large, of_small) } else { at_two_sizes(of_large, of_small) }
}

fn at_one_size(fine: Evidence, coarse: Evidence) -> Lineage {
    /// A JPEG whose steps add up to less than this times the other's has about the same quality.
    const COARSER: f32 = 1.15;
    let is_coarser = coarse.steps > COARSER * fine.steps;
    let explained = [fine.outside <= NO_DETAIL / 2.0, coarse.outside <= NO_DETAIL];
    // A palette or a video codec leaves noise that passes for detail.
    let is_noisy = fine.is_lossy && !explained[0];
    if explained[1] && (explained[0] || is_noisy) && is_coarser && coarse.fills_less_than(INHERITED) {
        return Lineage::FirstFromSecond(Reduction::Resaved);
    }
    let is_rounding = coarse.fill.is_some_and(|fill| fill >= ROUNDED) || coarse.fill.is_none() && !is_noisy;
    let is_sure = !is_noisy || coarse.outside <= NO_DETAIL / 10.0;
    if explained == [false, true] && is_coarser && is_rounding && is_sure {
        return Lineage::SecondFromFirst(Reduction::Coarser);
    }
    // Where one file states its rounding and that is not what parts them, the other's codec is.
    match [&fine, &coarse].map(|one| (one.is_lossy, one.outside >= MUCH_DETAIL)) {
        [(true, _), (false, true)] if !fine.is_heic => Lineage::FirstFromSecond(Reduction::Coarser),
        [(false, true), (true, _)] if !coarse.is_heic => Lineage::SecondFromFirst(Reduction::Coarser),
        _ => Lineage::Unclear(explained),
    }
}

fn at_two_sizes(large: Evidence, small: Evidence) -> Lineage {
    /// What the larger has beyond the smaller, for the smaller's finest detail: the most that a plain enlargement leaves
    /// unexplained, and more than even a sharpened one does.
    const NOTHING_NEW: f32 = 0.15;
    const SURELY_NEW: f32 = 0.75;
    let novelty = large.excess / large.finest.max(0.1);
    if small.fills_less_than(INHERITED) && novelty <= NOTHING_NEW {
        return Lineage::FirstFromSecond(Reduction::Enlarged);
    }
    // Repeating pixels and dropping them undo each other exactly, so neither direction shows.
    if small.fills_less_than(ROUNDED) || small.is_exact {
        return Lineage::Unclear([novelty <= NOTHING_NEW, false]);
    }
    let lead = if large.is_lossy { 6.0 } else { 3.0 };
    let has_more_detail = large.outside >= lead * small.outside + NO_DETAIL
        || !large.is_lossy && novelty >= SURELY_NEW && large.outside > small.outside
        // The smaller one's own noise hides the lead.
        || small.is_lossy && !large.is_lossy && small.outside >= MUCH_DETAIL && large.outside >= 2.0 * MUCH_DETAIL;
    let is_inherited = large.fills_less_than(ROUNDED) && small.outside <= NO_DETAIL;
    if has_more_detail || is_inherited {
        return Lineage::SecondFromFirst(Reduction::Smaller);
    }
    Lineage::Unclear([novelty <= NOTHING_NEW, small.outside <= MUCH_DETAIL || small.is_lossy || novelty >= SURELY_NEW])
}

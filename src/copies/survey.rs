//! One pass over every pixel of two pictures with one framing: whether their tones agree, and where to look closer.

use std::array::from_fn;

use super::block::{self, Block, SIDE};
use super::plane::exact_luma;
use crate::picture::Picture;

/// The zones along each side. The block with the most contrast in each zone is a sample.
const ZONES: u32 = 7;
/// The number of blocks that are looked at for a difference in what is shown.
const SUSPECTS: usize = 40;
/// Tones are compared in this many bands of each of brightness, blueness and redness.
const BANDS: usize = 8;
/// The extremes are bands too, of one block in this many: a grey picture may have just one coloured thing in it.
const END_BAND: usize = 40;
/// A band with fewer blocks says more of a codec's whims than of a curve.
const LEAST_BLOCKS: usize = 12;
/// The mean shift of a band that saving may cause: this much, and a share of its blocks' contrast and of their colour.
const ROUNDING: f32 = 0.7;
const CONTRAST_SHARE: f32 = 0.08;
const COLOUR_SHARE: f32 = 0.02;

/// A block of the smaller picture, beside the same part of the larger.
struct Cell {
    at: [u32; 2],
    /// The mean brightness, blueness and redness of the two, and by how much the smaller has more.
    level: [f32; 3],
    shift: [f32; 3],
    /// The larger of the two standard deviations of each of those.
    contrast: [f32; 3],
    /// The root mean square difference in brightness.
    error: f32,
}

/// What the pass found.
pub struct Survey {
    cells: Vec<Cell>,
    sides: [u32; 2],
}

fn planes(picture: &Picture, [left, top]: [u32; 2]) -> [Block; 3] {
    let mut planes = [[0.0; 64]; 3];
    for y in 0..8 {
        let row = &picture.pixels()[((top as usize + y) * picture.width() as usize + left as usize)..][..8];
        for (index, &pixel) in (8 * y..).zip(row) {
            let luma = exact_luma(pixel);
            planes[0][index] = luma;
            planes[1][index] = 0.564 * (f32::from(pixel[2]) - luma);
            planes[2][index] = 0.713 * (f32::from(pixel[0]) - luma);
        }
    }
    planes
}

impl Survey {
    /// Both pictures have room for a block.
    pub fn new(small: &Picture, large: &Picture) -> Self {
        let sides = [small.width(), small.height()];
        let shrunk = (sides != [large.width(), large.height()]).then(|| large.stretched(sides[0], sides[1]));
        let starts = |side: u32| (0..side).step_by(SIDE as usize).map(move |start| start.min(side - SIDE));
        let cell = |at| {
            let [own, other] = [small, shrunk.as_ref().unwrap_or(large)].map(|picture| planes(picture, at));
            let [own_means, other_means] = [&own, &other].map(|planes| planes.each_ref().map(block::mean));
            Cell {
                at,
                level: from_fn(|plane| (own_means[plane] + other_means[plane]) / 2.0),
                shift: from_fn(|plane| own_means[plane] - other_means[plane]),
                contrast: from_fn(|plane| block::contrast(&own[plane]).max(block::contrast(&other[plane]))),
                error: block::power(&from_fn(|index| own[0][index] - other[0][index])).sqrt(),
            }
        };
        Self { cells: starts(sides[1]).flat_map(|y| starts(sides[0]).map(move |x| [x, y])).map(cell).collect(), sides }
    }

    /// The worst mean shift in any band of tones, as a share of what saving may cause.
    ///
    /// `slack` is how far rounding may move one block's mean brightness, blueness and redness.
    pub fn tone_shift(&self, slack: [f32; 3]) -> f32 {
        let of_plane = |plane: usize| {
            let mut cells: Vec<&Cell> = self.cells.iter().collect();
            cells.sort_by(|a, b| a.level[plane].total_cmp(&b.level[plane]));
            let of_band = |band: &[&Cell]| {
                // Resizing and sharpening move the means of blocks with edges in them, so the smoother half counts.
                let mut smooth = band.to_vec();
                smooth.sort_by(|a, b| a.contrast[0].total_cmp(&b.contrast[0]));
                smooth.truncate(band.len().div_ceil(2));
                let mean = |value: &dyn Fn(&Cell) -> f32| {
                    smooth.iter().map(|cell| value(cell)).sum::<f32>() / smooth.len() as f32
                };
                let level = mean(&|cell| cell.level[plane]);
                // Rounding evens out over a band, unless its blocks all have one level, as in a clear sky.
                let spread = mean(&|cell| (cell.level[plane] - level).abs());
                let rounding = slack[plane] * (slack[plane] / spread.max(0.01)).clamp(0.4, 1.0);
                let colour = if plane == 0 { 0.0 } else { COLOUR_SHARE * level.abs() };
                let allowed = ROUNDING + rounding + colour + CONTRAST_SHARE * mean(&|cell| cell.contrast[plane]);
                mean(&|cell| cell.shift[plane]).abs() / allowed
            };
            let bands = BANDS.min(cells.len() / LEAST_BLOCKS).max(1);
            let edge = |band: usize| band * cells.len() / bands;
            let middles = (0..bands).map(|band| &cells[edge(band)..edge(band + 1)]);
            let end = (cells.len() / END_BAND).max(2 * LEAST_BLOCKS).min(cells.len());
            middles.chain([&cells[..end], &cells[cells.len() - end..]]).map(of_band).fold(0.0, f32::max)
        };
        (0..3).map(of_plane).fold(self.saturation_shift(slack[1]), f32::max)
    }

    /// The change in all colours' strength, as a share of what saving may cause. In a pale picture no band shows it.
    fn saturation_shift(&self, slack: f32) -> f32 {
        let mean = |value: &dyn Fn(&Cell, usize) -> f32| {
            self.cells.iter().map(|cell| f64::from(value(cell, 1) + value(cell, 2))).sum::<f64>() as f32
                / self.cells.len() as f32
        };
        let strength = mean(&|cell, plane| cell.level[plane] * cell.level[plane]).sqrt();
        let shift = mean(&|cell, plane| cell.shift[plane] * cell.level[plane]) / strength.max(0.01);
        let contrast = mean(&|cell, plane| cell.contrast[plane]);
        shift.abs() / (ROUNDING / 3.0 + slack / 4.0 + COLOUR_SHARE * strength + CONTRAST_SHARE / 2.0 * contrast)
    }

    /// The worst shift of one block's mean colour, beyond `slack`, as a share of the contrast there and a noise floor.
    pub fn colour_spot(&self, slack: [f32; 3]) -> f32 {
        const BLEEDING: f32 = 3.0;
        const NOISE_FLOOR: f32 = 12.0;
        let of_cell = |cell: &Cell| {
            // A strong colour also bleeds into the next block, through several rounded coefficients.
            let excess = cell.shift[1].abs().max(cell.shift[2].abs()) - BLEEDING * slack[1];
            excess / (NOISE_FLOOR + cell.contrast[1].max(cell.contrast[2]))
        };
        self.cells.iter().map(of_cell).fold(0.0, f32::max)
    }

    /// The centres of blocks that show something, from all over the smaller picture.
    pub fn samples(&self) -> Vec<[u32; 2]> {
        let mut zones: [Option<&Cell>; (ZONES * ZONES) as usize] = [None; _];
        for cell in &self.cells {
            let [x, y] = [0, 1].map(|axis| cell.at[axis] * ZONES / self.sides[axis]);
            let best = &mut zones[(y * ZONES + x) as usize];
            *best = Some(best.filter(|best| best.contrast[0] >= cell.contrast[0]).unwrap_or(cell));
        }
        zones.into_iter().flatten().map(centre).collect()
    }

    /// The centres of the blocks that agree least: half of them outright, and half for their contrast.
    pub fn suspects(&self) -> Vec<[u32; 2]> {
        let worst = |floor: f32| {
            let doubt = |cell: &Cell| cell.error / (cell.contrast[0] + floor);
            let mut cells: Vec<&Cell> = self.cells.iter().collect();
            cells.sort_by(|a, b| doubt(b).total_cmp(&doubt(a)));
            cells.into_iter().take(SUSPECTS / 2).map(centre)
        };
        worst(8.0).chain(worst(64.0)).collect()
    }
}

fn centre(cell: &Cell) -> [u32; 2] {
    cell.at.map(|start| start + SIDE / 2)
}

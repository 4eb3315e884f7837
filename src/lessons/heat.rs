//! Heat maps: where in a query and a hit each part of the descriptor finds them alike.

use crate::graph::{Part, Recipe};
use crate::matrix::{add_scaled, dot, set_length};
use crate::methods::Describer;
use crate::methods::deep::Patch;
use crate::methods::vocabulary::{self, WORDS};
use crate::picture::Picture;
use serde::Serialize;
use tsify::Tsify;

/// Cells along each side of a map of words.
const WORD_GRID: usize = 16;
/// The longer side of a painted picture.
const PAINTED_SIDE: u32 = 384;
/// From cold to hot. Each is lighter than the last, so the order shows without colour too.
const RAMP: [[f32; 3]; 4] = [[0.0, 0.0, 30.0], [90.0, 10.0, 110.0], [235.0, 80.0, 30.0], [255.0, 250.0, 120.0]];
/// The ramp's share in a painted pixel. The rest is the picture's own grey.
const RAMP_SHARE: f32 = 0.58;

/// One picture's heat.
#[derive(Debug, Serialize, Tsify)]
pub struct HeatMap {
    /// The cells of a square grid that is stretched over the picture, in reading order. The hottest is 1.
    pub cells: Vec<f32>,
    /// A JPEG of the picture, dark blue where it is cold and yellow where it is hot.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    pub picture: Vec<u8>,
}

/// The heat of one part.
#[derive(Debug, Serialize, Tsify)]
pub struct PartHeat {
    /// The part of the descriptor.
    pub part: Part,
    /// On the query, and on the hit.
    pub maps: [HeatMap; 2],
}

/// The heat of each part of `recipe` on two working copies. `None` if `describer` lacks a network that this needs.
pub fn heat_maps(describer: &mut Describer, recipe: Recipe, pictures: [&Picture; 2]) -> Option<Vec<PartHeat>> {
    let words = pictures.map(vocabulary::placed_words);
    let mut heat_of = |part: Part| {
        let cells = match part {
            Part::Colour => both_ways([&words[0][0], &words[1][0]], word_heat),
            Part::Texture => both_ways([&words[0][1], &words[1][1]], word_heat),
            Part::Network => {
                let network = describer.network.as_mut()?;
                both_ways(pictures.map(|picture| network.cells(picture)).each_ref().map(Vec::as_slice), pooled_heat)
            }
            Part::Deep => {
                let network = describer.deep.as_mut()?;
                both_ways(pictures.map(|picture| network.patches(picture)).each_ref().map(Vec::as_slice), patch_heat)
            }
        };
        Some(PartHeat { part, maps: [0, 1].map(|side| painted(pictures[side], &cells[side])) })
    };
    recipe.lengths().iter().map(|(part, _)| heat_of(*part)).collect()
}

fn both_ways<T: ?Sized>([query, hit]: [&T; 2], heat: impl Fn(&T, &T) -> Vec<f32>) -> [Vec<f32>; 2] {
    [heat(query, hit), heat(hit, query)]
}

/// Each word's term in the dot product of the two pictures' counts, shared among the windows that have that word.
fn word_heat((middles, words): &(Vec<[f32; 2]>, Vec<usize>), other: &(Vec<[f32; 2]>, Vec<usize>)) -> Vec<f32> {
    let (own, other) = (vocabulary::damped_counts(words), vocabulary::damped_counts(&other.1));
    let mut windows = [0.0; WORDS];
    words.iter().for_each(|word| windows[*word] += 1.0);
    // Cells hold different numbers of windows, so each takes their mean.
    let mut cells = vec![(0.0, 0.0_f32); WORD_GRID * WORD_GRID];
    for (middle, &word) in middles.iter().zip(words) {
        let [x, y] = middle.map(|place| ((place * WORD_GRID as f32) as usize).min(WORD_GRID - 1));
        let (sum, count) = &mut cells[y * WORD_GRID + x];
        (*sum, *count) = (*sum + own[word] * other[word] / windows[word], *count + 1.0);
    }
    cells.into_iter().map(|(sum, count)| sum / count.max(1.0)).collect()
}

/// Each cell's term in the dot product of the two pictures' pooled features (Stylianou et al., 2019).
fn pooled_heat(own: &[Vec<f32>], other: &[Vec<f32>]) -> Vec<f32> {
    let mut pooled = vec![0.0; other[0].len()];
    other.iter().for_each(|cell| add_scaled(&mut pooled, cell, 1.0));
    own.iter().map(|cell| dot(cell, &pooled)).collect()
}

/// How like each patch is to its best match in the other picture, weighted by how much the class token takes from it.
fn patch_heat(own: &[Patch], other: &[Patch]) -> Vec<f32> {
    let directions = |patches: &[Patch]| -> Vec<Vec<f32>> {
        let mut tokens: Vec<Vec<f32>> = patches.iter().map(|patch| patch.token.clone()).collect();
        tokens.iter_mut().for_each(|token| set_length(token, 1.0));
        tokens
    };
    let others = directions(other);
    let best_match = |token: &Vec<f32>| others.iter().map(|other| dot(token, other)).fold(0.0, f32::max);
    directions(own).iter().zip(own).map(|(token, patch)| best_match(token).powi(2) * patch.attention.sqrt()).collect()
}

fn painted(picture: &Picture, heat: &[f32]) -> HeatMap {
    let hottest = heat.iter().fold(1e-18, |hottest, &cell| cell.max(hottest));
    let cells: Vec<f32> = heat.iter().map(|cell| cell.max(0.0) / hottest).collect();
    let (side, shown) = (cells.len().isqrt() as u32, picture.shrunk(PAINTED_SIDE));
    let mask = Picture::from_fn(side, side, |x, y| [(255.0 * cells[(y * side + x) as usize]) as u8; 3])
        .stretched(shown.width(), shown.height());
    let lit = |x, y| {
        let place = f32::from(mask.pixel(x, y)[0]) / 256.0 * (RAMP.len() - 1) as f32;
        let ([colder, hotter], between) = ([RAMP[place as usize], RAMP[place as usize + 1]], place.fract());
        let grey = shown.pixel(x, y).iter().map(|level| f32::from(*level)).sum::<f32>() / 3.0;
        let colour = |channel: usize| colder[channel] + (hotter[channel] - colder[channel]) * between;
        [0, 1, 2].map(|channel| (RAMP_SHARE * colour(channel) + (1.0 - RAMP_SHARE) * grey) as u8)
    };
    HeatMap { picture: Picture::from_fn(shown.width(), shown.height(), lit).to_jpeg(88), cells }
}

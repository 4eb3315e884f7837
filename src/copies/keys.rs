//! Two vectors by which a picture's copies are among its nearest neighbours. Turning and mirroring change neither.

use std::f32::consts::{PI, TAU};

use super::alignment::Symmetry;
use super::plane::{Plane, luma};
use crate::matrix::{add_scaled, dot, set_length};
use crate::picture::Picture;

/// The length of [`look`].
pub const LOOK_LENGTH: usize = 160;
/// The length of [`detail`].
pub const DETAIL_LENGTH: usize = 128;

/// A histogram over two quantities from 0 to 1. A count is shared among the nearest bins, so that it never jumps.
struct Histogram<const ROWS: usize, const COLUMNS: usize>([[f32; COLUMNS]; ROWS]);

impl<const ROWS: usize, const COLUMNS: usize> Histogram<ROWS, COLUMNS> {
    fn new() -> Self {
        Self([[0.0; COLUMNS]; ROWS])
    }

    fn add(&mut self, down: f32, across: f32, count: f32) {
        let shares = |value: f32, bins: usize| {
            let place = value.clamp(0.0, 1.0) * (bins - 1) as f32;
            let bin = (place as usize).min(bins - 2);
            [(bin, 1.0 - (place - bin as f32)), (bin + 1, place - bin as f32)]
        };
        for (row, row_share) in shares(down, ROWS) {
            for (column, share) in shares(across, COLUMNS) {
                self.0[row][column] += count * row_share * share;
            }
        }
    }

    /// Square roots, so that a large plain area does not drown the rest.
    fn roots(&self, weight: f32) -> impl Iterator<Item = f32> {
        self.0.as_flattened().iter().map(move |count| weight * count.sqrt())
    }
}

/// The hues, tones and broad layout of a square picture, in a form that cropping and brightening change little.
pub fn look(square: &Picture) -> Vec<f32> {
    let plane = Plane::new(square);
    let (side, (mean, deviation)) = (plane.width, plane.spread());
    let (contrast, share) = (deviation + 2.0, 1.0 / plane.values.len() as f32);
    let mut sorted = plane.values.clone();
    sorted.sort_unstable_by(f32::total_cmp);

    let (mut hues, mut rings, mut slopes) =
        (Histogram::<17, 4>::new(), Histogram::<4, 8>::new(), Histogram::<5, 8>::new());
    for (index, &pixel) in square.pixels().iter().enumerate() {
        let (x, y, brightness) = (index % side, index / side, luma(pixel));
        let rank = (sorted.partition_point(|&v| v < brightness - 1.0)
            + sorted.partition_point(|&v| v <= brightness + 1.0)) as f32;
        let (blue, red) = (f32::from(pixel[2]) - brightness, f32::from(pixel[0]) - brightness);
        let chroma = length(blue, red);
        hues.add(libm::atan2f(blue, red) / TAU + 0.5, rank * share / 2.0, share * chroma / (chroma + 6.0));

        let tone = 0.5 + (brightness - mean) / (5.0 * contrast);
        let from_middle = |place: usize| (2 * place + 1) as f32 / side as f32 - 1.0;
        rings.add(length(from_middle(x), from_middle(y)) / 1.25, tone, share);

        let around = |place: usize| (place.saturating_sub(1), (place + 1).min(side - 1));
        let ((left, right), (above, below)) = (around(x), around(y));
        let slope = length(plane.row(y)[right] - plane.row(y)[left], plane.row(below)[x] - plane.row(above)[x]);
        slopes.add(slope / (slope + 0.6 * contrast), tone, share);
    }
    let layout = layout(&plane, mean).map(|strength| 0.4 * strength * share / contrast);
    let mut key: Vec<f32> = hues.roots(1.0).chain(rings.roots(1.0)).chain(slopes.roots(1.0)).chain(layout).collect();
    key.resize(LOOK_LENGTH, 0.0);
    key
}

fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

/// The strengths of the slowest cosine waves, without the signs and the order that turning would change.
fn layout(plane: &Plane, mean: f32) -> impl Iterator<Item = f32> + use<> {
    const WAVES: usize = 5;
    let phases = || (0..plane.width).map(|place| PI * (place as f32 + 0.5) / plane.width as f32);
    // The edges count for less, as a crop changes them most.
    let wave = |frequency| {
        phases().map(|phase| 2.0 * libm::cosf(frequency as f32 * phase) * libm::sinf(phase).sqrt()).collect()
    };
    let waves: [Vec<f32>; WAVES] = std::array::from_fn(wave);
    let strengths = waves.each_ref().map(|down| {
        let mut line = vec![-mean * down.iter().sum::<f32>(); plane.width];
        down.iter().enumerate().for_each(|(y, &weight)| add_scaled(&mut line, plane.row(y), weight));
        waves.each_ref().map(|across| dot(&line, across))
    });
    let pairs = (0..WAVES).flat_map(|a| (0..=a).map(move |b| (a, b))).filter(|(a, b)| a + b < WAVES);
    pairs.flat_map(move |(a, b)| {
        let steady = |strength: f32| if a % 2 == 0 && b % 2 == 0 { strength } else { strength.abs() };
        let (one, other) = (steady(strengths[a][b]), steady(strengths[b][a]));
        [one + other, (one - other).abs()]
    })
}

/// The fine pattern of a square plane. It survives no crop, but tells apart screenshots that [`look`] cannot.
pub fn detail(plane: &Plane, mean_colour: [u8; 3]) -> Vec<f32> {
    let mut pattern = plane.values.clone();
    add_scaled(&mut pattern, &plane.blurred().values, -1.0);
    // The sum of all eight turns is the same for each of them, and an eighth of it says everything.
    let mut folded = vec![0.0; pattern.len()];
    Symmetry::all().iter().for_each(|symmetry| add_scaled(&mut folded, &symmetry.apply(&pattern, plane.width), 1.0));
    let eighth = (0..plane.width / 2).flat_map(|y| &folded[y * plane.width..][..=y]);

    // The colour is too faint to matter unless the picture is flat.
    let mut key = vec![0.0; DETAIL_LENGTH];
    let (colour, slots) = key.split_at_mut(6);
    let dial = |value: u8| <[f32; 2]>::from(libm::sincosf(f32::from(value) * (PI / 255.0)));
    add_scaled(colour, mean_colour.map(dial).as_flattened(), 10.0);
    eighth.enumerate().for_each(|(index, value)| slots[index % slots.len()] += value);
    set_length(&mut key, 1.0);
    key
}

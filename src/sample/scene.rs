//! Seeded pictures with the statistics of a photograph: large soft areas, edges at every scale, and grain.

use glam::{Mat2, Vec2, Vec3, vec2};
use rand::{Rng, RngCore};

use crate::picture::Picture;
use crate::random::{Random, seeded};

const SHAPES: usize = 90;
/// The side of the tile of grain. It is no multiple of 8, so that JPEG's blocks do not repeat.
const GRAIN_SIDE: usize = 61;

/// An ellipse with shading, in coordinates that run from 0 to 1 over the picture.
struct Shape {
    centre: Vec2,
    /// From an offset from the centre to one in the unit disc.
    to_disc: Mat2,
    colour: Vec3,
    /// The change in brightness for each unit of offset.
    slope: Vec2,
    roughness: f32,
}

impl Shape {
    fn new(random: &mut Random, palette: &[Vec3], radius: f32) -> Self {
        let mut pair = || vec2(random.random(), random.random());
        let (centre, stretch, slope, Vec2 { x: turn, y: roughness }) = (pair(), pair(), pair(), pair());
        let to_disc = Mat2::from_diagonal(1.0 / (radius * (0.35 + stretch))) * Mat2::from_angle(turn * 3.2);
        let colour = palette[random.random_range(0..palette.len() as u32) as usize] * random.random_range(0.55..1.2);
        Self { centre, to_disc, colour, slope: (slope - 0.5) * 90.0 / radius, roughness: 0.3 + roughness }
    }

    /// Where the shape starts and ends at the height `y`.
    fn span(&self, y: f32) -> Option<(f32, f32)> {
        let (across, start) = (self.to_disc.x_axis, self.to_disc.y_axis * (y - self.centre.y));
        let middle = -start.dot(across) / across.length_squared();
        let half_squared = (1.0 - (start + across * middle).length_squared()) / across.length_squared();
        (half_squared > 0.0)
            .then(|| (self.centre.x + middle - half_squared.sqrt(), self.centre.x + middle + half_squared.sqrt()))
    }
}

/// A photo-like picture. The `seed` decides what it shows, and the size only how finely.
///
/// # Panics
/// If a side is zero.
pub fn scene(seed: u64, width: u32, height: u32) -> Picture {
    let random = &mut seeded(seed);
    let palette: [Vec3; 5] = std::array::from_fn(|_| {
        let tint = Vec3::new(random.random(), random.random(), random.random());
        tint * 130.0 + random.random_range(0.0..110.0)
    });
    // The first shape is the backdrop; those after it shrink, as things nearer the front are smaller.
    let radius = |index: usize| if index == 0 { 5.0 } else { 1.6 / (3.0 + 0.55 * index as f32) };
    let shapes: Vec<Shape> = (0..SHAPES).map(|index| Shape::new(random, &palette, radius(index))).collect();
    let grain = grain(random);

    let (columns, across) = (width as usize, width as f32);
    let mut rgb = vec![[0; 3]; columns * height as usize];
    let mut nearest = vec![0; columns];
    for (y, row) in rgb.chunks_exact_mut(columns).enumerate() {
        let level = (y as f32 + 0.5) / height as f32;
        for (index, (start, end)) in (0u8..).zip(&shapes).filter_map(|(index, shape)| Some((index, shape.span(level)?)))
        {
            let [start, end] = [start, end].map(|x| ((x * across + 0.5) as usize).min(columns));
            nearest[start..end].fill(index);
        }
        let grain = grain[y % GRAIN_SIDE].iter().cycle();
        for (x, ((pixel, &index), grain)) in row.iter_mut().zip(&nearest).zip(grain).enumerate() {
            let shape = &shapes[usize::from(index)];
            let shade =
                shape.slope.dot(vec2((x as f32 + 0.5) / across, level) - shape.centre) + grain * shape.roughness;
            *pixel = (shape.colour + shade).to_array().map(|value| value as u8);
        }
    }
    Picture::new(width, height, rgb.into_flattened())
}

/// A tile of noise in which neighbours are alike, as a lens makes them.
fn grain(random: &mut Random) -> Vec<[f32; GRAIN_SIDE]> {
    let white: Vec<f32> = (0..GRAIN_SIDE * GRAIN_SIDE).map(|_| (random.next_u32() % 17) as f32 - 8.0).collect();
    let at = |x: usize, y: usize| white[y % GRAIN_SIDE * GRAIN_SIDE + x % GRAIN_SIDE];
    let row = |y| std::array::from_fn(|x| at(x, y) + 0.6 * (at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)));
    (0..GRAIN_SIDE).map(row).collect()
}

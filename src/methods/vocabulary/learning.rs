//! Learning the codebooks from made-up pictures, so that they favour no collection and never need retraining.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::tree::Tree;
use super::windows::{Windows, resized};
use crate::picture::Picture;
use crate::random::{Random, seeded};

const PICTURES: usize = 600;
const WINDOWS_PER_PICTURE: usize = 150;
/// Twice the size at which pictures are cut, so that edges are as soft as in a reduced photo.
const SIDE: usize = 256;
const ELLIPSES: usize = 400;

/// The content of `codebooks.bin`: the colour tree and then the texture tree, as little-endian f32.
pub fn learn_codebooks() -> Vec<u8> {
    let random = &mut seeded(0);
    let (mut colour, mut texture) = (Vec::new(), Vec::new());
    for _ in 0..PICTURES {
        let windows = Windows::of(&resized(&dead_leaves(random)));
        colour.extend((0..WINDOWS_PER_PICTURE).filter_map(|_| windows.colour.choose(random)));
        texture.extend((0..WINDOWS_PER_PICTURE).filter_map(|_| windows.texture.choose(random)));
    }
    let codevectors = [Tree::learn(&colour, random), Tree::learn(&texture, random)].concat();
    codevectors.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// Overlapping ellipses of all sizes in shades of six colours. Such pictures have much the same edges as photos.
pub fn dead_leaves(random: &mut Random) -> Picture {
    let palette: [[f32; 3]; 6] = std::array::from_fn(|_| {
        // Most colours in photos are dull.
        let (grey, saturation) = (random.random_range(0.0..255.0), random.random::<f32>());
        std::array::from_fn(|_| grey + saturation * (random.random_range(0.0..255.0) - grey))
    });
    let mut pixels = vec![palette[0].map(|level| level as u8); SIDE * SIDE];
    for _ in 0..ELLIPSES {
        let shade = random.random_range(0.7..1.2);
        let colour = palette[random.random_range(0..palette.len())].map(|level| (level * shade) as u8);
        let [centre_x, centre_y] = [(); 2].map(|()| random.random_range(0.0..SIDE as f32));
        let long = 2.0 / random.random_range(0.02..0.5_f32);
        let short = long * random.random_range(0.2..1.0);
        let (sine, cosine) = libm::sincosf(random.random_range(0.0..std::f32::consts::PI));
        let span = |centre: f32| (centre - long) as usize..SIDE.min((centre + long) as usize + 1);
        for (x, y) in span(centre_y).flat_map(|y| span(centre_x).map(move |x| (x, y))) {
            let (right, down) = (x as f32 - centre_x, y as f32 - centre_y);
            let (along, across) = ((right * cosine + down * sine) / long, (down * cosine - right * sine) / short);
            if along * along + across * across <= 1.0 {
                pixels[y * SIDE + x] = colour;
            }
        }
    }
    Picture::new(SIDE as u32, SIDE as u32, pixels.into_flattened())
}

//! How sharp a picture is, beside other shots of the same thing.
//!
//! Shake and bad focus flatten the bends in brightness at edges, and shake does so in one direction only. So the bends
//! are measured in four directions, and a weak one pulls the mean down. Noise bends too, which is why a shaken, noisy
//! frame has the largest file. But noise is everywhere, and edges are not: what the calm blocks have is taken away.

use super::plane::Plane;
use crate::picture::Picture;

/// Every picture is measured with this longer side, so that sizes do not count.
const SIDE: u32 = 512;
const BLOCK: usize = 16;
/// One block in so many counts as busy, and as many as calm.
const SHARE: usize = 10;
/// Keeps a blank picture's measures above zero.
const FLOOR: f32 = 1e-3;

/// The mean squared second difference in each block. `step` leads to a pixel's neighbour in the wanted direction.
fn bends(plane: &Plane, step: usize) -> Vec<f32> {
    let (across, down) = ((plane.width - 2) / BLOCK, (plane.height() - 2) / BLOCK);
    let mut blocks = vec![0.0; across * down];
    for y in 0..down * BLOCK {
        for (column, block) in blocks[y / BLOCK * across..][..across].iter_mut().enumerate() {
            let start = (y + 1) * plane.width + column * BLOCK + 1;
            let [before, here, after] = [start - step, start, start + step].map(|at| &plane.values[at..][..BLOCK]);
            let bend = |x: usize| before[x] + after[x] - 2.0 * here[x];
            *block += (0..BLOCK).map(|x| bend(x) * bend(x)).sum::<f32>() / (BLOCK * BLOCK) as f32;
        }
    }
    blocks
}

/// Higher for a sharper picture, whatever its contrast. It means nothing between pictures of different things.
pub fn sharpness(working_copy: &Picture) -> f32 {
    let sides = [working_copy.width(), working_copy.height()];
    let [width, height] = sides.map(|side| (side * SIDE / sides[0].max(sides[1])).max(2 * BLOCK as u32));
    let plane = Plane::new(&working_copy.stretched(width, height)).blurred().blurred();
    let strength = |step: usize| {
        let mut blocks = bends(&plane, step);
        blocks.sort_by(f32::total_cmp);
        let count = blocks.len().div_ceil(SHARE);
        let busy = blocks[blocks.len() - count..].iter().sum::<f32>() / count as f32;
        (busy - blocks[count - 1]).max(FLOOR).sqrt()
    };
    let product: f32 = [1, plane.width - 1, plane.width, plane.width + 1].map(strength).iter().product();
    product.sqrt().sqrt() / plane.spread().1.max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    #[test]
    fn a_shaken_frame_is_less_sharp_though_it_is_noisier_and_larger() {
        for seed in 0..6 {
            let (sharp, mut random) = (crate::sample::scene(seed, 480, 320), rand_pcg::Pcg32::seed_from_u64(seed));
            let noise: Vec<i32> = (0..480 * 320).map(|_| random.random_range(-16..=16)).collect();
            let shaken = Picture::from_fn(480, 320, |x, y| {
                let along = |step: u32| sharp.pixels()[(y * 480 + (x + step).min(479)) as usize];
                let mean = |channel: usize| (0..5).map(|step| i32::from(along(step)[channel])).sum::<i32>() / 5;
                [0, 1, 2].map(|channel| (mean(channel) + noise[(y * 480 + x) as usize]).clamp(0, 255) as u8)
            });
            assert!(shaken.to_jpeg(90).len() > sharp.to_jpeg(90).len());
            assert!(sharpness(&shaken) < sharpness(&sharp), "seed {seed}");
        }
    }

    #[test]
    fn a_blank_line_of_pixels_has_a_sharpness() {
        assert!(sharpness(&Picture::from_fn(700, 1, |_, _| [9; 3])).is_finite());
    }
}

//! Laying transparent pictures on white, and on a chequered ground where white would hide a part of them.

use image::GrayImage;

use super::Picture;

/// The greys of the chequered ground, and the side of its squares.
const CHEQUER_GREYS: [u8; 2] = [150, 178];
const CHEQUER_SIDE: u32 = 8;
/// The share of a picture's outline that may vanish on white.
const MOST_HIDDEN: f32 = 0.15;

/// A sample with straight `alpha`, laid on white.
pub(super) fn on_white(sample: u8, alpha: u8) -> u8 {
    255 - ((u16::from(255 - sample) * u16::from(alpha) + 127) / 255) as u8
}

/// The last of each `N` samples, unless all are opaque.
pub(super) fn alpha_of<const N: usize>(samples: &[u8]) -> Option<Vec<u8>> {
    let alpha = || samples.as_chunks::<N>().0.iter().map(|pixel| pixel[N - 1]);
    alpha().any(|alpha| alpha != 255).then(|| alpha().collect())
}

/// Lays pixels of `N` samples, the last of them straight alpha, on white. The result reuses their memory.
pub(super) fn flatten<const N: usize>(mut samples: Vec<u8>) -> Vec<u8> {
    let count = samples.len() / N;
    for index in 0..count {
        let mut pixel = samples.as_chunks::<N>().0[index];
        let alpha = pixel[N - 1];
        if alpha != 255 {
            pixel = pixel.map(|sample| on_white(sample, alpha));
        }
        samples[index * (N - 1)..][..N - 1].copy_from_slice(&pixel[..N - 1]);
    }
    samples.truncate(count * (N - 1));
    samples
}

/// Whether much of the outline that `alpha` draws cannot be seen in `picture`, as with white lettering.
pub(super) fn hides_white_parts(picture: &Picture, alpha: &GrayImage) -> bool {
    let (mut hidden, mut outline) = (0.0, 0.0);
    for (x, y, &image::Luma([own])) in alpha.enumerate_pixels() {
        let neighbours = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        let falls = neighbours.iter().filter_map(|&(x, y)| Some(own.saturating_sub(alpha.get_pixel_checked(x, y)?[0])));
        let fall = f32::from(falls.max().unwrap_or(0));
        let is_white = own >= 32 && picture.pixel(x, y).iter().all(|&sample| 255 - sample <= own / 10);
        outline += fall;
        hidden += if is_white { fall } else { 0.0 };
    }
    hidden > MOST_HIDDEN * outline
}

/// Moves a `picture` from white to the chequered ground.
pub(super) fn on_chequers(picture: &Picture, alpha: &GrayImage) -> Picture {
    Picture::from_fn(picture.width(), picture.height(), |x, y| {
        let ground = CHEQUER_GREYS[((x / CHEQUER_SIDE + y / CHEQUER_SIDE) % 2) as usize];
        let shade = 255 - on_white(ground, 255 - alpha[(x, y)][0]);
        picture.pixel(x, y).map(|sample| sample.saturating_sub(shade))
    })
}

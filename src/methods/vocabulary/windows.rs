//! Cutting a picture into the small windows that become words.

use super::lab;
use crate::matrix::dot;
use crate::picture::Picture;

/// The longer side of the picture that is cut. A smaller one is enlarged, so that it matches its original.
const LONGEST_SIDE: u32 = 128;
/// The shortest side that still holds a texture window at half size.
const SHORTEST_SIDE: u32 = 8;
/// Colour counts for more than lightness, which changes with the light.
const CHROMA_WEIGHT: f32 = 2.0;
/// Contrast counts in proportion up to about this much, and by its logarithm above.
const CONTRAST_KNEE: f32 = 4.0;

/// Values in a colour window: L, a and b of 2x2 pixels.
pub const COLOUR_VALUES: usize = 12;
/// Values in a texture window: L of 4x4 pixels.
pub const TEXTURE_VALUES: usize = 16;

/// The picture at the size at which it is cut.
pub fn resized(picture: &Picture) -> Picture {
    let longer = picture.width().max(picture.height());
    let scaled = |side: u32| ((side * LONGEST_SIDE + longer / 2) / longer).max(SHORTEST_SIDE);
    picture.stretched(scaled(picture.width()), scaled(picture.height()))
}

/// All windows of a picture.
pub struct Windows {
    /// Side by side.
    pub colour: Vec<[f32; COLOUR_VALUES]>,
    /// Overlapping by half, at full and at half size.
    pub texture: Vec<[f32; TEXTURE_VALUES]>,
}

impl Windows {
    /// Cuts a picture that is [`resized`].
    pub fn of(small: &Picture) -> Self {
        let (pixels, width) = (lab::from_srgb(small.pixels()), small.width() as usize);

        let mut colour: Vec<[f32; COLOUR_VALUES]> = Vec::with_capacity(pixels.len() / 4);
        for lines in pixels.chunks_exact(2 * width) {
            let (upper, lower) = lines.split_at(width);
            colour.extend(upper.as_chunks().0.iter().zip(lower.as_chunks().0).map(|(&[p, q], &[r, s])| {
                let weighted = [p, q, r, s].map(|[l, a, b]| [l, a * CHROMA_WEIGHT, b * CHROMA_WEIGHT]);
                bytemuck::cast::<_, [f32; COLOUR_VALUES]>(weighted)
            }));
        }

        let full: Vec<f32> = pixels.iter().map(|[lightness, ..]| *lightness).collect();
        let half: Vec<f32> =
            colour.iter().map(|window| (window[0] + window[3] + window[6] + window[9]) / 4.0).collect();
        let mut texture = Vec::with_capacity((full.len() + half.len()) / 4);
        cut_texture(&full, width, &mut texture);
        cut_texture(&half, width / 2, &mut texture);
        Self { colour, texture }
    }

    /// The middle of each colour window and of each texture window, in fractions of the picture's sides.
    pub fn middles(small: &Picture) -> [Vec<[f32; 2]>; 2] {
        let grid = |side: u32, shrinking: u32| {
            let along = |length: u32| {
                let starts = (0..=length / shrinking - side).step_by(2);
                starts.map(move |start| ((start + side / 2) * shrinking) as f32 / length as f32)
            };
            along(small.height()).flat_map(|y| along(small.width()).map(move |x| [x, y])).collect::<Vec<_>>()
        };
        [grid(2, 1), [grid(4, 1), grid(4, 2)].concat()]
    }
}

fn cut_texture(lightness: &[f32], width: usize, windows: &mut Vec<[f32; TEXTURE_VALUES]>) {
    for lines in lightness.windows(4 * width).step_by(2 * width) {
        windows.extend((0..width - 3).step_by(2).map(|x| {
            let mut window = [0.0; TEXTURE_VALUES];
            for (y, line) in window.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                line.copy_from_slice(&lines[y * width + x..][..4]);
            }
            pattern(window)
        }));
    }
}

/// The window without its mean and with its contrast compressed, so that its pattern decides its word.
#[inline]
fn pattern(window: [f32; TEXTURE_VALUES]) -> [f32; TEXTURE_VALUES] {
    let mean = dot(&window, &[1.0 / TEXTURE_VALUES as f32; TEXTURE_VALUES]);
    let centred = window.map(|value| value - mean);
    let contrast = dot(&centred, &centred).sqrt().max(1e-6);
    let factor = libm::logf(1.0 + contrast / CONTRAST_KNEE) / contrast;
    centred.map(|value| value * factor)
}

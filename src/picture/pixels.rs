//! The picture that every method sees, and resizing it.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer};

/// The part of a picture that is all of it.
pub(crate) const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// Upright, opaque, 8-bit sRGB pixels in reading order. Never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    rgb: Vec<u8>,
}

impl Picture {
    /// Wraps `rgb`, three bytes a pixel.
    ///
    /// # Panics
    /// If a side is zero or the length does not match.
    pub fn new(width: u32, height: u32, rgb: Vec<u8>) -> Self {
        assert!(width > 0 && height > 0 && rgb.len() == width as usize * height as usize * 3);
        Self { width, height, rgb }
    }

    /// Paints each pixel with `colour(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut colour: impl FnMut(u32, u32) -> [u8; 3]) -> Self {
        let pixels: Vec<[u8; 3]> = (0..width * height).map(|index| colour(index % width, index / width)).collect();
        Self::new(width, height, pixels.into_flattened())
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// All samples: red, green and blue of each pixel.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    /// All pixels.
    pub fn pixels(&self) -> &[[u8; 3]] {
        self.rgb.as_chunks().0
    }

    /// The pixel in column `x` of row `y`.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        self.pixels()[(y * self.width + x) as usize]
    }

    /// The picture at exactly this size, by antialiased bilinear resampling.
    pub fn stretched(&self, width: u32, height: u32) -> Self {
        if (width, height) == (self.width, self.height) {
            return self.clone();
        }
        self.part_stretched(WHOLE, width, height)
    }

    /// A part, given as left, top, right and bottom in fractions of the sides, at this size. It may split pixels.
    pub(crate) fn part_stretched(&self, part: [f32; 4], width: u32, height: u32) -> Self {
        Self::new(width, height, resample::<U8x3>(&self.rgb, (self.width, self.height), part, (width, height)))
    }

    /// The size, in this picture's proportions, whose longer side is at most `longest`.
    pub fn size_within(&self, longest: u32) -> (u32, u32) {
        size_within((self.width, self.height), longest)
    }

    /// The picture with its longer side at most `longest`. It is never enlarged.
    pub fn shrunk(&self, longest: u32) -> Self {
        let (width, height) = self.size_within(longest);
        self.stretched(width, height)
    }

    /// A part of the picture, given in fractions of its sides, and kept inside it and at least a pixel large.
    pub fn cropped(&self, [left, top, width, height]: [f64; 4]) -> Self {
        let span = |start: f64, length: f64, side: u32| {
            let first = ((start * f64::from(side)).round() as u32).min(side - 1);
            (first, ((length * f64::from(side)).round() as u32).clamp(1, side - first))
        };
        let ((left, width), (top, height)) = (span(left, width, self.width), span(top, height, self.height));
        Self::from_fn(width, height, |x, y| self.pixel(left + x, top + y))
    }
}

/// The size, in the given proportions, whose longer side is at most `longest`.
pub(super) fn size_within((width, height): (u32, u32), longest: u32) -> (u32, u32) {
    let scale = (f64::from(longest) / f64::from(width.max(height))).min(1.0);
    let scaled = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
    (scaled(width), scaled(height))
}

/// Antialiased bilinear resampling of a `part` of opaque pixels of type `P`.
pub(super) fn resample<P: PixelTrait>(samples: &[u8], from: (u32, u32), part: [f32; 4], to: (u32, u32)) -> Vec<u8> {
    if to.1 <= from.1 || to.0 == from.0 {
        return resize::<P>(samples, from, part, to);
    }
    // The resizer changes the height first. Changing the width is far slower, so do that while there are fewer rows.
    let ([left, top, right, bottom], between) = (part, (to.0, from.1));
    let widened = resize::<P>(samples, from, [left, 0.0, right, 1.0], between);
    resize::<P>(&widened, between, [0.0, top, 1.0, bottom], to)
}

fn resize<P: PixelTrait>(samples: &[u8], from: (u32, u32), part: [f32; 4], to: (u32, u32)) -> Vec<u8> {
    let mut resampled = vec![0; to.0 as usize * to.1 as usize * P::size()];
    let source = TypedImageRef::<P>::from_buffer(from.0, from.1, samples).expect("sizes agree");
    let mut target = TypedImage::<P>::from_buffer(to.0, to.1, &mut resampled).expect("sizes agree");
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Bilinear)).use_alpha(false);
    // On this grid the arithmetic below is exact, so that rounding never puts an edge outside the picture.
    const GRID: f64 = (1 << 24) as f64;
    let [left, top, right, bottom] = part.map(|fraction| (f64::from(fraction.clamp(0.0, 1.0)) * GRID).round() / GRID);
    let (width, height) = (f64::from(from.0), f64::from(from.1));
    let options = options.crop(left * width, top * height, (right - left) * width, (bottom - top) * height);
    Resizer::new().resize_typed(&source, &mut target, &options).expect("the part is inside");
    resampled
}

//! Samples as a decoder leaves them, and the way from there to a [`Picture`].

use fast_image_resize::pixels::{U8, U8x3, U8x4};
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, RgbImage};

use super::colour::{Channels, Conversion, Profile};
use super::pixels::{WHOLE, resample, size_within};
use super::{Coding, Picture};

/// Opaque 8-bit samples in the file's own colour space and orientation.
pub(super) struct Raster {
    pub width: u32,
    pub height: u32,
    pub channels: Channels,
    pub samples: Vec<u8>,
    /// How opaque each pixel was before it was laid on white. `None` if all were.
    pub alpha: Option<Vec<u8>>,
    /// The part that is the picture: the last column and row of a reduced JPEG reach past its edge.
    pub part: [f32; 4],
    pub profile: Option<Profile>,
    pub orientation: Orientation,
    pub coding: Coding,
    /// Whether the file has more than 8 bits a sample.
    pub is_deep: bool,
    /// Whether it uses so few of them that it had to be brightened.
    pub is_sensor_data: bool,
    pub damaged: bool,
    /// Whether the file has more frames or pages than this one.
    pub has_more_frames: bool,
    /// Whether the file is a JPEG of a flavour that every browser shows.
    pub is_ordinary_jpeg: bool,
}

impl Raster {
    /// Sound and upright samples without a profile.
    pub fn new(width: u32, height: u32, channels: Channels, samples: Vec<u8>) -> Self {
        let orientation = Orientation::NoTransforms;
        Self {
            width,
            height,
            channels,
            samples,
            alpha: None,
            part: WHOLE,
            profile: None,
            orientation,
            coding: Coding::Exact,
            is_deep: false,
            is_sensor_data: false,
            damaged: false,
            has_more_frames: false,
            is_ordinary_jpeg: false,
        }
    }

    /// Whether the samples are already whole, upright and sRGB.
    pub fn needs_no_correction(&self) -> bool {
        !self.damaged
            && self.orientation == Orientation::NoTransforms
            && Conversion::new(self.channels, self.profile.as_ref()).ignores_profile()
    }

    /// The alpha, upright and with its longer side at most `longest`.
    pub fn alpha_within(&self, longest: u32) -> Option<GrayImage> {
        let from = (self.width, self.height);
        let (width, height) = size_within(from, longest);
        let alpha = resample::<U8>(self.alpha.as_ref()?, from, self.part, (width, height));
        let mut image = DynamicImage::from(GrayImage::from_raw(width, height, alpha).expect("sizes agree"));
        image.apply_orientation(self.orientation);
        Some(image.into_luma8())
    }

    /// The picture with its longer side at most `longest`. Shrinking comes first, to leave the rest few pixels.
    pub fn into_picture(self, longest: u32) -> Picture {
        let from = (self.width, self.height);
        let (width, height) = size_within(from, longest);
        let samples = match self.channels {
            _ if (width, height) == from && self.part == WHOLE => self.samples,
            Channels::Grey => resample::<U8>(&self.samples, from, self.part, (width, height)),
            Channels::Rgb => resample::<U8x3>(&self.samples, from, self.part, (width, height)),
            Channels::Cmyk => resample::<U8x4>(&self.samples, from, self.part, (width, height)),
        };
        let rgb = Conversion::new(self.channels, self.profile.as_ref()).apply(samples);
        let mut image = DynamicImage::from(RgbImage::from_raw(width, height, rgb).expect("sizes agree"));
        image.apply_orientation(self.orientation);
        Picture::new(image.width(), image.height(), image.into_bytes())
    }
}

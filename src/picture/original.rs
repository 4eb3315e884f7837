//! A picture at its full size, with what is needed to tell whether another file was made from it.

use image::GrayImage;

use super::header::inspect_for;
use super::metadata::Extras;
use super::{Format, Picture, PictureError, Source};

/// What saving did to a picture's pixels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Coding {
    /// Nothing.
    Exact,
    /// JPEG rounded the cosine transform of each block.
    Rounded(Box<Steps>),
    /// Something that the file does not state: a palette, or a video codec.
    Lossy,
}

/// The steps to which a JPEG's coefficients were rounded, as they lie in the upright picture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Steps {
    /// Those of brightness, in reading order.
    pub luma: [f32; 64],
    /// Those of colour.
    pub chroma: [f32; 64],
    /// The column and the row at which the first whole block starts.
    pub origin: [u32; 2],
}

/// A whole picture file, decoded.
pub struct Original {
    pub(crate) picture: Picture,
    /// `None` if the picture is opaque.
    pub(crate) alpha: Option<GrayImage>,
    pub(crate) format: Format,
    pub(crate) coding: Coding,
    pub(crate) extras: Extras,
    /// Whether `picture` is all of it: nothing is cut off, and there is no further frame.
    pub(crate) is_whole: bool,
}

impl Original {
    /// Decodes every pixel.
    pub fn read(source: Source) -> Result<Self, PictureError> {
        let format = inspect_for(source.bytes, u32::MAX)?.format;
        let raster = source.read(format, u32::MAX)?;
        Ok(Self {
            alpha: raster.alpha_within(u32::MAX),
            format,
            coding: raster.coding.clone(),
            extras: Extras::read(source.bytes, format, &raster),
            is_whole: !raster.damaged && !raster.has_more_frames,
            picture: raster.into_picture(u32::MAX),
        })
    }
}

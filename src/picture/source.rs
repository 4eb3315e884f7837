//! Decoding a file of any format.

use super::header::inspect_for;
use super::raster::Raster;
use super::{Format, Picture, PictureError, heif, jpeg, plain, tiff};

/// A picture file.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The whole file.
    pub bytes: &'a [u8],
    /// Its pixels, for AVIF and HEIC, which the core cannot decode. Other formats ignore them.
    pub decoded: Option<Decoded<'a>>,
}

/// Upright pixels from an outside decoder: sRGB for AVIF, and in the file's own colour space for HEIC.
#[derive(Clone, Copy, Debug)]
pub struct Decoded<'a> {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Four bytes a pixel, with straight alpha.
    pub rgba: &'a [u8],
}

impl<'a> From<&'a [u8]> for Source<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self { bytes, decoded: None }
    }
}

impl Source<'_> {
    /// The samples of a file whose header passed. A JPEG may come reduced, to a longer side of `least_side` or more.
    pub(super) fn read(self, format: Format, least_side: u32) -> Result<Raster, PictureError> {
        match format {
            Format::Jpeg => jpeg::read(self.bytes, least_side),
            Format::Tiff => tiff::read(self.bytes),
            Format::Avif | Format::Heic => heif::read(self, format),
            _ => plain::read(self.bytes, format),
        }
    }
}

/// The picture at its full size.
pub fn decode(source: Source) -> Result<Picture, PictureError> {
    decode_within(source, u32::MAX)
}

/// The picture with its longer side at most `longest`. A JPEG is never held at much more than that.
pub fn decode_within(source: Source, longest: u32) -> Result<Picture, PictureError> {
    let header = inspect_for(source.bytes, longest)?;
    Ok(source.read(header.format, longest)?.into_picture(longest))
}

/// Whether a 16-bit file holds a sensor's readings of fewer bits. Only such a file is decoded to tell.
pub(crate) fn is_sensor_data(bytes: &[u8], format: Format) -> bool {
    let is_deep = format == Format::Png && plain::is_deep_png(bytes) || format == Format::Tiff && tiff::is_deep(bytes);
    is_deep
        && inspect_for(bytes, u32::MAX).is_ok()
        && Source::from(bytes).read(format, u32::MAX).is_ok_and(|raster| raster.is_sensor_data)
}

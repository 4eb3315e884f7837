//! What a file's header says, and the limits that it must keep before anything is allocated.

use image::metadata::Orientation;
use serde::Serialize;
use tsify::Tsify;

use super::{Format, PictureError, heif, jpeg, plain, prepare, screen, tiff};

/// The longest file that is read.
pub const MAX_FILE_BYTES: u64 = 1_000_000_000;
/// The most pixels in a picture, in millions.
pub const MAX_MEGAPIXELS: u64 = 300;
/// The longest side of a picture: all that JPEG can state.
pub const MAX_SIDE: u32 = 65_535;
/// The most that a decoder may hold. With the longest file beside it, this fits in wasm's 4 GB.
const MAX_DECODER_BYTES: u64 = 2_000_000_000;
/// Room for the working copy, its encodings, colour tables and the decoders' rows.
const SMALL_BUFFERS_BYTES: u64 = 8_000_000;

/// What is known of a picture before it is decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Header {
    /// The file's format.
    pub format: Format,
    /// Pixels across, when upright.
    pub width: u32,
    /// Pixels down, when upright.
    pub height: u32,
    /// An estimate of the most bytes held at once by [`prepare`](super::prepare), the file's own included.
    pub memory: u64,
}

/// What a format's reader finds in a header.
pub(super) struct Outline {
    pub width: u32,
    pub height: u32,
    pub orientation: Orientation,
    /// The bytes that decoding holds for each pixel of the original.
    pub bytes_per_pixel: f64,
}

/// Reads a file's header only, and refuses a picture past the limits.
pub fn inspect(bytes: &[u8]) -> Result<Header, PictureError> {
    inspect_for(bytes, prepare::LEAST_DECODED_SIDE)
}

/// Like [`inspect`], for a decoding that must leave a longer side of `least_side`.
pub fn inspect_for(bytes: &[u8], least_side: u32) -> Result<Header, PictureError> {
    let format = screen(bytes, bytes.len() as u64)?;
    let outline = match format {
        Format::Jpeg => jpeg::outline(bytes, least_side),
        Format::Tiff => tiff::outline(bytes),
        Format::Avif | Format::Heic => heif::outline(bytes, format),
        _ => plain::outline(bytes, format),
    }?;
    let (width, height) = upright_size(outline.width, outline.height, outline.orientation);
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err(PictureError::Damaged);
    }
    if width.max(height) > MAX_SIDE || pixels > MAX_MEGAPIXELS * 1_000_000 {
        return Err(PictureError::TooManyPixels);
    }
    let decoder_bytes = (pixels as f64 * outline.bytes_per_pixel) as u64;
    if decoder_bytes > MAX_DECODER_BYTES {
        let megapixels = (MAX_DECODER_BYTES as f64 / outline.bytes_per_pixel / 1e6) as u64;
        return Err(PictureError::TooMuchMemory { megapixels });
    }
    // Resizing keeps the picture at its full width and its new height between its two passes.
    let resizer_bytes = 4 * u64::from(width.max(height)) * u64::from(prepare::WORKING_SIDE);
    Ok(Header {
        format,
        width,
        height,
        memory: bytes.len() as u64 + decoder_bytes + resizer_bytes + SMALL_BUFFERS_BYTES,
    })
}

pub(super) fn upright_size(width: u32, height: u32, orientation: Orientation) -> (u32, u32) {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    match orientation {
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => (height, width),
        _ => (width, height),
    }
}

//! What an import makes of a file: its working copy and its thumbnail.

use image::GrayImage;

use super::header::{inspect_for, upright_size};
use super::raster::Raster;
use super::transparency::{hides_white_parts, on_chequers};
use super::{Format, Picture, PictureError, Source, decode, inspect};

/// An original whose longer side is under this is its own working copy.
const SMALL_SIDE: u32 = 768;
/// The longest side of a working copy that is made from a larger original.
pub(super) const WORKING_SIDE: u32 = 512;
/// A large JPEG is decoded at the smallest scale that leaves this longer side.
pub(super) const LEAST_DECODED_SIDE: u32 = 384;
const WORKING_QUALITY: u8 = 88;
const THUMBNAIL_SIDE: u32 = 256;
const THUMBNAIL_QUALITY: u8 = 80;
/// A picture up to this side is shown enlarged, and so are its thumbnail's flaws.
const TINY_SIDE: u32 = 128;
const TINY_QUALITY: u8 = 92;
/// A longer file would slow the gallery down if it stood in for its thumbnail.
const MAX_THUMBNAIL_BYTES: usize = 150_000;

/// A file made ready for the collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prepared {
    /// The original's format.
    pub format: Format,
    /// The original's pixels across, when upright.
    pub width: u32,
    /// The original's pixels down, when upright.
    pub height: u32,
    /// Whether part of the picture is missing, as in a file cut short.
    pub damaged: bool,
    /// Whether the file is an animation, or has several pages.
    pub has_more_frames: bool,
    /// A JPEG or PNG file, or `None` if the original is its own working copy.
    pub working_copy: Option<Vec<u8>>,
    /// A JPEG file, or `None` if the working copy is a JPEG that serves as the thumbnail.
    pub thumbnail: Option<Vec<u8>>,
    /// The working copy's pixels, exactly as [`decode`] gives them.
    pub picture: Picture,
}

/// Whether [`prepare`] leaves such a file as it is, so that its bytes are stored even where originals are not.
pub fn is_own_working_copy(format: Format, width: u32, height: u32) -> bool {
    width.max(height) < SMALL_SIDE && !format.is_foreign()
}

/// Decodes a file as cheaply as its working copy allows.
pub fn prepare(source: Source) -> Result<Prepared, PictureError> {
    let header = inspect(source.bytes)?;
    let format = header.format;
    let is_foreign = format.is_foreign();
    let is_large = header.width.max(header.height) >= SMALL_SIDE;
    let raster = source.read(format, if is_large { LEAST_DECODED_SIDE } else { u32::MAX })?;
    // An outside decoder may crop what the header states.
    let (width, height) = if is_foreign {
        upright_size(raster.width, raster.height, raster.orientation)
    } else {
        (header.width, header.height)
    };
    let Raster { damaged, has_more_frames, .. } = raster;
    let alpha = raster.alpha_within(THUMBNAIL_SIDE);

    let (working_copy, picture, has_thumbnail) = if width.max(height) >= SMALL_SIDE {
        let file = raster.into_picture(WORKING_SIDE).to_jpeg(WORKING_QUALITY);
        // Descriptors made now and descriptors made later from the stored file must agree.
        let picture = decode(file.as_slice().into())?;
        (Some(file), picture, false)
    } else {
        let is_own_thumbnail =
            raster.is_ordinary_jpeg && raster.needs_no_correction() && source.bytes.len() <= MAX_THUMBNAIL_BYTES;
        let picture = raster.into_picture(u32::MAX);
        (is_foreign.then(|| picture.to_png()), picture, !is_own_thumbnail)
    };
    let chequered = alpha.and_then(|alpha| chequered_if_needed(&picture, &alpha));
    let quality = if width.max(height) <= TINY_SIDE { TINY_QUALITY } else { THUMBNAIL_QUALITY };
    let thumbnail = chequered.or_else(|| has_thumbnail.then(|| picture.shrunk(THUMBNAIL_SIDE)));
    let thumbnail = thumbnail.map(|thumbnail| thumbnail.to_jpeg(quality));
    Ok(Prepared { format, width, height, damaged, has_more_frames, working_copy, thumbnail, picture })
}

/// The thumbnail on chequers, if white would hide a part of it. `alpha` has the thumbnail's size.
fn chequered_if_needed(picture: &Picture, alpha: &GrayImage) -> Option<Picture> {
    let small = picture.stretched(alpha.width(), alpha.height());
    hides_white_parts(&small, alpha).then(|| on_chequers(&small, alpha))
}

/// The picture with its longer side at most `longest`, on the same ground as its thumbnail.
pub fn decode_to_show(source: Source, longest: u32) -> Result<Picture, PictureError> {
    let raster = source.read(inspect_for(source.bytes, longest)?.format, longest)?;
    let alphas = raster.alpha_within(THUMBNAIL_SIDE).zip(raster.alpha_within(longest));
    let picture = raster.into_picture(longest);
    let alpha = alphas.filter(|(small, _)| chequered_if_needed(&picture, small).is_some());
    Ok(alpha.map(|(_, alpha)| on_chequers(&picture, &alpha)).unwrap_or(picture))
}

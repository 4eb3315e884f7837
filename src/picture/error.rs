//! Why a file was not read.

use super::{MAX_FILE_BYTES, MAX_MEGAPIXELS, MAX_SIDE};

/// Why a file was not read. Its text is a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PictureError {
    /// The file has no bytes.
    #[error("The file is empty.")]
    Empty,
    /// The content is of no picture format.
    #[error("The file is not a picture.")]
    NotAPicture,
    /// The file starts as a picture, but no pixels can be had from it.
    #[error("The picture is damaged and cannot be read.")]
    Damaged,
    /// The file is longer than [`MAX_FILE_BYTES`].
    #[error("The file is too large: the limit is {} MB.", MAX_FILE_BYTES / 1_000_000)]
    FileTooLarge,
    /// The header states a size past [`MAX_MEGAPIXELS`] or [`MAX_SIDE`].
    #[error("The picture is too large: the limit is {MAX_MEGAPIXELS} megapixels and {MAX_SIDE} pixels a side.")]
    TooManyPixels,
    /// The size is within the limits, but this encoding of it would not fit in memory.
    #[error("The picture is too large to decode: the limit for its kind is about {megapixels} megapixels.")]
    TooMuchMemory {
        /// The largest picture of the same encoding that fits.
        megapixels: u64,
    },
    /// The file is a video.
    #[error("The file is a video.")]
    Video,
    /// The file holds a camera's sensor data.
    #[error("The file is a camera RAW file: export it as JPEG first.")]
    CameraRaw,
    /// A kind of picture, named here, that is not read.
    #[error("This kind of picture is unsupported: {0}.")]
    Unsupported(&'static str),
}

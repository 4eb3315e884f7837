//! From a file's bytes to upright sRGB pixels, and from those to the working copy and the thumbnail.
//!
//! A file passes three gates, each dearer than the last: [`screen`] looks at its first bytes, [`inspect`] at its
//! header, and [`prepare`] or [`decode`] at all of it. Each gate repeats the ones before it.

mod chunks;
mod colour;
mod depth;
mod encode;
mod error;
mod format;
mod header;
mod heif;
mod jpeg;
mod jpeg_segments;
mod metadata;
mod original;
mod pixels;
mod plain;
mod prepare;
mod raster;
mod skim;
mod source;
mod tiff;
mod tiff_directory;
mod transparency;

pub use error::PictureError;
pub use format::{Format, HEAD_BYTES, screen};
pub use header::{Header, MAX_FILE_BYTES, MAX_MEGAPIXELS, MAX_SIDE, inspect, inspect_for};
pub(crate) use metadata::exif;
pub use original::Original;
pub(crate) use original::{Coding, Steps};
pub use pixels::Picture;
pub(crate) use pixels::WHOLE;
pub(crate) use plain::is_deep_png;
pub use prepare::{Prepared, decode_to_show, is_own_working_copy, prepare};
pub(crate) use source::is_sensor_data;
pub use source::{Decoded, Source, decode, decode_within};

//! From a file's bytes to upright sRGB pixels, and from those to the working copy and the thumbnail.

mod pixels;

pub use pixels::Picture;

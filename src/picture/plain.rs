//! PNG, WebP, GIF and BMP, which the `image` crate decodes as they are.

use std::io::Cursor;

use image::codecs::{bmp::BmpDecoder, gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::metadata::Orientation;
use image::{AnimationDecoder, ImageDecoder, ImageError};

use super::colour::{Channels, Profile};
use super::header::Outline;
use super::raster::{Raster, flatten, narrow};
use super::{Format, PictureError};

fn open(bytes: &[u8], format: Format) -> Result<Box<dyn ImageDecoder + '_>, PictureError> {
    let file = Cursor::new(bytes);
    let refusal = |error| match error {
        ImageError::Limits(_) => PictureError::TooManyPixels,
        ImageError::Unsupported(_) if format == Format::Bmp => PictureError::Unsupported("BMP with a rare compression"),
        _ => PictureError::Damaged,
    };
    Ok(match format {
        Format::Webp => Box::new(WebPDecoder::new(file).map_err(refusal)?),
        Format::Gif => Box::new(GifDecoder::new(file).map_err(refusal)?),
        Format::Bmp => Box::new(BmpDecoder::new(file).map_err(refusal)?),
        _ => Box::new(PngDecoder::new(file).map_err(refusal)?),
    })
}

fn orientation(decoder: &mut dyn ImageDecoder) -> Orientation {
    let exif = decoder.exif_metadata().ok().flatten().unwrap_or_default();
    // Some writers of WebP keep the prefix that the data has in a JPEG.
    Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif)).unwrap_or(Orientation::NoTransforms)
}

pub(super) fn outline(bytes: &[u8], format: Format) -> Result<Outline, PictureError> {
    let mut decoder = open(bytes, format)?;
    let (width, height) = decoder.dimensions();
    // These two decoders hold a frame of their own beside the one that they fill.
    let own_frame = if matches!(format, Format::Webp | Format::Gif) { 4 } else { 0 };
    let bytes_per_pixel = f64::from(decoder.color_type().bytes_per_pixel() + own_frame);
    Ok(Outline { width, height, orientation: orientation(&mut decoder), bytes_per_pixel })
}

pub(super) fn read(bytes: &[u8], format: Format) -> Result<Raster, PictureError> {
    let mut decoder = open(bytes, format)?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let profile = decoder.icc_profile().ok().flatten().map(Profile::Icc);
    let orientation = orientation(&mut decoder);

    let mut samples = vec![0; decoder.total_bytes() as usize];
    let damaged = decoder.read_image(&mut samples).is_err();
    // The rows before a fault are worth keeping, if there are any.
    if damaged && samples.iter().all(|&sample| sample == 0) {
        return Err(PictureError::Damaged);
    }
    if colour.bytes_per_pixel() > colour.channel_count() {
        narrow_in_place(&mut samples);
    }
    let (channels, samples) = match colour.channel_count() {
        1 => (Channels::Grey, samples),
        2 => (Channels::Grey, flatten::<2>(samples)),
        3 => (Channels::Rgb, samples),
        _ => (Channels::Rgb, flatten::<4>(samples)),
    };
    let has_more_frames = is_animated(bytes, format);
    Ok(Raster { profile, orientation, damaged, has_more_frames, ..Raster::new(width, height, channels, samples) })
}

fn is_animated(bytes: &[u8], format: Format) -> bool {
    let file = Cursor::new(bytes);
    match format {
        Format::Webp => WebPDecoder::new(file).is_ok_and(|decoder| decoder.has_animation()),
        Format::Gif => GifDecoder::new(file).is_ok_and(|decoder| decoder.into_frames().nth(1).is_some()),
        Format::Png => PngDecoder::new(file).and_then(|decoder| decoder.is_apng()).unwrap_or(false),
        _ => false,
    }
}

fn narrow_in_place(samples: &mut Vec<u8>) {
    let count = samples.len() / 2;
    for index in 0..count {
        samples[index] = narrow(u16::from_ne_bytes(samples.as_chunks().0[index]));
    }
    samples.truncate(count);
}

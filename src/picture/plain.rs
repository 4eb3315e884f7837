//! The formats that the `image` crate decodes as they are.

use std::io::Cursor;

use image::codecs::{bmp::BmpDecoder, dds::DdsDecoder, gif::GifDecoder, hdr::HdrDecoder};
use image::codecs::{png::PngDecoder, pnm::PnmDecoder, tga::TgaDecoder, webp::WebPDecoder};
use image::metadata::Orientation;
use image::{AnimationDecoder, ColorType, ImageDecoder, ImageError};

use super::colour::{Channels, Profile, from_linear};
use super::depth::White;
use super::header::Outline;
use super::metadata::without_prefix;
use super::raster::Raster;
use super::transparency::{alpha_of, flatten};
use super::{Coding, Format, PictureError, chunks};

fn open(bytes: &[u8], format: Format) -> Result<Box<dyn ImageDecoder + '_>, PictureError> {
    let file = Cursor::new(bytes);
    let refusal = |error| match (error, format) {
        (ImageError::Limits(_), _) => PictureError::TooManyPixels,
        (ImageError::Unsupported(_), Format::Bmp) => PictureError::Unsupported("BMP with a rare compression"),
        (ImageError::Unsupported(_), Format::Tga) => PictureError::Unsupported("TGA with a rare colour model"),
        (ImageError::Unsupported(_), Format::Hdr) => PictureError::Unsupported("Radiance HDR in XYZ, or turned"),
        (ImageError::Unsupported(_), Format::Pnm) => PictureError::Unsupported("Netpbm with a rare colour model"),
        (_, Format::Dds) => PictureError::Unsupported("DDS other than whole blocks of DXT1, DXT3 or DXT5"),
        _ => PictureError::Damaged,
    };
    Ok(match format {
        Format::Webp => Box::new(WebPDecoder::new(file).map_err(refusal)?),
        Format::Gif => Box::new(GifDecoder::new(file).map_err(refusal)?),
        Format::Bmp => Box::new(BmpDecoder::new(file).map_err(refusal)?),
        Format::Tga => Box::new(TgaDecoder::new(file).map_err(refusal)?),
        Format::Hdr => Box::new(HdrDecoder::new_nonstrict(file).map_err(refusal)?),
        Format::Dds => Box::new(DdsDecoder::new(file).map_err(refusal)?),
        Format::Pnm => Box::new(PnmDecoder::new(file).map_err(refusal)?),
        _ => Box::new(PngDecoder::new(file).map_err(refusal)?),
    })
}

fn orientation(decoder: &mut dyn ImageDecoder) -> Orientation {
    let exif = decoder.exif_metadata().ok().flatten().unwrap_or_default();
    Orientation::from_exif_chunk(without_prefix(&exif)).unwrap_or(Orientation::NoTransforms)
}

pub(super) fn outline(bytes: &[u8], format: Format) -> Result<Outline, PictureError> {
    let mut decoder = open(bytes, format)?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    // These decoders hold a frame of their own beside the one that they fill.
    let own_frame = match format {
        Format::Webp | Format::Gif | Format::Tga => 4,
        Format::Hdr => colour.bytes_per_pixel(),
        _ => 0,
    };
    let bytes_per_pixel = f64::from(colour.bytes_per_pixel() + own_frame + u8::from(colour.has_alpha()));
    Ok(Outline { width, height, orientation: orientation(&mut decoder), bytes_per_pixel })
}

pub(super) fn read(bytes: &[u8], format: Format) -> Result<Raster, PictureError> {
    let mut decoder = open(bytes, format)?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let profile = decoder.icc_profile().ok().flatten().map(Profile::Icc);
    let orientation = orientation(&mut decoder);
    let coding = if is_lossy(bytes, format) { Coding::Lossy } else { Coding::Exact };

    let mut samples = vec![0; decoder.total_bytes() as usize];
    let damaged = decoder.read_image(&mut samples).is_err();
    // The rows before a fault are worth keeping, if there are any.
    if damaged && samples.iter().all(|&sample| sample == 0) {
        return Err(PictureError::Damaged);
    }
    let is_deep = colour.bytes_per_pixel() > colour.channel_count();
    let is_sensor_data = is_deep && narrow_in_place(&mut samples, colour, profile.is_some()) != White::FULL;
    // As in browsers, this comes before transparent pixels are laid on white.
    if let Some(levels) = png_levels(bytes, format).filter(|_| profile.is_none()) {
        let colours = usize::from(colour.channel_count() - u8::from(colour.has_alpha()));
        for pixel in samples.chunks_exact_mut(colour.channel_count().into()) {
            pixel[..colours].iter_mut().for_each(|sample| *sample = levels[usize::from(*sample)]);
        }
    }
    let (channels, alpha, samples) = match colour.channel_count() {
        1 => (Channels::Grey, None, samples),
        2 => (Channels::Grey, alpha_of::<2>(&samples), flatten::<2>(samples)),
        3 => (Channels::Rgb, None, samples),
        _ => (Channels::Rgb, alpha_of::<4>(&samples), flatten::<4>(samples)),
    };
    let has_more_frames = is_animated(bytes, format);
    let raster = Raster::new(width, height, channels, samples);
    Ok(Raster { alpha, profile, orientation, coding, is_deep, is_sensor_data, damaged, has_more_frames, ..raster })
}

/// Whether the header of a PNG file states 16 bits a sample.
pub(crate) fn is_deep_png(bytes: &[u8]) -> bool {
    matches!(chunks::of_png(bytes).next(), Some((b"IHDR", [_, _, _, _, _, _, _, _, 16, ..])))
}

/// A palette counts as lossy, as a photo does not fit in one.
fn is_lossy(bytes: &[u8], format: Format) -> bool {
    match format {
        Format::Gif | Format::Dds => true,
        Format::Webp => chunks::find(chunks::of_webp(bytes), b"VP8L").is_none(),
        Format::Png => chunks::find(chunks::of_png(bytes), b"PLTE").is_some(),
        _ => false,
    }
}

/// Each level in sRGB, under a PNG's `gAMA` chunk. As in browsers, a gamma near sRGB's is taken for that.
fn png_levels(bytes: &[u8], format: Format) -> Option<[u8; 256]> {
    const LIKE_SRGB: std::ops::RangeInclusive<u32> = 43_182..=47_727;
    let header = || chunks::of_png(bytes).take_while(|&(kind, _)| format == Format::Png && kind != b"IDAT");
    let gamma = u32::from_be_bytes(*chunks::find(header(), b"gAMA")?.first_chunk()?);
    let counts = gamma > 0 && !LIKE_SRGB.contains(&gamma) && chunks::find(header(), b"sRGB").is_none();
    counts.then(|| std::array::from_fn(|level| from_linear(libm::powf(level as f32 / 255.0, 1e5 / gamma as f32))))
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

/// Turns 16-bit or floating-point samples into bytes, and gives their white. A profile vouches for how dark they are.
fn narrow_in_place(samples: &mut Vec<u8>, colour: ColorType, has_profile: bool) -> White {
    let mut white = White::FULL;
    let per_pixel = usize::from(colour.channel_count());
    let count = samples.len() / usize::from(colour.bytes_per_pixel()) * per_pixel;
    if colour == ColorType::Rgb32F {
        (0..count).for_each(|index| samples[index] = from_linear(f32::from_ne_bytes(samples.as_chunks().0[index])));
    } else {
        let is_alpha = |index: usize| colour.has_alpha() && index % per_pixel == per_pixel - 1;
        let wide = |samples: &[u8], index: usize| u16::from_ne_bytes(samples.as_chunks().0[index]);
        let colours = (0..count).filter(|&index| !is_alpha(index)).map(|index| wide(samples, index));
        if !has_profile {
            white = White::of(colours);
        }
        for index in 0..count {
            samples[index] = if is_alpha(index) { White::FULL } else { white }.narrow(wide(samples, index));
        }
    }
    samples.truncate(count);
    white
}

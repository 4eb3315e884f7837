//! JPEG, decoded at the smallest scale that will do: by the skim where it can, and else by `zune-jpeg`.

use image::metadata::Orientation;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};
use zune_jpeg::{JpegDecoder, JpegScale};

use super::colour::{Channels, Profile};
use super::header::{Outline, upright_size};
use super::jpeg_segments::{Segments, exif, has_ordinary_frame, split_at_scan};
use super::raster::Raster;
use super::skim::skim;
use super::{Coding, MAX_SIDE, PictureError, Steps};

/// A decoder that has read the header.
struct Jpeg<'a> {
    decoder: JpegDecoder<ZCursor<&'a [u8]>>,
    width: u32,
    height: u32,
    space: ColorSpace,
}

impl<'a> Jpeg<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, PictureError> {
        let side = MAX_SIDE as usize;
        let options = DecoderOptions::default().set_max_width(side).set_max_height(side).set_strict_mode(false);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        decoder.decode_headers().map_err(|_| PictureError::Damaged)?;
        let ((width, height), space) =
            decoder.dimensions().zip(decoder.input_colorspace()).ok_or(PictureError::Damaged)?;
        Ok(Self { decoder, width: width as u32, height: height as u32, space })
    }

    /// The steps of the coefficients, turned as the picture will be.
    fn steps(&mut self, orientation: Orientation) -> Option<Steps> {
        use Orientation::{FlipHorizontal, FlipVertical, Rotate90, Rotate180, Rotate270, Rotate270FlipH};
        let tables = self.decoder.raw_output().quantization_tables()?;
        let [luma, chroma] = [tables.first()?, tables.last()?].map(|table| {
            std::array::from_fn(|index| {
                let (column, row) = upright_size(index as u32 % 8, index as u32 / 8, orientation);
                f32::from(table.values[(row * 8 + column) as usize].max(1))
            })
        });
        // The partial blocks are at the stored picture's right and bottom, which turning may bring to the left or the top.
        let (width, height) = upright_size(self.width, self.height, orientation);
        let starts_right = matches!(orientation, FlipHorizontal | Rotate90 | Rotate180 | Rotate270FlipH);
        let starts_below = matches!(orientation, FlipVertical | Rotate180 | Rotate270 | Rotate270FlipH);
        let origin = [u32::from(starts_right) * (width % 8), u32::from(starts_below) * (height % 8)];
        matches!(self.space, ColorSpace::Luma | ColorSpace::YCbCr).then_some(Steps { luma, chroma, origin })
    }

    fn channels(&self) -> Channels {
        match self.space {
            ColorSpace::Luma => Channels::Grey,
            ColorSpace::CMYK | ColorSpace::YCCK => Channels::Cmyk,
            _ => Channels::Rgb,
        }
    }

    /// The smallest scale that leaves a longer side of `least_side`, or `None` for the full size.
    fn scale(&self, least_side: u32) -> Option<JpegScale> {
        [JpegScale::Eighth, JpegScale::Quarter, JpegScale::Half].into_iter().find(|&scale| {
            self.decoder
                .scaled_dimensions(scale)
                .is_some_and(|(width, height)| width.max(height) >= least_side as usize)
        })
    }

    /// With `strict`, any fault in the coded data gives `None`; without, what is missing is grey.
    fn pixels(mut self, scale: Option<JpegScale>, strict: bool) -> Option<Raster> {
        let channels = self.channels();
        let space = match channels {
            Channels::Grey => ColorSpace::Luma,
            Channels::Rgb => ColorSpace::RGB,
            Channels::Cmyk => ColorSpace::CMYK,
        };
        let options = self.decoder.options().set_strict_mode(strict);
        self.decoder.set_options(options.jpeg_set_out_colorspace(space).jpeg_set_scale(scale));
        let mut samples = self.decoder.decode().ok()?;
        let (width, height) = self.decoder.output_dimensions()?;
        if channels == Channels::Cmyk {
            // JPEG files store inks inverted, after Adobe.
            samples.iter_mut().for_each(|sample| *sample = !*sample);
        }
        self.raster((width, height), scale, samples)
    }

    /// The picture at an eighth, if `file`, whose header this is, is an ordinary one.
    fn skimmed(&self, file: &[u8]) -> Option<Raster> {
        let (segments, coded) =
            split_at_scan(file).filter(|_| matches!(self.space, ColorSpace::Luma | ColorSpace::YCbCr))?;
        let size = self.decoder.scaled_dimensions(JpegScale::Eighth)?;
        self.raster(size, Some(JpegScale::Eighth), skim(segments.into_iter(), coded)?)
    }

    fn raster(&self, (width, height): (usize, usize), scale: Option<JpegScale>, samples: Vec<u8>) -> Option<Raster> {
        let channels = self.channels();
        let is_whole = samples.len() == width * height * channels as usize;
        let reduction = scale.map_or(1, JpegScale::denominator);
        let filled = |original: u32, reduced: usize| original as f32 / (reduced * reduction) as f32;
        let part = [0.0, 0.0, filled(self.width, width), filled(self.height, height)];
        is_whole.then(|| Raster { part, ..Raster::new(width as u32, height as u32, channels, samples) })
    }
}

fn orientation(bytes: &[u8]) -> Orientation {
    exif(bytes).and_then(Orientation::from_exif_chunk).unwrap_or(Orientation::NoTransforms)
}

pub(super) fn outline(bytes: &[u8], least_side: u32) -> Result<Outline, PictureError> {
    let mut jpeg = Jpeg::open(bytes)?;
    let (width, height, orientation) = (jpeg.width, jpeg.height, orientation(bytes));
    let channels = f64::from(jpeg.channels() as u8);
    let output = match jpeg.scale(least_side) {
        // Reduced planes are kept as 16-bit samples before they are packed.
        Some(scale) => 3.0 * channels / (scale.denominator() * scale.denominator()) as f64,
        None => channels,
    };
    let mut coefficients = 0.0;
    if jpeg.decoder.buffers_all_coefficients() == Some(true) {
        let planes = jpeg.decoder.raw_output().layout().into_iter().flatten();
        let samples: f64 = planes.map(|plane| plane.width as f64 * plane.height as f64).sum();
        // Sixteen bits for each coefficient, and one that says whether it is zero.
        coefficients = 2.125 * samples / (f64::from(width) * f64::from(height)).max(1.0);
    }
    Ok(Outline { width, height, orientation, bytes_per_pixel: output + coefficients })
}

pub(super) fn read(bytes: &[u8], least_side: u32) -> Result<Raster, PictureError> {
    let mut jpeg = Jpeg::open(bytes)?;
    let info = jpeg.decoder.info().ok_or(PictureError::Damaged)?;
    let (scale, orientation) = (jpeg.scale(least_side), orientation(bytes));
    let coding = jpeg.steps(orientation).map_or(Coding::Lossy, |steps| Coding::Rounded(steps.into()));
    let profile = jpeg.decoder.icc_profile().map(Profile::Icc);
    let is_ordinary_jpeg = has_ordinary_frame(bytes) && matches!(jpeg.space, ColorSpace::Luma | ColorSpace::YCbCr);

    let attempt = |file: &[u8], strict| Jpeg::open(file).ok()?.pixels(scale, strict);
    let progressive = info.sof.is_progressive().then(|| Segments::new(bytes));
    let skimmed = (scale == Some(JpegScale::Eighth)).then(|| jpeg.skimmed(bytes)).flatten();
    let sound = match &progressive {
        _ if skimmed.is_some() => skimmed,
        Some(segments) if !segments.has_end && !segments.has_every_scan(info.components.into()) => None,
        // At an eighth, a block is one pixel. Without the end marker, only the other scans tell if all is there.
        Some(segments) if segments.has_end && scale == Some(JpegScale::Eighth) => {
            attempt(&segments.without_detail(), true)
        }
        // Strict decoding also minds stray bytes and a missing end marker, which do no harm.
        _ => jpeg.pixels(scale, true).or_else(|| attempt(&Segments::new(bytes).tidied(), true)),
    };
    let damaged = sound.is_none();
    let raster = sound.or_else(|| attempt(bytes, false)).ok_or(PictureError::Damaged)?;
    Ok(Raster { profile, orientation, coding, damaged, is_ordinary_jpeg, ..raster })
}

#[cfg(all(test, not(target_arch = "wasm32")))]
pub(super) fn skimmed(file: &[u8]) -> Option<Vec<u8>> {
    Some(Jpeg::open(file).ok()?.skimmed(file)?.samples)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
pub(super) fn decoded_at_an_eighth(file: &[u8]) -> Option<Vec<u8>> {
    Some(Jpeg::open(file).ok()?.pixels(Some(JpegScale::Eighth), false)?.samples)
}

//! TIFF. The `tiff` crate decompresses the samples, and what they mean is worked out here.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use image::metadata::Orientation;
use tiff::decoder::{BufferLayoutPreference, ChunkType, Decoder, Limits};
use tiff::tags::{SampleFormat, Tag};
use tiff::{ColorType, TiffError, TiffUnsupportedError};

use super::colour::{Channels, Profile};
use super::depth::White;
use super::header::Outline;
use super::raster::Raster;
use super::tiff_directory::{Directory, PHOTOMETRIC};
use super::transparency::{alpha_of, on_white};
use super::{Coding, PictureError};

const PALETTE: usize = 3;

/// The file in a form that the `tiff` crate reads: a palette picture is passed off as grey, and a fax's bits are turned.
struct Adapted<'a> {
    file: Cursor<&'a [u8]>,
    /// Where the byte that says "palette" lies.
    palette_at: Option<u64>,
    /// Whether what is read now has the lowest bit of each byte first.
    is_reversed: bool,
}

impl Read for Adapted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const BLACK_IS_ZERO: u8 = 1;
        let offset = self.palette_at.and_then(|at| at.checked_sub(self.file.position()));
        let length = self.file.read(buffer)?;
        if let Some(offset) = offset.filter(|&offset| offset < length as u64) {
            buffer[offset as usize] = BLACK_IS_ZERO;
        }
        if self.is_reversed {
            buffer[..length].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        Ok(length)
    }
}

impl Seek for Adapted<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

impl From<TiffError> for PictureError {
    fn from(error: TiffError) -> Self {
        use tiff::tags::CompressionMethod::{Fax3, Huffman, JPEG};
        let TiffError::UnsupportedError(unsupported) = error else { return Self::Damaged };
        Self::Unsupported(match unsupported {
            TiffUnsupportedError::UnsupportedCompressionMethod(Fax3 | Huffman) => "TIFF with Group 3 fax compression",
            TiffUnsupportedError::UnsupportedCompressionMethod(JPEG) => "TIFF with old-style JPEG compression",
            TiffUnsupportedError::UnsupportedCompressionMethod(_) => "TIFF with a rare compression",
            _ => "TIFF with a rare colour model",
        })
    }
}

/// A decoder that has read the first directory.
struct Tiff<'a> {
    decoder: Decoder<Adapted<'a>>,
    width: u32,
    height: u32,
    colour: ColorType,
    has_palette: bool,
    orientation: Orientation,
}

impl<'a> Tiff<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, PictureError> {
        let palette = Directory::first(bytes).filter(|directory| directory.value(PHOTOMETRIC) == Some(PALETTE));
        let place = palette.and_then(|directory| directory.place(PHOTOMETRIC));
        let palette_at =
            place.and_then(|(at, length)| (at..at + length).find(|&at| bytes[at] != 0)).map(|at| at as u64);
        let mut limits = Limits::default();
        // A picture may be one strip; its size has been checked by then.
        limits.intermediate_buffer_size = bytes.len();
        let mut decoder =
            Decoder::new(Adapted { file: Cursor::new(bytes), palette_at, is_reversed: false })?.with_limits(limits);
        let ((width, height), colour) = (decoder.dimensions()?, decoder.colortype()?);
        let orientation = decoder.get_tag_unsigned(Tag::Orientation).ok().and_then(Orientation::from_exif);
        let orientation = orientation.unwrap_or(Orientation::NoTransforms);
        Ok(Self { decoder, width, height, colour, has_palette: palette_at.is_some(), orientation })
    }

    /// What the samples before any alpha mean.
    fn channels(&self) -> Result<Channels, PictureError> {
        match self.colour {
            ColorType::Gray(_) | ColorType::GrayA(_) | ColorType::Multiband { .. } => Ok(Channels::Grey),
            ColorType::RGB(_) | ColorType::RGBA(_) | ColorType::YCbCr(_) => Ok(Channels::Rgb),
            ColorType::CMYK(_) | ColorType::CMYKA(_) => Ok(Channels::Cmyk),
            _ => Err(PictureError::Unsupported("TIFF in Lab colour")),
        }
    }

    /// The colour of each sample value, as [`Samples`] scales it.
    fn palette(&mut self) -> Result<Vec<[u8; 3]>, PictureError> {
        let map = self.decoder.get_tag_u16_vec(Tag::ColorMap)?;
        let count = Some(map.len() / 3).filter(|&count| count > 0).ok_or(PictureError::Damaged)?;
        let colour = |index: usize| [0, 1, 2].map(|channel| White::FULL.narrow(map[channel * count + index]));
        Ok((0..256).map(|value| colour((value * (count - 1) + 127) / 255)).collect())
    }
}

/// Decompressed samples of any depth, interleaved or in planes.
struct Samples {
    bytes: Vec<u8>,
    layout: BufferLayoutPreference,
    bits: usize,
    per_pixel: usize,
    /// The channels that are colours, and not alpha.
    colours: usize,
    /// What is white in those, if they have 16 bits.
    white: White,
}

impl Samples {
    /// The bytes from one sample on, and the bit of the first at which it starts.
    fn locate(&self, x: usize, y: usize, channel: usize) -> (&[u8], usize) {
        let [row_stride, plane_stride] =
            [self.layout.row_stride, self.layout.plane_stride].map(|s| s.map_or(0, usize::from));
        let (plane, index) = if self.layout.planes > 1 { (channel, x) } else { (0, x * self.per_pixel + channel) };
        let bit = index * self.bits;
        (self.bytes.get(plane * plane_stride + y * row_stride + bit / 8..).unwrap_or_default(), bit % 8)
    }

    /// The white that 16-bit colours suggest.
    fn find_white(&self, width: usize, height: usize) -> White {
        let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let colours = pixels.flat_map(|(x, y)| (0..self.colours).map(move |channel| self.locate(x, y, channel).0));
        White::of(colours.filter_map(|bytes| bytes.first_chunk().copied().map(u16::from_ne_bytes)))
    }

    /// One sample, scaled to 8 bits.
    fn get(&self, x: usize, y: usize, channel: usize) -> u8 {
        let (bytes, bit) = self.locate(x, y, channel);
        let white = if channel < self.colours { self.white } else { White::FULL };
        match (self.bits, bytes) {
            (8, &[byte, ..]) => byte,
            (16, &[a, b, ..]) => white.narrow(u16::from_ne_bytes([a, b])),
            (32, &[a, b, c, d, ..]) => (f32::from_ne_bytes([a, b, c, d]) * 255.0).round() as u8,
            (1 | 2 | 4, &[byte, ..]) => (byte << bit >> (8 - self.bits)) * (255 / ((1 << self.bits) - 1)),
            _ => 0,
        }
    }
}

pub(super) fn outline(bytes: &[u8]) -> Result<Outline, PictureError> {
    let tiff = Tiff::open(bytes)?;
    let stored = f64::from(tiff.colour.bit_depth()) * f64::from(tiff.colour.num_samples()) / 8.0;
    let channels = if tiff.has_palette { Channels::Rgb } else { tiff.channels()? };
    let alpha = if tiff.colour.num_samples() > channels as u16 { 2.0 } else { 0.0 };
    let bytes_per_pixel = stored + f64::from(channels as u8) + alpha;
    Ok(Outline { width: tiff.width, height: tiff.height, orientation: tiff.orientation, bytes_per_pixel })
}

/// Whether the header states 16 bits a sample.
pub(super) fn is_deep(bytes: &[u8]) -> bool {
    Tiff::open(bytes).is_ok_and(|tiff| tiff.colour.bit_depth() == 16)
}

pub(super) fn read(bytes: &[u8]) -> Result<Raster, PictureError> {
    const LOWEST_BIT_FIRST: u16 = 2;
    const JPEG_COMPRESSION: u16 = 7;
    let mut tiff = Tiff::open(bytes)?;
    let (stored, layout) = (tiff.channels()?, tiff.decoder.image_buffer_layout()?);
    let (bits, per_pixel) = (usize::from(tiff.colour.bit_depth()), usize::from(tiff.colour.num_samples()));
    if !matches!((layout.sample_format, bits), (SampleFormat::Uint, 1 | 2 | 4 | 8 | 16) | (SampleFormat::IEEEFP, 32)) {
        return Err(PictureError::Unsupported("TIFF with a rare sample type"));
    }
    if layout.planes > 1 && tiff.decoder.get_chunk_type() == ChunkType::Tile {
        // The `tiff` crate panics on these.
        return Err(PictureError::Unsupported("TIFF in tiled planes"));
    }
    let mut samples = Samples {
        bytes: vec![0; layout.complete_len],
        layout,
        bits,
        per_pixel,
        colours: stored as usize,
        white: White::FULL,
    };
    tiff.decoder.inner().is_reversed = tiff.decoder.get_tag_unsigned(Tag::FillOrder).ok() == Some(LOWEST_BIT_FIRST);
    tiff.decoder.read_image_bytes(&mut samples.bytes)?;
    tiff.decoder.inner().is_reversed = false;

    let profile = tiff.decoder.get_tag_u8_vec(Tag::IccProfile).ok().map(Profile::Icc);
    // A profile vouches for how dark the samples are, and little ink is no fault.
    if bits == 16 && profile.is_none() && stored != Channels::Cmyk && !tiff.has_palette {
        samples.white = samples.find_white(tiff.width as usize, tiff.height as usize);
    }
    let is_sensor_data = samples.white != White::FULL;
    let channels = if tiff.has_palette { Channels::Rgb } else { stored };
    let (flat, alphas) = flatten(&mut tiff, samples, channels)?;
    let (orientation, has_more_frames) = (tiff.orientation, tiff.decoder.more_images());
    let is_lossy = tiff.has_palette || tiff.decoder.get_tag_unsigned(Tag::Compression).ok() == Some(JPEG_COMPRESSION);
    let coding = if is_lossy { Coding::Lossy } else { Coding::Exact };
    let raster = Raster::new(tiff.width, tiff.height, channels, flat);
    Ok(Raster {
        alpha: alpha_of::<1>(&alphas),
        profile,
        orientation,
        coding,
        is_deep: bits > 8,
        is_sensor_data,
        has_more_frames,
        ..raster
    })
}

/// The picture as opaque bytes of `channels`, and its alpha if it has any.
fn flatten(tiff: &mut Tiff, samples: Samples, channels: Channels) -> Result<(Vec<u8>, Vec<u8>), PictureError> {
    const PREMULTIPLIED: u16 = 1;
    let length = tiff.width as usize * tiff.height as usize * channels as usize;
    let is_plain = !tiff.has_palette && matches!(tiff.colour, ColorType::RGB(8) | ColorType::Gray(8));
    if is_plain && samples.layout.planes == 1 && samples.bytes.len() == length {
        return Ok((samples.bytes, Vec::new()));
    }
    let palette = if tiff.has_palette { Some(tiff.palette()?) } else { None };
    let extra = tiff.decoder.get_tag_u16_vec(Tag::ExtraSamples).ok().and_then(|kinds| kinds.first().copied());
    let has_alpha = samples.per_pixel > samples.colours && extra != Some(0);
    let mut flat = Vec::with_capacity(length);
    let mut alphas = Vec::new();
    for y in 0..tiff.height as usize {
        for x in 0..tiff.width as usize {
            let mut pixel = [0; 4];
            (0..samples.colours).for_each(|channel| pixel[channel] = samples.get(x, y, channel));
            if let Some(palette) = &palette {
                let colour = palette[usize::from(pixel[0])];
                pixel[..3].copy_from_slice(&colour);
            } else if let ColorType::YCbCr(_) = tiff.colour {
                pixel = from_ycbcr(pixel);
            }
            if has_alpha {
                let alpha = samples.get(x, y, samples.colours);
                alphas.push(alpha);
                pixel = match (channels, extra == Some(PREMULTIPLIED)) {
                    (Channels::Cmyk, true) => pixel,
                    (Channels::Cmyk, false) => inks_on_white(pixel, alpha),
                    (_, true) => pixel.map(|sample| sample.saturating_add(255 - alpha)),
                    (_, false) => pixel.map(|sample| on_white(sample, alpha)),
                };
            }
            flat.extend_from_slice(&pixel[..channels as usize]);
        }
    }
    Ok((flat, alphas))
}

/// RGB from full-range YCbCr, which is what JPEG compression leaves in a TIFF.
fn from_ycbcr([luma, blue, red, _]: [u8; 4]) -> [u8; 4] {
    let (luma, blue, red) = (f32::from(luma) + 0.5, f32::from(blue) - 128.0, f32::from(red) - 128.0);
    [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue, 0.0].map(|value| value as u8)
}

/// Thins inks so that the light that they leave is blended with white. Colour under black shows less than its share.
fn inks_on_white(inks: [u8; 4], alpha: u8) -> [u8; 4] {
    let [cyan, magenta, yellow, black] = inks.map(|ink| u32::from(!on_white(!ink, alpha)));
    let shown = |ink: u32| ink * u32::from(!inks[3]) / (255 - black).max(1);
    [shown(cyan), shown(magenta), shown(yellow), black].map(|ink| ink as u8)
}

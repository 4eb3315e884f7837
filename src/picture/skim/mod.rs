//! An ordinary baseline JPEG at an eighth of its size, without decoding its detail.
//!
//! At that size a block of 8x8 pixels is one pixel: its first (DC) coefficient. The codes of the other 63 (AC) still
//! have to be passed to find the next block, but not read, so one look-up can step over several of them.
//!
//! The pixels are exactly those of `zune-jpeg`, which decodes every file that this declines.

mod blocks;
mod frame;
mod huffman;
mod stream;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use self::frame::Frame;
use self::stream::{Scan, Stream};

/// The samples of the reduced picture: grey, or RGB for a file in YCbCr. `None` if anything is irregular.
///
/// `segments` are the markers and parameters up to the first scan's, and `coded` is the rest of the file.
pub fn skim<'a>(segments: impl Iterator<Item = (u8, &'a [u8])>, coded: &[u8]) -> Option<Vec<u8>> {
    let frame = Frame::read(segments)?;
    let [across, down] = frame.luma_blocks;
    let (width, height) = (frame.width.div_ceil(8), frame.height.div_ceil(8));
    let (columns, rows) = (width.div_ceil(across), height.div_ceil(down));
    // Every block takes two bits or more, which keeps a false header from claiming memory.
    if columns * rows > 4 * coded.len() {
        return None;
    }
    let scan = Scan::new(coded)?;
    let mut units = vec![Unit::default(); columns * rows];
    let interval = if frame.restart_interval == 0 { units.len() } else { frame.restart_interval };
    let mut streams = scan.intervals();
    let mut last: Option<Stream> = None;
    for units in units.chunks_mut(interval) {
        if last.is_some_and(|stream| !stream.is_used_up()) {
            return None;
        }
        last = Some(read_units(&frame, streams.next()?, units)?);
    }
    if streams.next().is_some() {
        return None;
    }
    let channels = frame.components.len();
    let mut samples = vec![0; width * height * channels];
    for (y, line) in samples.chunks_exact_mut(width * channels).enumerate() {
        let (units, first) = (&units[y / down * columns..][..columns], y % down * across);
        match (channels, across) {
            (1, _) => line.iter_mut().zip(units).for_each(|(sample, unit)| *sample = unit[0][0]),
            (_, 1) => paint::<1>(line.as_chunks_mut().0, units, first),
            _ => paint::<2>(line.as_chunks_mut().0, units, first),
        }
    }
    Some(samples)
}

/// A minimum coded unit: for each component, up to four pixels in reading order.
type Unit = [[u8; 4]; 3];

/// Reads the `units` of one restart interval, and gives the place after them.
#[inline(never)]
fn read_units<'a>(frame: &Frame, mut stream: Stream<'a>, units: &mut [Unit]) -> Option<Stream<'a>> {
    let luma_blocks = frame.luma_blocks[0] * frame.luma_blocks[1];
    let (luma, chromas) = frame.components.split_first()?;
    // The components' last DC values.
    let (mut luma_level, mut chroma_levels) = (0, [0; 2]);
    for [lumas, others @ ..] in units {
        for sample in lumas.iter_mut().take(luma_blocks) {
            *sample = blocks::mean(luma, &mut stream, &mut luma_level)?;
        }
        for ((samples, chroma), level) in others.iter_mut().zip(chromas).zip(&mut chroma_levels) {
            // A chroma block that lies over four pixels gives each its own value, as in libjpeg.
            *samples = match luma_blocks {
                4 => blocks::quarters(chroma, &mut stream, level)?,
                _ => [blocks::mean(chroma, &mut stream, level)?; 4],
            };
        }
        if !stream.is_inside() {
            return None;
        }
    }
    Some(stream)
}

/// Fills a `line` with `ACROSS` pixels of each unit, from its `first`.
fn paint<const ACROSS: usize>(line: &mut [[u8; 3]], units: &[Unit], first: usize) {
    for (pixels, unit) in line.chunks_mut(ACROSS).zip(units) {
        for (pixel, place) in pixels.iter_mut().zip(first..) {
            *pixel = to_rgb(unit.map(|samples| samples[place % 4]));
        }
    }
}

/// JFIF's conversion, with 16 bits of fraction.
#[inline(always)]
fn to_rgb([luma, blue, red]: [u8; 3]) -> [u8; 3] {
    let (blue, red) = (i32::from(blue) - 128, i32::from(red) - 128);
    let offsets = [91_881 * red, -22_554 * blue - 46_802 * red, 116_130 * blue];
    offsets.map(|offset| (i32::from(luma) + ((offset + 32_768) >> 16)).clamp(0, 255) as u8)
}

//! An ordinary baseline JPEG at an eighth of its size, without decoding its detail.
//!
//! At that size a block of 8x8 pixels is one pixel: its first (DC) coefficient. The codes of the other 63 (AC) still
//! have to be passed to find the next block, but not read, so one look-up can step over several of them.
//!
//! The pixels are exactly those of `zune-jpeg`, which decodes every file that this declines.

mod blocks;
mod colour;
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
// A browser optimises a hot function as a whole, so each hot loop stays out of its large callers.
#[inline(never)]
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
    if frame.components.len() == 1 {
        return Some(units.iter().map(|unit| unit[0][0]).collect());
    }
    let spread = if across == 1 { spread::<1> } else { spread::<2> };
    let fill =
        |y: usize, lines: [&mut [u8]; 3]| spread(&units[y / down * columns..][..columns], y % down * across, lines);
    Some(colour::painted(width, height, fill))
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

/// Fills each component's line with `ACROSS` pixels of each unit, from its `first`.
#[inline(never)]
fn spread<const ACROSS: usize>(units: &[Unit], first: usize, lines: [&mut [u8]; 3]) {
    let [lumas, blues, reds] = lines.map(|line| line.as_chunks_mut::<ACROSS>().0);
    let first = first.min(4 - ACROSS);
    for (((unit, luma), blue), red) in units.iter().zip(lumas).zip(blues).zip(reds) {
        luma.copy_from_slice(&unit[0][first..][..ACROSS]);
        blue.copy_from_slice(&unit[1][first..][..ACROSS]);
        red.copy_from_slice(&unit[2][first..][..ACROSS]);
    }
}

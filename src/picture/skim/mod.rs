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

use self::frame::{Component, Frame};
use self::stream::Stream;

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
    let mut stream = Stream::new(coded)?;
    let mut levels = [0; 3];
    let mut strip = vec![[0; 3]; columns * across * down];
    let mut samples = Vec::with_capacity(width * height * frame.components.len());
    for row in 0..rows {
        for column in 0..columns {
            let unit = row * columns + column;
            if unit > 0 && unit.is_multiple_of(frame.restart_interval) {
                stream.restart()?;
                levels = [0; 3];
            }
            let pixels = read_unit(&frame, &mut stream, &mut levels)?;
            for (place, pixel) in pixels.into_iter().take(across * down).enumerate() {
                strip[(place / across * columns + column) * across + place % across] = pixel;
            }
        }
        for line in strip.chunks(columns * across).take(height - row * down) {
            match frame.components.len() {
                1 => samples.extend(line[..width].iter().map(|[luma, ..]| luma)),
                _ => line[..width].iter().for_each(|pixel| samples.extend(to_rgb(*pixel))),
            }
        }
    }
    stream.is_at_last_interval().then_some(samples)
}

/// One minimum coded unit, as up to four pixels in reading order. `levels` are the components' last DC values.
#[inline(always)]
fn read_unit(frame: &Frame, stream: &mut Stream, levels: &mut [i32; 3]) -> Option<[[u8; 3]; 4]> {
    let (luma, chromas): (&Component, &[Component]) = frame.components.split_first()?;
    let mut pixels = [[0; 3]; 4];
    let luma_blocks = frame.luma_blocks[0] * frame.luma_blocks[1];
    for pixel in pixels.iter_mut().take(luma_blocks) {
        pixel[0] = blocks::mean(luma, stream, &mut levels[0])?;
    }
    for (channel, chroma) in (1..3).zip(chromas) {
        // A chroma block that lies over four pixels gives each its own value, as in libjpeg.
        let values = match luma_blocks {
            4 => blocks::quarters(chroma, stream, &mut levels[channel])?,
            _ => [blocks::mean(chroma, stream, &mut levels[channel])?; 4],
        };
        pixels.iter_mut().zip(values).for_each(|(pixel, value)| pixel[channel] = value);
    }
    stream.is_inside().then_some(pixels)
}

/// JFIF's conversion, with 16 bits of fraction.
#[inline(always)]
fn to_rgb([luma, blue, red]: [u8; 3]) -> [u8; 3] {
    let (blue, red) = (i32::from(blue) - 128, i32::from(red) - 128);
    let offsets = [91_881 * red, -22_554 * blue - 46_802 * red, 116_130 * blue];
    offsets.map(|offset| (i32::from(luma) + ((offset + 32_768) >> 16)).clamp(0, 255) as u8)
}

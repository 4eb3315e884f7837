//! From JPEG's luma and chroma to RGB, sixteen pixels at a time.

use std::array::from_fn;

use bytemuck::cast;
use wide::{ShuffleExt, i16x8, i32x4, u8x16};

const PIXELS: usize = 16;

/// For each byte of 16 RGB pixels, its place among their 16 reds, 16 greens and 16 blues.
const INTERLEAVED: [u8; 3 * PIXELS] = {
    let (mut places, mut byte) = ([0; 3 * PIXELS], 0);
    while byte < places.len() {
        places[byte] = (byte % 3 * PIXELS + byte / 3) as u8;
        byte += 1;
    }
    places
};

/// The RGB samples of a picture. `fill` writes a row's luma, blue and red, into lines of its width or a little more.
#[inline]
pub fn painted(width: usize, height: usize, mut fill: impl FnMut(usize, [&mut [u8]; 3])) -> Vec<u8> {
    let mut lines: [Vec<u8x16>; 3] = from_fn(|_| vec![u8x16::ZERO; width.div_ceil(PIXELS)]);
    // A row's last pixels spill into the next row, which is painted after it.
    let mut samples = vec![0; 3 * (width * height + PIXELS)];
    for y in 0..height {
        fill(y, lines.each_mut().map(|line| bytemuck::cast_slice_mut(line)));
        paint_row(&lines, &mut samples[3 * width * y..]);
    }
    samples.truncate(3 * width * height);
    samples
}

#[inline(never)]
fn paint_row([lumas, blues, reds]: &[Vec<u8x16>; 3], row: &mut [u8]) {
    // As constants, V8 would build each mask anew in every step.
    let masks = std::hint::black_box(cast::<_, [u8x16; 3]>(INTERLEAVED));
    for (((&luma, &blue), &red), pixels) in lumas.iter().zip(blues).zip(reds).zip(row.as_chunks_mut().0) {
        let low = to_rgb([luma, blue, red].map(i16x8::from_u8x16_low));
        let high = to_rgb([luma, blue, red].map(i16x8::from_u8x16_high));
        let channels: [u8x16; 3] = from_fn(|channel| u8x16::narrow_i16x8(low[channel], high[channel]));
        *pixels = cast::<_, [u8; 3 * PIXELS]>(masks.map(|places| channels.shuffle(places)));
    }
}

/// JFIF's conversion. Its factors are in units of 2^-15, less the whole number that is added beside them.
#[inline(always)]
fn to_rgb([luma, blue, red]: [i16x8; 3]) -> [i16x8; 3] {
    let (blue, red) = (blue - 128, red - 128);
    let loss = |pairs: i16x8| (pairs.dot(cast([[11_277i16, 23_401]; 4])) + i32x4::splat(16_383)) >> 15;
    let green_loss = i16x8::from_i32x8_saturate(cast([blue.interleave_low(red), blue.interleave_high(red)].map(loss)));
    [luma + red + red.mul_scale_round_n(13_173), luma - green_loss, luma + blue + blue.mul_scale_round_n(25_297)]
}

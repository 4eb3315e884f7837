//! The usual baseline: a colour histogram with 16 hues, 4 saturations and 4 values.

use crate::picture::Picture;

/// The number of bins.
pub const BINS: usize = 256;

/// The square root of each bin's share, so that Euclidean distance is the Hellinger distance.
pub fn describe(picture: &Picture) -> Vec<f32> {
    let mut counts = [0u32; BINS];
    // Bins first, counts after: the first loop has no stores that depend on each other.
    let bins: Vec<u8> = picture.pixels().iter().map(|pixel| bin(*pixel)).collect();
    bins.iter().for_each(|bin| counts[usize::from(*bin)] += 1);
    counts.iter().map(|count| (*count as f32 / bins.len() as f32).sqrt()).collect()
}

#[inline]
fn bin(pixel: [u8; 3]) -> u8 {
    let [red, green, blue] = pixel.map(i32::from);
    let value = red.max(green).max(blue);
    let range = value - red.min(green).min(blue);
    // The hue in sixths of the circle, times the range.
    let sixths = if value == red {
        green - blue + 6 * range
    } else if value == green {
        blue - red + 2 * range
    } else {
        red - green + 4 * range
    };
    let hue = (8 * sixths / (3 * range).max(1)) & 15;
    let saturation = i32::from(4 * range >= value) + i32::from(2 * range >= value) + i32::from(4 * range >= 3 * value);
    (hue * 16 + saturation * i32::from(value > 0) * 4 + value / 64) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_white_red_and_blue_fall_in_their_bins() {
        assert_eq!([[0; 3], [255; 3], [255, 0, 0], [0, 0, 255]].map(bin), [0, 3, 15, 10 * 16 + 15]);
    }
}

//! From sRGB to CIELAB, in which equal distances look about equally different.

use std::sync::LazyLock;

use wide::f32x4;

/// Entries in the table of the cube root, less one.
const STEPS: usize = 8191;

/// Linear red, green and blue as X, Y and Z, each relative to the D65 white.
const PRIMARIES: [[f32; 4]; 3] =
    [[0.433_95, 0.212_67, 0.017_76, 0.0], [0.376_21, 0.715_16, 0.109_48, 0.0], [0.189_84, 0.072_17, 0.872_76, 0.0]];

struct Tables {
    /// For each channel and level, its share of X, Y and Z, in steps of `roots`.
    shares: [[f32x4; 256]; 3],
    roots: Vec<f32>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let linear = |level: f32| if level <= 0.04045 { level / 12.92 } else { libm::powf((level + 0.055) / 1.055, 2.4) };
    let root = |t: f32| if t > 0.008_856 { libm::cbrtf(t) } else { 7.787 * t + 16.0 / 116.0 };
    let levels: [f32; 256] = std::array::from_fn(|level| linear(level as f32 / 255.0) * STEPS as f32);
    Tables {
        shares: PRIMARIES.map(|primary| levels.map(|level| f32x4::from(primary) * level)),
        roots: (0..=STEPS).map(|step| root(step as f32 / STEPS as f32)).collect(),
    }
});

/// L, a and b of each pixel.
pub fn from_srgb(pixels: &[[u8; 3]]) -> Vec<[f32; 3]> {
    let Tables { shares: [reds, greens, blues], roots } = &*TABLES;
    let convert = |&[red, green, blue]: &[u8; 3]| {
        let xyz = reds[usize::from(red)] + greens[usize::from(green)] + blues[usize::from(blue)];
        // Adding 2^23 leaves the nearest integer in the low bits.
        let [x, y, z, _] = (xyz + 8_388_608.0).to_array().map(|step| roots[step.to_bits() as usize & STEPS]);
        [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
    };
    pixels.iter().map(convert).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn black_white_and_red_have_their_textbook_values() {
        let expected = [[0.0, 0.0, 0.0], [100.0, 0.0, 0.0], [53.24, 80.09, 67.2]];
        let found = super::from_srgb(&[[0; 3], [255; 3], [255, 0, 0]]);
        assert!(
            found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 0.2),
            "{found:?}"
        );
    }
}

//! A small grey picture in floating point.

use wide::f32x4;

use super::alignment::{Symmetry, extent};
use crate::picture::Picture;

/// Brightness from 0 to 255, in reading order.
#[derive(Clone)]
pub struct Plane {
    pub width: usize,
    pub values: Vec<f32>,
}

/// The brightness of a colour, weighted as in JPEG, which keeps it sharper than the rest.
pub fn luma([red, green, blue]: [u8; 3]) -> f32 {
    (77 * i32::from(red) + 150 * i32::from(green) + 29 * i32::from(blue)) as f32 / 256.0
}

/// The same with JPEG's exact weights, for retracing its rounding. Stored signatures rest on the rounded ones.
pub fn exact_luma([red, green, blue]: [u8; 3]) -> f32 {
    0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)
}

impl Plane {
    pub fn new(picture: &Picture) -> Self {
        Self { width: picture.width() as usize, values: picture.pixels().iter().map(|&pixel| luma(pixel)).collect() }
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width..][..self.width]
    }

    /// The values from column `x` of row `y` on.
    #[inline]
    pub fn four(&self, x: usize, y: usize) -> f32x4 {
        f32x4::from(*self.values[y * self.width + x..].first_chunk::<4>().expect("the row is long enough"))
    }

    /// The mean and the standard deviation.
    pub fn spread(&self) -> (f32, f32) {
        let count = self.values.len() as f32;
        let mean = self.values.iter().sum::<f32>() / count;
        (mean, (self.values.iter().map(|value| (value - mean) * (value - mean)).sum::<f32>() / count).sqrt())
    }

    pub fn turned(&self, symmetry: Symmetry) -> Self {
        Self { width: symmetry.size((self.width, self.height())).0, values: symmetry.apply(&self.values, self.width) }
    }

    /// The square of `side` pixels whose corner is in column `x` of row `y`.
    pub fn block(&self, x: usize, y: usize, side: usize) -> Self {
        Self { width: side, values: (y..y + side).map(|y| &self.row(y)[x..x + side]).collect::<Vec<_>>().concat() }
    }

    /// The means of blocks of 2x2.
    pub fn halved(&self) -> Self {
        let mut values = Vec::with_capacity(self.values.len() / 4);
        for y in 0..self.height() / 2 {
            let pairs = self.row(2 * y).as_chunks().0.iter().zip(self.row(2 * y + 1).as_chunks().0);
            values.extend(pairs.map(|([a, b], [c, d])| (a + b + c + d) / 4.0));
        }
        Self { width: self.width / 2, values }
    }

    /// Smoothed with the weights 1, 2, 1 across and down.
    pub fn blurred(&self) -> Self {
        let (width, height) = (self.width, self.height());
        let mut values = Vec::with_capacity(self.values.len());
        let mut sums = vec![0.0; width + 2];
        for y in 0..height {
            let (above, below) = (self.row(y.saturating_sub(1)), self.row((y + 1).min(height - 1)));
            for (sum, ((above, here), below)) in sums[1..].iter_mut().zip(above.iter().zip(self.row(y)).zip(below)) {
                *sum = above + 2.0 * here + below;
            }
            (sums[0], sums[width + 1]) = (sums[1], sums[width]);
            values.extend(sums.windows(3).map(|three| (three[0] + 2.0 * three[1] + three[2]) / 16.0));
        }
        Self { width, values }
    }

    /// A `part` of a square plane, enlarged to the plane's own size by bilinear interpolation.
    pub fn zoomed(&self, part: [f32; 4]) -> Self {
        let side = self.width;
        let tap = |axis: usize, index: usize| {
            let place = part[axis] * side as f32 + (index as f32 + 0.5) * extent(part, axis) - 0.5;
            let before = (place as usize).min(side - 2);
            (before, (place - before as f32).clamp(0.0, 1.0))
        };
        let columns: Vec<(usize, f32)> = (0..side).map(|x| tap(0, x)).collect();
        let (mut values, mut line) = (Vec::with_capacity(side * side), vec![0.0; side]);
        for (y, weight) in (0..side).map(|y| tap(1, y)) {
            for (value, (upper, lower)) in line.iter_mut().zip(self.row(y).iter().zip(self.row(y + 1))) {
                *value = upper + (lower - upper) * weight;
            }
            values.extend(columns.iter().map(|&(x, weight)| line[x] + (line[x + 1] - line[x]) * weight));
        }
        Self { width: side, values }
    }
}

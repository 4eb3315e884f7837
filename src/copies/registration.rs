//! Measuring how far two nearly aligned planes are still apart (Lucas and Kanade's method).
//!
//! For a small drift, `first` is about `gain * (second + slope of second * drift) + offset`. The drift is a shift and a
//! stretch along each axis, so all six unknowns come from one linear regression.

use wide::f32x4;

use super::plane::Plane;

const UNKNOWNS: usize = 6;
/// The regression's inputs, and `first` after them.
const TERMS: usize = UNKNOWNS + 1;

/// The outcome of one regression.
pub struct Fit {
    /// How far the left, top, right and bottom edges of `second` should move, in fractions of its sides.
    pub drift: [f32; 4],
    /// The share of the variance of `first` that is expected to be unexplained after that move.
    pub unexplained: f32,
    /// The squared differences that gain and offset leave, and those that the move leaves too, per pixel.
    residuals: [f32; 2],
}

/// Fits planes of one size, at least 6 wide and 3 high. `None` if `second` is flat, or dark where `first` is light.
pub fn fit(first: &Plane, second: &Plane) -> Option<Fit> {
    let mut products = products(first, second);
    // Stripes say nothing of a drift along them. A little damping leaves it at zero.
    let damping = 1e-3 * (products[2][2] + products[4][4]) + 1e-3;
    (2..UNKNOWNS).for_each(|term| products[term][term] += damping);

    // Gaussian elimination, on the upper half of the symmetric matrix. Its corner is what the terms so far leave.
    let mut left_after = [0.0; UNKNOWNS];
    for pivot in 0..UNKNOWNS {
        for row in pivot + 1..TERMS {
            let (source, factor) = (products[pivot], products[pivot][row] / products[pivot][pivot]);
            (row..TERMS).for_each(|column| products[row][column] -= factor * source[column]);
        }
        left_after[pivot] = (products[UNKNOWNS][UNKNOWNS] / products[0][0]).max(0.0);
    }
    let mut solution = [0.0; UNKNOWNS];
    for row in (0..UNKNOWNS).rev() {
        let known: f32 = (row + 1..UNKNOWNS).map(|column| products[row][column] * solution[column]).sum();
        solution[row] = (products[row][UNKNOWNS] - known) / products[row][row];
    }

    let [_, gain, shift_x, stretch_x, shift_y, stretch_y] = solution;
    let (across, down) = (gain * first.width as f32, gain * first.height() as f32);
    let drift = [-1.0, 1.0].map(|end| [(shift_x + end * stretch_x) / across, (shift_y + end * stretch_y) / down]);
    let [variance, unmoved, .., moved] = left_after;
    let fit = Fit { drift: bytemuck::cast(drift), unexplained: moved / variance, residuals: [unmoved, moved] };
    (gain > 0.0 && variance > 0.0).then_some(fit)
}

/// The share of two planes' squared differences that goes away if each block may drift on its own.
///
/// Saving a picture moves nothing, whereas between two shots the camera or the subject always does.
pub fn motion(first: &Plane, second: &Plane) -> f32 {
    const BLOCK: usize = 16;
    /// Keeps the share low when the differences are mere rounding.
    const ROUNDING: f32 = 0.5;
    let corners =
        (0..first.height() / BLOCK).flat_map(|y| (0..first.width / BLOCK).map(move |x| (x * BLOCK, y * BLOCK)));
    let fits = corners.filter_map(|(x, y)| fit(&first.block(x, y, BLOCK), &second.block(x, y, BLOCK)));
    let (gone, all) = fits.fold((0.0, ROUNDING), |(gone, all), Fit { residuals: [unmoved, moved], .. }| {
        (gone + unmoved - moved, all + unmoved + ROUNDING)
    });
    gone / all
}

/// The upper half of the sums of the terms' products, over all pixels that have four neighbours.
fn products(first: &Plane, second: &Plane) -> [[f32; TERMS]; TERMS] {
    let (width, height) = (first.width, first.height());
    // Measuring from a level near the mean keeps the sums precise.
    let [first_level, second_level] = [first, second].map(|plane| plane.row(height / 2)[width / 2]);
    let mut sums = [[f32x4::ZERO; TERMS]; TERMS];
    for y in 1..height - 1 {
        let from_middle_y = (2 * y + 1) as f32 / height as f32 - 1.0;
        // The last four pixels of a row may overlap the four before them.
        for x in (1..width - 1).step_by(4).map(|x| x.min(width - 5)) {
            let from_middle_x = (f32x4::from([1.0, 3.0, 5.0, 7.0]) + (2 * x) as f32) * (1.0 / width as f32) - 1.0;
            let slope_x = (second.four(x + 1, y) - second.four(x - 1, y)) * 0.5;
            let slope_y = (second.four(x, y + 1) - second.four(x, y - 1)) * 0.5;
            let (value, goal) = (second.four(x, y) - second_level, first.four(x, y) - first_level);
            let terms = [f32x4::ONE, value, slope_x, slope_x * from_middle_x, slope_y, slope_y * from_middle_y, goal];
            for row in 0..TERMS {
                for column in row..TERMS {
                    sums[row][column] += terms[row] * terms[column];
                }
            }
        }
    }
    sums.map(|row| row.map(|sum| sum.to_array().iter().sum()))
}

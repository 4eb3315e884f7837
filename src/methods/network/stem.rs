//! The first convolution, 3x3 at stride 2, put as a 1x1 convolution of the picture's windows.

use crate::matrix::Matrix;
use crate::methods::tensors::Filters;
use crate::picture::Picture;

/// Pixels across and down that the network takes.
const INPUT_SIDE: usize = 224;
/// Windows across and down.
pub const SIDE: usize = INPUT_SIDE / 2;

/// ImageNet's mean and deviation of red, green and blue.
const MEANS: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATIONS: [f32; 3] = [0.229, 0.224, 0.225];

/// Integer steps in a level of 0 to 255: as fine as the limit on a row's length allows.
const STEPS: f32 = 32.0;
/// Samples in a line of a window.
const LINE: usize = 9;
/// A window's 27 samples, padded.
const WINDOW: usize = 32;

/// Reorders the filters from channel planes to the pixel order of [`cut_windows`], and folds in the deviations.
pub fn arrange(Filters { weights, biases }: Filters) -> Filters {
    let arranged = weights.chunks_exact(3 * LINE).flat_map(|filter| {
        let weight = move |sample: usize| filter[sample % 3 * 9 + sample / 3] / DEVIATIONS[sample % 3];
        (0..WINDOW).map(move |sample| if sample < 3 * LINE { weight(sample) } else { 0.0 })
    });
    Filters { weights: arranged.collect(), biases }
}

/// Fills `rows` with the windows of the picture, stretched to the network's size, less the mean colour.
pub fn cut_windows(picture: &Picture, rows: &mut Matrix) {
    const WIDTH: usize = 3 * (INPUT_SIDE + 1);
    let picture = picture.stretched(INPUT_SIDE as u32, INPUT_SIDE as u32);
    let means: [i16; 3 * INPUT_SIDE] = std::array::from_fn(|sample| (MEANS[sample % 3] * 255.0 * STEPS + 0.5) as i16);
    // At stride 2, windows reach past the top and the left only.
    let mut padded = vec![[0; WIDTH]; INPUT_SIDE + 1];
    for (line, samples) in padded[1..].iter_mut().zip(picture.rgb().chunks_exact(3 * INPUT_SIDE)) {
        for ((target, &sample), mean) in line[3..].iter_mut().zip(samples).zip(&means) {
            *target = i16::from(sample) * STEPS as i16 - mean;
        }
    }
    let windows = rows.overwrite(SIDE * SIDE, WINDOW, 1.0 / (255.0 * STEPS)).as_chunks_mut::<WINDOW>().0;
    for (windows, lines) in windows.chunks_exact_mut(SIDE).zip(padded.windows(3).step_by(2)) {
        for (x, window) in windows.iter_mut().enumerate() {
            // What is left in the padding meets weights of zero.
            for (target, line) in window.as_chunks_mut::<LINE>().0.iter_mut().zip(lines) {
                target.copy_from_slice(&line[6 * x..][..LINE]);
            }
        }
    }
}

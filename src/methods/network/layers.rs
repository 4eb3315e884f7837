//! The two kinds of convolution. Both work on eight channels at a time.

use bytemuck::cast;
use wide::{f32x4, f32x8};

use crate::matrix::{LANES, Matrix, Panel};
use crate::methods::tensors::Filters;

/// Outputs of a depthwise convolution computed at once. Every side in the network is a multiple of it.
const RUN: usize = 7;

/// What follows a convolution.
#[derive(Clone, Copy)]
pub enum Activation {
    Linear,
    Relu,
    HardSigmoid,
    HardSwish,
}

impl Activation {
    #[inline(always)]
    fn of(self, x: f32x8) -> f32x8 {
        let hard_sigmoid = || (x * (1.0 / 6.0) + 0.5).fast_max(f32x8::ZERO).fast_min(f32x8::ONE);
        match self {
            Self::Linear => x,
            Self::Relu => x.fast_max(f32x8::ZERO),
            Self::HardSigmoid => hard_sigmoid(),
            Self::HardSwish => x * hard_sigmoid(),
        }
    }
}

/// A 1x1 convolution: each pixel's channels times one matrix.
pub struct Pointwise {
    panels: Vec<Panel>,
    biases: Vec<[f32; LANES]>,
    activation: Activation,
}

impl Pointwise {
    pub fn new(Filters { weights, biases }: Filters, activation: Activation) -> Self {
        let panels = Matrix::new(&weights, weights.len() / biases.len()).panels();
        Self { panels, biases: biases.as_chunks().0.to_vec(), activation }
    }

    /// Output channels, in eights.
    pub fn groups(&self) -> usize {
        self.panels.len()
    }

    /// Gives `take` each pixel's number and its outputs in one group of channels.
    #[inline(always)]
    pub fn apply_group(&self, pixels: &Matrix, group: usize, mut take: impl FnMut(usize, f32x8)) {
        let (bias, activation) = (f32x8::from(self.biases[group]), self.activation);
        self.panels[group].multiply(
            pixels,
            #[inline(always)]
            |pixel, sums| take(pixel, activation.of(sums + bias)),
        );
    }

    /// Adds the outputs to `map`, which holds all channels of one pixel after another.
    pub fn add_to(&self, pixels: &Matrix, map: &mut [f32x8]) {
        let groups = self.groups();
        for group in 0..groups {
            self.apply_group(pixels, group, |pixel, outputs| map[pixel * groups + group] += outputs);
        }
    }

    /// The outputs for a single pixel.
    pub fn of_vector(&self, vector: &[f32x8]) -> Vec<f32x8> {
        let mut outputs = vec![f32x8::ZERO; self.groups()];
        self.add_to(&Matrix::new(bytemuck::cast_slice(vector), vector.len() * LANES), &mut outputs);
        outputs
    }
}

/// A convolution of each channel with its own square filter.
pub struct Depthwise {
    /// For each group of channels, the filter in reading order.
    taps: Vec<[f32x4; 2]>,
    biases: Vec<[f32; LANES]>,
    pub size: usize,
    pub stride: usize,
    activation: Activation,
}

impl Depthwise {
    pub fn new(Filters { weights, biases }: Filters, size: usize, stride: usize, activation: Activation) -> Self {
        let area = size * size;
        let taps = weights.chunks_exact(LANES * area).flat_map(|group| {
            (0..area).map(move |tap| cast(std::array::from_fn::<_, LANES, _>(|lane| group[lane * area + tap])))
        });
        Self { taps: taps.collect(), biases: biases.as_chunks().0.to_vec(), size, stride, activation }
    }

    /// Filters `plane`, one group of channels with a border of zeros, into that group's place in `map`, which is `side`
    /// pixels across. Returns the mean of the outputs.
    pub fn apply_group(&self, plane: &[f32x8], group: usize, side: usize, map: &mut [f32x8]) -> f32x8 {
        match (self.size, self.stride) {
            (3, 1) => self.convolve::<3, 1>(plane, group, side, map),
            (3, _) => self.convolve::<3, 2>(plane, group, side, map),
            (_, 1) => self.convolve::<5, 1>(plane, group, side, map),
            (_, _) => self.convolve::<5, 2>(plane, group, side, map),
        }
    }

    fn convolve<const SIZE: usize, const STRIDE: usize>(
        &self,
        plane: &[f32x8],
        group: usize,
        side: usize,
        map: &mut [f32x8],
    ) -> f32x8 {
        let plane: &[[f32x4; 2]] = bytemuck::cast_slice(plane);
        let (groups, bias) = (self.biases.len(), f32x8::from(self.biases[group]));
        let taps = &self.taps.as_chunks::<SIZE>().0[group * SIZE..][..SIZE];
        let width = side * STRIDE + SIZE - 1;
        let mut total = f32x8::ZERO;
        for y in 0..side {
            // Lines of the border add nothing.
            let top = y * STRIDE;
            let lines = (SIZE / 2).saturating_sub(top)..SIZE.min(width - SIZE / 2 - top);
            for x in (0..side).step_by(RUN) {
                let corner = &plane[(top + lines.start) * width + x * STRIDE..];
                let low = filter_run::<SIZE, STRIDE, 0>(corner, width, &taps[lines.clone()]);
                let high = filter_run::<SIZE, STRIDE, 1>(corner, width, &taps[lines.clone()]);
                for step in 0..RUN {
                    let outputs = self.activation.of(cast::<_, f32x8>([low[step], high[step]]) + bias);
                    map[(y * side + x + step) * groups + group] = outputs;
                    total += outputs;
                }
            }
        }
        total / (side * side) as f32
    }
}

/// [`RUN`] neighbouring outputs in one half of the channels, as both halves' sums would not fit the registers.
#[inline(always)]
fn filter_run<const SIZE: usize, const STRIDE: usize, const HALF: usize>(
    corner: &[[f32x4; 2]],
    width: usize,
    taps: &[[[f32x4; 2]; SIZE]],
) -> [f32x4; RUN] {
    let mut sums = [f32x4::ZERO; RUN];
    for (line, taps) in taps.iter().enumerate() {
        let inputs = &corner[line * width..][..(RUN - 1) * STRIDE + SIZE];
        for (step, sum) in sums.iter_mut().enumerate() {
            for (offset, tap) in taps.iter().enumerate() {
                *sum += inputs[step * STRIDE + offset][HALF] * tap[HALF];
            }
        }
    }
    sums
}

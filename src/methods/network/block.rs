//! The inverted residual block: expand the channels, filter each, weigh them, and project them down again.

use wide::f32x8;

use super::layers::{Depthwise, Pointwise};
use crate::matrix::{LANES, Matrix};

/// One block's layers.
pub struct Block {
    pub expand: Pointwise,
    pub depthwise: Depthwise,
    /// Squeeze and excitation: two layers from the channels' means to a weight for each channel.
    pub gate: Option<[Pointwise; 2]>,
    pub project: Pointwise,
}

/// The values on their way through the network. Kept between pictures, to spare the allocations.
#[derive(Default)]
pub struct Workspace {
    /// The input of the next 1x1 convolution.
    pub pixels: Matrix,
    /// Pixels across and down.
    pub side: usize,
    /// The last block's output.
    pub map: Vec<f32x8>,
    plane: Vec<f32x8>,
    /// Where each pixel lies in `plane`.
    places: Vec<usize>,
    filtered: Vec<f32x8>,
}

impl Block {
    /// Replaces the workspace's pixels by this block's output.
    pub fn apply(&self, work: &mut Workspace) {
        let means = self.expand_and_filter(work);
        let filtered = &mut work.filtered[..work.side * work.side * means.len()];
        if let Some([squeeze, excite]) = &self.gate {
            let weights = excite.of_vector(&squeeze.of_vector(&means));
            for pixel in filtered.chunks_exact_mut(weights.len()) {
                pixel.iter_mut().zip(&weights).for_each(|(value, weight)| *value *= *weight);
            }
        }
        work.pixels.refill(bytemuck::cast_slice(filtered), means.len() * LANES);

        // A block that keeps the shape adds to its input.
        let length = work.pixels.len() * self.project.groups();
        if self.depthwise.stride > 1 || work.map.len() != length {
            work.map.clear();
            work.map.resize(length, f32x8::ZERO);
        }
        self.project.add_to(&work.pixels, &mut work.map);
        work.pixels.refill(bytemuck::cast_slice(&work.map), self.project.groups() * LANES);
    }

    /// Takes one group of channels through both layers before the next, so that the expanded map, the largest of all,
    /// never leaves the cache. Returns each channel's mean.
    fn expand_and_filter(&self, work: &mut Workspace) -> Vec<f32x8> {
        let Workspace { pixels, side, plane, places, filtered, .. } = work;
        let (border, groups) = (self.depthwise.size / 2, self.expand.groups());
        let width = *side + 2 * border;
        plane.clear();
        plane.resize(width * width, f32x8::ZERO);
        places.clear();
        (border..width - border).for_each(|y| places.extend(y * width + border..(y + 1) * width - border));
        *side /= self.depthwise.stride;
        filtered.resize(filtered.len().max(*side * *side * groups), f32x8::ZERO);

        let (plane, places) = (plane.as_mut_slice(), places.as_slice());
        let filter = |group| {
            self.expand.apply_group(pixels, group, |pixel, outputs| plane[places[pixel]] = outputs);
            self.depthwise.apply_group(plane, group, *side, filtered)
        };
        (0..groups).map(filter).collect()
    }
}

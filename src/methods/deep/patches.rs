//! From a picture to its first tokens.

use wide::f32x8;

use super::{GRID, TOKEN, TOKENS, WIDTH};
use crate::matrix::{LANES, Matrix, Panel};
use crate::methods::NetworkError;
use crate::methods::tensors::Tensors;
use crate::picture::Picture;

/// Pixels along each side of a patch.
const SIDE: usize = 14;
/// Values in a patch.
const VALUES: usize = 3 * SIDE * SIDE;
/// ImageNet's mean and deviation of red, green and blue, with which the network was trained.
const CHANNELS: [(f32, f32); 3] = [(0.485, 0.229), (0.456, 0.224), (0.406, 0.225)];

/// The projection of a patch, which is small enough to stay in 16 bits.
pub struct Patches {
    projection: Vec<Panel>,
    /// What each token starts from: its position's vector, and the class token or the projection's biases.
    starts: Vec<f32x8>,
}

impl Patches {
    pub fn load(tensors: &Tensors) -> Result<Self, NetworkError> {
        let filters = tensors.biased("embeddings.patch_embeddings.projection", WIDTH, VALUES)?;
        let class_token = tensors.tensor("embeddings", "cls_token", WIDTH)?;
        let mut starts = tensors.tensor("embeddings", "position_embeddings", TOKENS * WIDTH)?;
        let own = class_token.iter().chain(filters.biases.iter().cycle());
        starts.iter_mut().zip(own).for_each(|(start, own)| *start += own);
        let projection = Matrix::new(&filters.weights, VALUES).panels();
        Ok(Self { projection, starts: bytemuck::pod_collect_to_vec(&starts) })
    }

    pub fn tokens(&self, picture: &Picture) -> Vec<f32x8> {
        const PADDED: usize = VALUES.next_multiple_of(LANES);
        let picture = picture.stretched((GRID * SIDE) as u32, (GRID * SIDE) as u32);
        let mut patches = vec![0.0; GRID * GRID * PADDED];
        for (y, line) in picture.pixels().chunks_exact(GRID * SIDE).enumerate() {
            for (column, pixels) in line.chunks_exact(SIDE).enumerate() {
                let patch = &mut patches[(y / SIDE * GRID + column) * PADDED..];
                for (channel, (mean, deviation)) in CHANNELS.into_iter().enumerate() {
                    for (value, pixel) in patch[(channel * SIDE + y % SIDE) * SIDE..].iter_mut().zip(pixels) {
                        *value = f32::from(pixel[channel]) * (1.0 / 255.0 / deviation) - mean / deviation;
                    }
                }
            }
        }
        let (patches, mut tokens) = (Matrix::new(&patches, PADDED), self.starts.clone());
        for (index, panel) in self.projection.iter().enumerate() {
            panel.multiply(&patches, |patch, values| tokens[(1 + patch) * TOKEN + index] += values);
        }
        tokens
    }
}

//! MobileNetV3-small (Howard et al., 2019): from a picture to 1,024 numbers that say what it shows.
//!
//! This is the forward pass of that one architecture, up to the layer before its classifier. The weights are those of
//! `timm/mobilenetv3_small_100.lamb_in1k`, which `scripts/weights.mjs` fetches.

mod block;
mod layers;
mod stem;

use wide::f32x8;

use self::block::{Block, Workspace};
use self::layers::Activation::{self, HardSigmoid, HardSwish, Linear, Relu};
use self::layers::{Depthwise, Pointwise};
use super::NetworkError;
use super::tensors::Tensors;
use crate::picture::Picture;
use crate::signed_bytes;

/// Changes whenever a picture's descriptor does.
pub const VERSION: u32 = 1;

/// The length of a descriptor: a signed byte for each value of the embedding.
pub const DESCRIPTOR_BYTES: usize = 1024;

/// Channels before the pooling.
const LAST_CHANNELS: usize = 576;

/// A block's name, filter size, stride, expanded channels, channels in its gate (0 for none), outputs and activation.
type Shape = (&'static str, usize, usize, usize, usize, usize, Activation);

const BLOCKS: [Shape; 11] = [
    ("0.0", 3, 2, 16, 8, 16, Relu),
    ("1.0", 3, 2, 72, 0, 24, Relu),
    ("1.1", 3, 1, 88, 0, 24, Relu),
    ("2.0", 5, 2, 96, 24, 40, HardSwish),
    ("2.1", 5, 1, 240, 64, 40, HardSwish),
    ("2.2", 5, 1, 240, 64, 40, HardSwish),
    ("3.0", 5, 1, 120, 32, 48, HardSwish),
    ("3.1", 5, 1, 144, 40, 48, HardSwish),
    ("4.0", 5, 2, 288, 72, 96, HardSwish),
    ("4.1", 5, 1, 576, 144, 96, HardSwish),
    ("4.2", 5, 1, 576, 144, 96, HardSwish),
];

/// The network, ready to run.
pub struct Network {
    blocks: Vec<Block>,
    last: Pointwise,
    head: Pointwise,
    work: Workspace,
}

impl Network {
    /// Reads the weights from a safetensors file, with tensors in f32 or f16.
    pub fn load(bytes: &[u8]) -> Result<Self, NetworkError> {
        let weights = Tensors::parse(bytes)?;
        let mut blocks = Vec::new();
        let mut inputs = None;
        for shape @ (.., outputs, _) in BLOCKS {
            blocks.push(load_block(&weights, shape, inputs)?);
            inputs = Some(outputs);
        }
        let last = weights.normalised("blocks.5.0.conv", "blocks.5.0.bn1", LAST_CHANNELS, 96)?;
        let head = weights.biased("conv_head", DESCRIPTOR_BYTES, LAST_CHANNELS)?;
        let (last, head) = (Pointwise::new(last, HardSwish), Pointwise::new(head, HardSwish));
        Ok(Self { blocks, last, head, work: Workspace::default() })
    }

    /// Runs all blocks on the picture stretched to 224x224, which leaves their output in the workspace.
    fn run_blocks(&mut self, picture: &Picture) {
        stem::cut_windows(picture, &mut self.work.pixels);
        self.work.side = stem::SIDE;
        self.blocks.iter().for_each(|block| block.apply(&mut self.work));
    }

    /// What it sees in each cell of a 7x7 grid, before the cells are pooled.
    pub fn cells(&mut self, picture: &Picture) -> Vec<Vec<f32>> {
        self.run_blocks(picture);
        let mut cells = vec![Vec::new(); self.work.pixels.len()];
        for group in 0..self.last.groups() {
            self.last.apply_group(&self.work.pixels, group, |cell, outputs| cells[cell].extend(outputs.to_array()));
        }
        cells
    }

    /// The values that the classifier would see.
    pub fn embed(&mut self, picture: &Picture) -> Vec<f32> {
        self.run_blocks(picture);
        let work = &self.work;
        let pool = |group| {
            let mut total = f32x8::ZERO;
            self.last.apply_group(&work.pixels, group, |_, outputs| total += outputs);
            total / work.pixels.len() as f32
        };
        let means: Vec<f32x8> = (0..self.last.groups()).map(pool).collect();
        bytemuck::cast_slice(&self.head.of_vector(&means)).to_vec()
    }

    /// The direction of the embedding, in [`DESCRIPTOR_BYTES`] signed bytes.
    pub fn describe(&mut self, picture: &Picture) -> Vec<u8> {
        signed_bytes::quantise(&self.embed(picture))
    }
}

/// The first block, which has no `inputs`, has no expansion of its own: the stem takes that place.
fn load_block(weights: &Tensors, shape: Shape, inputs: Option<usize>) -> Result<Block, NetworkError> {
    let (block, size, stride, expanded, squeezed, outputs, activation) = shape;
    let name = |layer: &str| format!("blocks.{block}.{layer}");
    let normalised = |layer, norm, outputs, size| weights.normalised(&name(layer), &name(norm), outputs, size);
    let (expand, [depthwise_norm, project, project_norm]) = match inputs {
        None => {
            let stem = stem::arrange(weights.normalised("conv_stem", "bn1", expanded, 27)?);
            (Pointwise::new(stem, HardSwish), ["bn1", "conv_pw", "bn2"])
        }
        Some(inputs) => {
            (Pointwise::new(normalised("conv_pw", "bn1", expanded, inputs)?, activation), ["bn2", "conv_pwl", "bn3"])
        }
    };
    let depthwise = normalised("conv_dw", depthwise_norm, expanded, size * size)?;
    let gate = || {
        let squeeze = weights.biased(&name("se.conv_reduce"), squeezed, expanded)?;
        let excite = weights.biased(&name("se.conv_expand"), expanded, squeezed)?;
        Ok([Pointwise::new(squeeze, Relu), Pointwise::new(excite, HardSigmoid)])
    };
    Ok(Block {
        expand,
        depthwise: Depthwise::new(depthwise, size, stride, activation),
        gate: (squeezed > 0).then(gate).transpose()?,
        project: Pointwise::new(normalised(project, project_norm, outputs, expanded)?, Linear),
    })
}

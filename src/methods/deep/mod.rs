//! DINOv2-small (Oquab et al., 2023): a vision transformer that learnt, without labels, what pictures show.
//!
//! The picture is cut into 12x12 patches, each of which becomes a *token* of 384 numbers. One more, the *class token*,
//! belongs to no patch. In each of twelve blocks every token gathers from those that it finds relevant (`attention`),
//! and is then worked over alone. The class token ends up as a summary of the picture, and is the descriptor.
//!
//! The weights are those of `facebook/dinov2-small`, which `scripts/weights.mjs` fetches and rounds to 7 bits.

mod attention;
mod block;
mod functions;
mod patches;

use bytemuck::cast_slice;
use wide::f32x8;

use self::block::{Block, Workspace};
use self::functions::LayerNorm;
use self::patches::Patches;
use super::NetworkError;
use super::tensors::Tensors;
use crate::matrix::LANES;
use crate::picture::Picture;
use crate::signed_bytes;

/// Changes whenever a picture's descriptor does.
pub const VERSION: u32 = 1;

/// The length of a descriptor: a signed byte for each value of the class token.
pub const DESCRIPTOR_BYTES: usize = WIDTH;

/// Patches along each side of the picture.
const GRID: usize = 12;

/// Values in a token.
const WIDTH: usize = 384;
/// The same, in SIMD vectors.
const TOKEN: usize = WIDTH / LANES;
/// The class token, and then one for each patch in reading order.
const TOKENS: usize = 1 + GRID * GRID;
const BLOCKS: usize = 12;

/// What the network makes of one patch.
pub struct Patch {
    /// Its token after the last block.
    pub token: Vec<f32>,
    /// Its share of what the class token gathers in the last block, summed over the heads.
    pub attention: f32,
}

/// The network, ready to run.
pub struct DeepNetwork {
    patches: Patches,
    blocks: Vec<Block>,
    norm: LayerNorm,
    work: Workspace,
}

impl DeepNetwork {
    /// Reads the weights from the safetensors file that the build makes.
    pub fn load(bytes: &[u8]) -> Result<Self, NetworkError> {
        let tensors = Tensors::parse(bytes)?;
        Ok(Self {
            patches: Patches::load(&tensors)?,
            blocks: (0..BLOCKS).map(|number| Block::load(&tensors, number)).collect::<Result<_, _>>()?,
            norm: LayerNorm::load(&tensors, "layernorm")?,
            work: Workspace::default(),
        })
    }

    /// The first `wanted` tokens after the last layer norm. The last block skips the others.
    fn run(&mut self, picture: &Picture, wanted: usize) -> Vec<f32x8> {
        let mut tokens = self.patches.tokens(picture);
        for (number, block) in (1..).zip(&self.blocks) {
            block.apply(&mut tokens, if number == BLOCKS { wanted } else { TOKENS }, &mut self.work);
        }
        let mut normalised = Vec::new();
        self.norm.apply(&tokens, &mut normalised);
        normalised
    }

    /// The class token of the picture stretched to 168x168.
    pub fn embed(&mut self, picture: &Picture) -> Vec<f32> {
        cast_slice(&self.run(picture, 1)).to_vec()
    }

    /// The direction of the class token, in [`DESCRIPTOR_BYTES`] signed bytes.
    pub fn describe(&mut self, picture: &Picture) -> Vec<u8> {
        signed_bytes::quantise(&self.embed(picture))
    }

    /// Each patch, in reading order.
    pub fn patches(&mut self, picture: &Picture) -> Vec<Patch> {
        let tokens = self.run(picture, TOKENS);
        let patches = tokens.chunks_exact(TOKEN).zip(self.work.attention.of_class_token()).skip(1);
        patches.map(|(token, &attention)| Patch { token: cast_slice(token).to_vec(), attention }).collect()
    }
}

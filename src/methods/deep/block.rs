//! One block of the transformer: attention, and then two layers on each token alone. Each adds to the tokens.

use wide::f32x8;

use super::attention::Attention;
use super::functions::{LayerNorm, gelu};
use super::{TOKEN, WIDTH};
use crate::matrix::bytes::{ByteColumns, ByteMatrix};
use crate::methods::NetworkError;
use crate::methods::tensors::Tensors;

/// Values between the two layers.
const HIDDEN: usize = 4 * WIDTH;

pub struct Block {
    attention_norm: LayerNorm,
    query: ByteColumns,
    key: ByteColumns,
    value: ByteColumns,
    merge: ByteColumns,
    hidden_norm: LayerNorm,
    expand: ByteColumns,
    contract: ByteColumns,
}

/// Memory that is reused from block to block.
#[derive(Default)]
pub struct Workspace {
    pub attention: Attention,
    inputs: ByteMatrix,
    outputs: Vec<f32x8>,
    hidden: Vec<f32x8>,
    queries_keys_values: [Vec<f32x8>; 3],
}

impl Block {
    pub fn load(tensors: &Tensors, number: usize) -> Result<Self, NetworkError> {
        let name = |layer: &str| format!("encoder.layer.{number}.{layer}");
        // A layer scale multiplies each output of the layer before it, so it is folded into that layer.
        let linear = |layer: &str, inputs: usize, outputs: usize, layer_scale: Option<&str>| {
            let (mut scales, mut biases) =
                (tensors.tensor(&name(layer), "scale", outputs)?, tensors.tensor(&name(layer), "bias", outputs)?);
            if let Some(layer_scale) = layer_scale {
                let gains = tensors.tensor(&name(layer_scale), "lambda1", outputs)?;
                scales.iter_mut().chain(&mut biases).zip(gains.iter().cycle()).for_each(|(value, gain)| *value *= gain);
            }
            Ok(ByteColumns::new(tensors.bytes(&name(layer), "weight", outputs * inputs)?, &scales, &biases))
        };
        Ok(Self {
            attention_norm: LayerNorm::load(tensors, &name("norm1"))?,
            query: linear("attention.attention.query", WIDTH, WIDTH, None)?,
            key: linear("attention.attention.key", WIDTH, WIDTH, None)?,
            value: linear("attention.attention.value", WIDTH, WIDTH, None)?,
            merge: linear("attention.output.dense", WIDTH, WIDTH, Some("layer_scale1"))?,
            hidden_norm: LayerNorm::load(tensors, &name("norm2"))?,
            expand: linear("mlp.fc1", WIDTH, HIDDEN, None)?,
            contract: linear("mlp.fc2", HIDDEN, WIDTH, Some("layer_scale2"))?,
        })
    }

    /// Updates the first `kept` of `tokens`, and drops the others.
    pub fn apply(&self, tokens: &mut Vec<f32x8>, kept: usize, work: &mut Workspace) {
        let Workspace { attention, inputs, outputs, hidden, queries_keys_values } = work;
        let add = |tokens: &mut [f32x8], outputs: &[f32x8]| tokens.iter_mut().zip(outputs).for_each(|(a, &b)| *a += b);

        self.attention_norm.apply(tokens, outputs);
        inputs.refill(outputs, WIDTH);
        let [queries, keys, values] = queries_keys_values;
        inputs.times(&self.key, keys);
        inputs.times(&self.value, values);
        inputs.truncate(kept);
        tokens.truncate(kept * TOKEN);
        inputs.times(&self.query, queries);
        attention.apply(queries_keys_values, outputs);
        inputs.refill(outputs, WIDTH);
        inputs.times(&self.merge, outputs);
        add(tokens, outputs);

        self.hidden_norm.apply(tokens, outputs);
        inputs.refill(outputs, WIDTH);
        inputs.times(&self.expand, hidden);
        hidden.iter_mut().for_each(|value| *value = gelu(*value));
        inputs.refill(hidden, HIDDEN);
        inputs.times(&self.contract, outputs);
        add(tokens, outputs);
    }
}

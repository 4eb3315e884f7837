//! Reading a network's file of weights.

use safetensors::{Dtype, SafeTensorError, SafeTensors};

/// PyTorch's default, with which the network was trained.
const BATCH_NORM_EPSILON: f32 = 1e-5;

/// Why the weights could not be used.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    /// The bytes are not a whole safetensors file, or a tensor is missing.
    #[error("the network's weights are damaged: {0}")]
    Damaged(SafeTensorError),
    /// The named tensor has another size or type than the network needs.
    #[error("the weights belong to another network: {0} does not fit")]
    OtherNetwork(String),
}

/// A convolution's numbers.
pub struct Filters {
    /// One filter after another, a filter for each output channel.
    pub weights: Vec<f32>,
    /// One for each output channel.
    pub biases: Vec<f32>,
}

/// The tensors, under the names that their publishers gave them.
pub struct Tensors<'a>(SafeTensors<'a>);

impl<'a> Tensors<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, NetworkError> {
        SafeTensors::deserialize(bytes).map(Self).map_err(NetworkError::Damaged)
    }

    /// A convolution of `outputs` filters of `size` values, which has its own biases.
    pub fn biased(&self, name: &str, outputs: usize, size: usize) -> Result<Filters, NetworkError> {
        Ok(Filters {
            weights: self.tensor(name, "weight", outputs * size)?,
            biases: self.tensor(name, "bias", outputs)?,
        })
    }

    /// A convolution and the batch normalisation `norm` after it, as one.
    pub fn normalised(&self, name: &str, norm: &str, outputs: usize, size: usize) -> Result<Filters, NetworkError> {
        let mut weights = self.tensor(name, "weight", outputs * size)?;
        let Filters { weights: gains, mut biases } = self.biased(norm, outputs, 1)?;
        let means = self.tensor(norm, "running_mean", outputs)?;
        let variances = self.tensor(norm, "running_var", outputs)?;
        for (output, filter) in weights.chunks_exact_mut(size).enumerate() {
            let gain = gains[output] / (variances[output] + BATCH_NORM_EPSILON).sqrt();
            filter.iter_mut().for_each(|weight| *weight *= gain);
            biases[output] -= means[output] * gain;
        }
        Ok(Filters { weights, biases })
    }

    /// A tensor of `length` bytes.
    pub fn bytes(&self, layer: &str, part: &str, length: usize) -> Result<&'a [u8], NetworkError> {
        let name = format!("{layer}.{part}");
        let tensor = self.0.tensor(&name).map_err(NetworkError::Damaged)?;
        let fits = tensor.dtype() == Dtype::U8 && tensor.data().len() == length;
        if fits { Ok(tensor.data()) } else { Err(NetworkError::OtherNetwork(name)) }
    }

    /// A tensor of `length` floats.
    pub fn tensor(&self, layer: &str, part: &str, length: usize) -> Result<Vec<f32>, NetworkError> {
        let name = format!("{layer}.{part}");
        let tensor = self.0.tensor(&name).map_err(NetworkError::Damaged)?;
        let values = match tensor.dtype() {
            Dtype::F32 => bytemuck::pod_collect_to_vec(tensor.data()),
            Dtype::F16 => tensor.data().as_chunks().0.iter().map(|&bytes| widen(u16::from_le_bytes(bytes))).collect(),
            _ => Vec::new(),
        };
        if values.len() == length { Ok(values) } else { Err(NetworkError::OtherNetwork(name)) }
    }
}

/// A finite f16 as f32. Unlike a general conversion it has no branches, so a loop of them is vectorised.
fn widen(half: u16) -> f32 {
    let half = u32::from(half);
    // Adding 112 rebiases the exponent. A subnormal has no leading 1, so that is taken away again.
    let normal = f32::from_bits(((half & 0x7fff) << 13) + (112 << 23));
    let magnitude = if half & 0x7c00 == 0 { 2.0 * normal - 1.0 / 16_384.0 } else { normal };
    f32::from_bits(magnitude.to_bits() | (half & 0x8000) << 16)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_finite_f16_widens_exactly() {
        for half in (0..=u16::MAX).map(half::f16::from_bits).filter(|half| half.is_finite()) {
            assert_eq!(super::widen(half.to_bits()), half.to_f32());
        }
    }
}

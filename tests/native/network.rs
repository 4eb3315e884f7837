//! The forward pass, against PyTorch's output and against a plain statement of the architecture.

use lookalike::methods::NetworkError;
use lookalike::methods::network::{DESCRIPTOR_BYTES, Network};
use lookalike::picture::Picture;
use safetensors::{Dtype, SafeTensors};

use crate::tests::support::{pattern, pytorch_output, weights};

fn assert_close(found: &[f32], expected: &[f32]) {
    assert_eq!(found.len(), expected.len());
    let worst = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    let largest = expected.iter().copied().fold(0.0, f32::max);
    assert!(worst < 0.005 * largest, "off by {worst} in values up to {largest}");
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn the_embedding_is_that_of_pytorch() {
    let found = Network::load(&weights("network")).unwrap().embed(&pattern(224));
    assert_close(&found, &pytorch_output("network", "embedding"));
}

#[test]
fn the_embedding_is_that_of_plain_loops_in_floats() {
    let bytes = weights("network");
    let (mut network, plain) = (Network::load(&bytes).unwrap(), Plain(SafeTensors::deserialize(&bytes).unwrap()));
    // White gives the first layer its largest sums.
    for picture in [pattern(224), Picture::from_fn(224, 224, |_, _| [255; 3])] {
        assert_close(&network.embed(&picture), &plain.embed(&picture));
    }
}

#[test]
fn a_descriptor_does_not_depend_on_the_picture_before() {
    let mut network = Network::load(&weights("network")).unwrap();
    let first = network.describe(&pattern(224));
    assert_eq!(first.len(), DESCRIPTOR_BYTES);
    assert_ne!(network.describe(&Picture::from_fn(1, 3, |_, _| [255, 0, 90])), first);
    assert_eq!(network.describe(&pattern(224)), first);
}

#[test]
fn cut_or_foreign_weights_are_refused() {
    let bytes = weights("network");
    for length in [0, 7, 1000, bytes.len() - 1] {
        assert!(matches!(Network::load(&bytes[..length]), Err(NetworkError::Damaged(_))));
    }
    let header = br#"{"conv_stem.weight":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}"#;
    let foreign = [&(header.len() as u64).to_le_bytes()[..], header, &[0; 4]].concat();
    assert!(matches!(Network::load(&foreign), Err(NetworkError::OtherNetwork(_))));
}

/// A square plane for each channel.
type Map = Vec<Vec<f32>>;

fn hard_sigmoid(x: f32) -> f32 {
    (x / 6.0 + 0.5).clamp(0.0, 1.0)
}

fn hard_swish(x: f32) -> f32 {
    x * hard_sigmoid(x)
}

fn relu(x: f32) -> f32 {
    x.max(0.0)
}

fn pooled(map: &Map) -> Map {
    map.iter().map(|plane| vec![plane.iter().sum::<f32>() / plane.len() as f32]).collect()
}

/// The architecture with no care for speed. It takes all sizes from the file.
struct Plain<'a>(SafeTensors<'a>);

impl Plain<'_> {
    fn embed(&self, picture: &Picture) -> Vec<f32> {
        let channels = [(0, 0.485, 0.229), (1, 0.456, 0.224), (2, 0.406, 0.225)].map(|(channel, mean, deviation)| {
            picture.pixels().iter().map(|pixel| (f32::from(pixel[channel]) / 255.0 - mean) / deviation).collect()
        });
        let mut map = self.layer(&channels.to_vec(), "conv_stem", "bn1", 2, hard_swish);
        for (stage, (blocks, stride)) in [(1, 2), (2, 2), (3, 2), (2, 1), (3, 2)].into_iter().enumerate() {
            for block in 0..blocks {
                map = self.block(&map, stage, block, if block == 0 { stride } else { 1 });
            }
        }
        map = self.layer(&map, "blocks.5.0.conv", "blocks.5.0.bn1", 1, hard_swish);
        self.layer(&pooled(&map), "conv_head", "conv_head", 1, hard_swish).concat()
    }

    fn block(&self, input: &Map, stage: usize, block: usize, stride: usize) -> Map {
        let name = |layer: &str| format!("blocks.{stage}.{block}.{layer}");
        let layer =
            |map: &Map, conv, norm, stride, activation| self.layer(map, &name(conv), &name(norm), stride, activation);
        let activation = if stage < 2 { relu } else { hard_swish };
        let mut map = match stage {
            0 => layer(input, "conv_dw", "bn1", stride, activation),
            _ => layer(&layer(input, "conv_pw", "bn1", 1, activation), "conv_dw", "bn2", stride, activation),
        };
        if stage != 1 {
            let squeezed = layer(&pooled(&map), "se.conv_reduce", "se.conv_reduce", 1, relu);
            let gates = layer(&squeezed, "se.conv_expand", "se.conv_expand", 1, hard_sigmoid);
            map.iter_mut().zip(gates).for_each(|(plane, gate)| plane.iter_mut().for_each(|value| *value *= gate[0]));
        }
        let (conv, norm) = if stage == 0 { ("conv_pw", "bn2") } else { ("conv_pwl", "bn3") };
        let mut output = layer(&map, conv, norm, 1, |x| x);
        if block > 0 {
            output.iter_mut().flatten().zip(input.iter().flatten()).for_each(|(value, skipped)| *value += skipped);
        }
        output
    }

    /// A convolution, then batch normalisation or, if `norm` is the convolution itself, its bias.
    fn layer(&self, input: &Map, conv: &str, norm: &str, stride: usize, activation: fn(f32) -> f32) -> Map {
        let shape = self.0.tensor(&format!("{conv}.weight")).unwrap().shape().to_vec();
        let (depth, size, side) = (shape[1], shape[2], input[0].len().isqrt());
        let (filters, biases) = (self.values(conv, "weight"), self.values(norm, "bias"));
        let statistics =
            (norm != conv).then(|| ["weight", "running_mean", "running_var"].map(|part| self.values(norm, part)));
        let output = |channel: usize, x: usize, y: usize| {
            let mut sum = 0.0;
            for (tap, weight) in filters[channel * depth * size * size..][..depth * size * size].iter().enumerate() {
                let plane = &input[if depth == 1 { channel } else { tap / (size * size) }];
                let [x, y] =
                    [x * stride + tap % size, y * stride + tap / size % size].map(|at| at.wrapping_sub(size / 2));
                sum += if x < side && y < side { weight * plane[y * side + x] } else { 0.0 };
            }
            if let Some([gains, means, variances]) = &statistics {
                sum = (sum - means[channel]) / (variances[channel] + 1e-5).sqrt() * gains[channel];
            }
            activation(sum + biases[channel])
        };
        let side = side / stride;
        (0..shape[0])
            .map(|channel| (0..side * side).map(|at| output(channel, at % side, at / side)).collect())
            .collect()
    }

    fn values(&self, layer: &str, part: &str) -> Vec<f32> {
        let tensor = self.0.tensor(&format!("{layer}.{part}")).unwrap();
        match tensor.dtype() {
            Dtype::F16 => {
                tensor.data().as_chunks().0.iter().map(|&half| half::f16::from_le_bytes(half).to_f32()).collect()
            }
            _ => bytemuck::pod_collect_to_vec(tensor.data()),
        }
    }
}

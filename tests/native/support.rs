//! What the tests read from outside the crate, and how they compare pictures.

use std::path::{Path, PathBuf};

use lookalike::picture::Picture;

/// A file or folder among the real pictures.
pub fn in_data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("LOOKALIKE_DATA").expect("LOOKALIKE_DATA names the folder of real pictures")).join(path)
}

/// The weights of the network with this name, as the page carries them.
pub fn weights(network: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!(".tools/weights/{network}.safetensors"));
    std::fs::read(path).expect("no weights: run `node scripts/weights.mjs`")
}

/// The input for which PyTorch's outputs were noted.
pub fn pattern(side: u32) -> Picture {
    Picture::from_fn(side, side, |x, y| [x as u8, y as u8, (x * y) as u8])
}

/// PyTorch's `output` of a network for the [`pattern`].
pub fn pytorch_output(network: &str, output: &str) -> Vec<f32> {
    let text = std::fs::read(in_data(&format!("../{network}-expected.json"))).unwrap();
    serde_json::from_value(serde_json::from_slice::<serde_json::Value>(&text).unwrap()[output].take()).unwrap()
}

/// The mean absolute difference between the samples of two pictures of one size.
pub fn mean_difference(first: &Picture, second: &Picture) -> f64 {
    assert_eq!((first.width(), first.height()), (second.width(), second.height()));
    first.rgb().iter().zip(second.rgb()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / first.rgb().len() as f64
}

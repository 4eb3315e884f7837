//! The deep network, against PyTorch's output.

use lookalike::methods::NetworkError;
use lookalike::methods::deep::{DESCRIPTOR_BYTES, DeepNetwork};
use lookalike::picture::Picture;
use safetensors::{Dtype, SafeTensors};

use crate::tests::support::{pattern, pytorch_output, weights};

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn the_class_token_is_that_of_pytorch_but_for_rounding() {
    let expected = pytorch_output("deep", "class_token");
    let found = DeepNetwork::load(&weights("deep")).unwrap().embed(&pattern(168));
    let lengths = [&found, &expected].map(|token| dot(token, token).sqrt());
    let cosine = dot(&found, &expected) / lengths[0] / lengths[1];
    println!("cosine {cosine}");
    assert!(cosine > 0.99 && (lengths[0] / lengths[1] - 1.0).abs() < 0.01, "cosine {cosine}, lengths {lengths:?}");
}

#[test]
fn a_descriptor_does_not_depend_on_the_picture_before() {
    let mut network = DeepNetwork::load(&weights("deep")).unwrap();
    let first = network.describe(&pattern(168));
    assert_eq!(first.len(), DESCRIPTOR_BYTES);
    assert_ne!(network.describe(&Picture::from_fn(1, 3, |_, _| [255, 0, 90])), first);
    network.patches(&pattern(168));
    assert_eq!(network.describe(&pattern(168)), first);
}

#[test]
fn the_class_token_attends_to_a_thing_and_not_to_its_plain_ground() {
    let is_inside = |x: u32, y: u32| (14..70).contains(&x) && (84..140).contains(&y);
    let picture = Picture::from_fn(168, 168, |x, y| if is_inside(x, y) { chequers(x, y) } else { [200; 3] });
    let patches = DeepNetwork::load(&weights("deep")).unwrap().patches(&picture);
    let inside = (0..).zip(&patches).filter(|(at, _)| is_inside(at % 12 * 14, at / 12 * 14));
    let share =
        inside.map(|(_, patch)| patch.attention).sum::<f32>() / patches.iter().map(|p| p.attention).sum::<f32>();
    assert!(share > 2.0 * 16.0 / 144.0, "{share}");
}

fn chequers(x: u32, y: u32) -> [u8; 3] {
    if (x / 7 + y / 7).is_multiple_of(2) { [220, 20, 20] } else { [20, 20, 120] }
}

#[test]
fn every_weight_has_seven_bits_and_no_strand_is_longer_than_128() {
    let bytes = weights("deep");
    let tensors = SafeTensors::deserialize(&bytes).unwrap().tensors();
    let layers: Vec<_> = tensors.iter().filter(|(_, tensor)| tensor.dtype() == Dtype::U8).collect();
    assert_eq!(layers.len(), 6 * 12);
    for run in layers.iter().flat_map(|(_, tensor)| tensor.data().chunks(64)) {
        let mut squares = [0; 2];
        run.iter().enumerate().for_each(|(at, weight)| squares[at / 2 % 2] += (i32::from(*weight) - 64).pow(2));
        assert!(run.iter().all(|weight| *weight < 128) && squares.iter().all(|sum| *sum <= 128 * 128));
    }
}

#[test]
fn cut_or_foreign_weights_are_refused() {
    let bytes = weights("deep");
    assert!(matches!(DeepNetwork::load(&bytes[..bytes.len() - 1]), Err(NetworkError::Damaged(_))));
    assert!(DeepNetwork::load(&weights("network")).is_err());
    assert!(matches!(DeepNetwork::load(&weights("dinov2-small")), Err(NetworkError::OtherNetwork(_))));
}

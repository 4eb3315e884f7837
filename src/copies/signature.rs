//! What is stored of each picture for the search for copies.

use bytemuck::{Pod, Zeroable};

use super::keys::{self, DETAIL_LENGTH, LOOK_LENGTH};
use super::plane::Plane;
use super::tone::mean_colour;
use crate::picture::Picture;
use crate::signed_bytes::quantise;

/// The side of the grey square.
const SIDE: usize = 48;

/// The length of a [`signature`].
pub const SIGNATURE_BYTES: usize = size_of::<Signature>();

/// A signature's bytes, by name.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Signature {
    /// The picture stretched to a square, in grey.
    square: [[u8; SIDE]; SIDE],
    pub look: [[u8; 16]; LOOK_LENGTH / 16],
    pub detail: [u8; DETAIL_LENGTH],
    pub mean_colour: [u8; 3],
}

impl Signature {
    pub fn plane(&self) -> Plane {
        Plane { width: SIDE, values: self.square.as_flattened().iter().map(|&value| f32::from(value)).collect() }
    }
}

/// The [`SIGNATURE_BYTES`] bytes that [`candidates`](super::candidates) needs of a picture.
pub fn signature(working_copy: &Picture) -> Vec<u8> {
    let square = working_copy.stretched(SIDE as u32, SIDE as u32);
    let plane = Plane::new(&square);
    let small = square.stretched(SIDE as u32 / 2, SIDE as u32 / 2);
    let mean_colour = mean_colour(&small);
    let grey: Vec<u8> = plane.values.iter().map(|&value| (value + 0.5) as u8).collect();
    [grey, quantise(&keys::look(&small)), quantise(&keys::detail(&plane, mean_colour)), mean_colour.to_vec()].concat()
}

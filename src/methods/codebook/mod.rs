//! The second paper (Chaurasia and Suryawanshi): an LBG codebook for each picture, and a global one for a set.
//!
//! A picture is cut into 2x2 *windows* of 12 numbers. [`Lbg`] sums them up as a few *codevectors*, and two
//! codebooks are compared position by position.
//!
//! ```
//! use lookalike::{methods::codebook, picture::Picture};
//! let halves = Picture::from_fn(4, 2, |x, _| if x < 2 { [10; 3] } else { [200; 3] });
//! assert_eq!(codebook::describe(&halves, 2.try_into().unwrap()), [[200.0; 12], [10.0; 12]]);
//! ```

mod global;
mod lbg;

pub use global::{Variant, global_codebook};
pub use lbg::Lbg;

use crate::picture::Picture;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The numbers in a window: four pixels in reading order, red, green and blue each.
pub const DIMENSIONS: usize = 12;
/// Pictures are shrunk until their longer side is at most this.
pub const LONGEST_SIDE: u32 = 128;

/// A 2x2 piece of a picture.
pub type Window = [u8; DIMENSIONS];
/// The centroid of some windows.
pub type Codevector = [f32; DIMENSIONS];

/// A number of codevectors: a power of two from 2 to 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
#[serde(try_from = "u32")]
pub struct CodebookSize(u32);

impl CodebookSize {
    /// The number of codevectors.
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

impl Default for CodebookSize {
    fn default() -> Self {
        Self(16)
    }
}

impl TryFrom<u32> for CodebookSize {
    type Error = String;

    fn try_from(size: u32) -> Result<Self, String> {
        let valid = size.is_power_of_two() && (2..=256).contains(&size);
        valid.then_some(Self(size)).ok_or(format!("The codebook size must be a power of two from 2 to 256, not {size}"))
    }
}

/// The picture as LBG sees it: at most 128 px, and at least one window.
pub fn shrink(picture: &Picture) -> Picture {
    let (width, height) = picture.size_within(LONGEST_SIDE);
    picture.stretched(width.max(2), height.max(2))
}

/// The windows of a shrunk picture in reading order, without an odd last row or column.
pub fn windows(picture: &Picture) -> Vec<Window> {
    let row = picture.width() as usize * 3;
    let mut windows = Vec::with_capacity(picture.pixels().len() / 4);
    for rows in picture.rgb().chunks_exact(2 * row) {
        let pairs = rows[..row].as_chunks::<6>().0.iter().zip(rows[row..].as_chunks::<6>().0);
        windows.extend(pairs.map(|(upper, lower)| bytemuck::cast::<_, Window>([*upper, *lower])));
    }
    windows
}

/// The picture's codebook.
pub fn describe(picture: &Picture, size: CodebookSize) -> Vec<Codevector> {
    let windows = windows(&shrink(picture));
    let mut lbg = Lbg::new(&windows);
    while lbg.codebook().len() < size.get() {
        lbg.split();
    }
    lbg.codebook().to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_its_pixels_in_reading_order_and_odd_edges_are_dropped() {
        let picture = Picture::from_fn(3, 3, |x, y| [x as u8, y as u8, 9]);
        assert_eq!(windows(&picture), [[0, 0, 9, 1, 0, 9, 0, 1, 9, 1, 1, 9]]);
    }

    #[test]
    fn a_single_pixel_has_a_codebook() {
        assert_eq!(describe(&Picture::from_fn(1, 1, |_, _| [7; 3]), CodebookSize::default()), [[7.0; 12]; 16]);
    }

    #[test]
    fn only_powers_of_two_up_to_256_are_sizes() {
        let valid: Vec<u32> = (0..600).filter(|size| CodebookSize::try_from(*size).is_ok()).collect();
        assert_eq!(valid, [2, 4, 8, 16, 32, 64, 128, 256]);
    }
}

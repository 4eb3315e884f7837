//! A picture as a bag of words: how often each of 256 colour words and 256 texture words occurs in it.
//!
//! A word is a codevector of a global codebook, as in the second paper. But here all pictures share two fixed
//! codebooks, so their counts can be compared word by word.
//!
//! ```
//! use lookalike::{methods::vocabulary, picture::Picture};
//! let flat = vocabulary::describe(&Picture::from_fn(64, 64, |_, _| [200, 30, 30]));
//! let counts = &flat[vocabulary::MINIATURE_BYTES..];
//! assert_eq!(counts.iter().filter(|count| **count > 0).count(), 2); // one colour, and no texture
//! ```

mod lab;
mod learning;
mod tree;
mod windows;

use std::sync::LazyLock;

pub use self::learning::{dead_leaves, learn_codebooks};
pub use self::tree::WORDS;
use self::tree::{CODEVECTORS, Tree};
use self::windows::{COLOUR_VALUES, TEXTURE_VALUES, Windows, resized};
use crate::picture::Picture;
use crate::signed_bytes;

/// Changes whenever a picture's descriptor does, and so with the codebooks.
pub const VERSION: u32 = 2;

/// The length of a descriptor: the miniature, then a byte for each colour word, then one for each texture word.
pub const DESCRIPTOR_BYTES: usize = MINIATURE_BYTES + 2 * WORDS;

/// The length of the picture in 8x8 greys. Saving again and shrinking change the words a little, but hardly this, so it
/// tells a copy from the next shot.
pub const MINIATURE_BYTES: usize = 64;

/// Counts are raised to this power, so that a large plain background does not drown everything else.
const COUNT_POWER: f32 = 0.3;

/// Written by `cargo run --example learn_vocabulary`.
const CODEBOOKS: &[u8] = include_bytes!("codebooks.bin");

static TREES: LazyLock<(Tree<COLOUR_VALUES>, Tree<TEXTURE_VALUES>)> = LazyLock::new(|| {
    let codevectors: Vec<f32> = CODEBOOKS.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let (colour, texture) = codevectors.split_at(CODEVECTORS * COLOUR_VALUES);
    (Tree::new(colour), Tree::new(texture))
});

/// The picture's miniature and damped word counts, in [`DESCRIPTOR_BYTES`] bytes.
pub fn describe(picture: &Picture) -> Vec<u8> {
    let small = resized(picture);
    let grey =
        |&[red, green, blue]: &[u8; 3]| ((u16::from(red) + 2 * u16::from(green) + u16::from(blue) + 2) / 4) as u8;
    let miniature = small.stretched(8, 8).pixels().iter().map(grey).collect();
    let [colour, texture] = words(&small).map(|words| signed_bytes::quantise(&damped_counts(&words)));
    [miniature, colour, texture].concat()
}

/// The word of each colour window, and of each texture window.
fn words(small: &Picture) -> [Vec<usize>; 2] {
    let (windows, (colour, texture)) = (Windows::of(small), &*TREES);
    [colour.words(&windows.colour), texture.words(&windows.texture)]
}

/// Each colour window and each texture window, as its middle in fractions of the picture's sides and its word.
pub fn placed_words(picture: &Picture) -> [(Vec<[f32; 2]>, Vec<usize>); 2] {
    let small = resized(picture);
    let ([colour, texture], [colour_middles, texture_middles]) = (words(&small), Windows::middles(&small));
    [(colour_middles, colour), (texture_middles, texture)]
}

/// How often each word occurs among `words`, damped.
pub fn damped_counts(words: &[usize]) -> [f32; WORDS] {
    let mut counts = [0_u32; WORDS];
    words.iter().for_each(|word| counts[*word] += 1);
    counts.map(|count| libm::powf(count as f32, COUNT_POWER))
}

//! The visual words: from a histogram to a short vector, and from that to a word and a signature.
//!
//! Each half of a vector has a codebook of 128 codevectors, and a word is one of each. So 256 comparisons choose among
//! 16,384 words. The *signature* says on which side of the word's codevector each value lies (Hamming embedding).

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use wide::f32x4;

use super::gradients::{Histogram, VALUES};
use crate::matrix::{Matrix, Panel, set_length};

/// Values in a [`Vector`], and bits in a signature.
pub const DIMENSIONS: usize = 40;
/// Values in half of a vector.
pub const HALF: usize = DIMENSIONS / 2;
/// Codevectors for each half.
pub const CODEVECTORS: usize = 128;
/// The size of the vocabulary.
pub const WORDS: usize = CODEVECTORS * CODEVECTORS;

/// A histogram's principal components, at length 1.
pub type Vector = [f32; DIMENSIONS];

/// What a vector is stored as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    pub word: u16,
    pub signature: u64,
}

/// The way from a histogram to a vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Projection {
    pub mean: Histogram,
    pub axes: [Histogram; DIMENSIONS],
}

/// The content of `codebook.bin`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Learnt {
    pub projection: Projection,
    pub codevectors: [[[f32; HALF]; CODEVECTORS]; 2],
    /// How far a value lies from its codevector's, on average.
    pub spread: f32,
}

impl Projection {
    pub fn vectors(&self, histograms: impl Iterator<Item = Histogram>) -> Vec<Vector> {
        let centred: Vec<Histogram> =
            histograms.map(|values| std::array::from_fn(|at| values[at] - self.mean[at])).collect();
        let mut values =
            Matrix::new(centred.as_flattened(), VALUES).times(&Matrix::new(self.axes.as_flattened(), VALUES).panels());
        values.chunks_exact_mut(DIMENSIONS).for_each(|vector| set_length(vector, 1.0));
        values.as_chunks().0.to_vec()
    }
}

pub struct Codebook {
    pub learnt: Learnt,
    panels: [Vec<Panel>; 2],
    half_squares: [[f32; CODEVECTORS]; 2],
}

/// Written by `cargo run --example learn_visual_words`.
pub static CODEBOOK: LazyLock<Box<Codebook>> = LazyLock::new(|| {
    let learnt: Learnt = bytemuck::pod_read_unaligned(include_bytes!("codebook.bin"));
    let panels = learnt.codevectors.each_ref().map(|half| Matrix::new(half.as_flattened(), HALF).panels());
    let half_squares = learnt.codevectors.map(|half| half.map(|values| crate::matrix::dot(&values, &values) / 2.0));
    Box::new(Codebook { learnt, panels, half_squares })
});

/// The `COUNT` lowest costs, each with its place, lowest first.
fn lowest<const COUNT: usize>(costs: impl Iterator<Item = (f32, usize)>) -> [(f32, usize); COUNT] {
    let mut lowest = [(f32::INFINITY, 0); COUNT];
    for entry in costs {
        if entry.0 < lowest[COUNT - 1].0 {
            let mut at = COUNT - 1;
            while at > 0 && entry.0 < lowest[at - 1].0 {
                lowest[at] = lowest[at - 1];
                at -= 1;
            }
            lowest[at] = entry;
        }
    }
    lowest
}

impl Codebook {
    /// Each vector's `COUNT` nearest words, nearest first.
    pub fn codes<const COUNT: usize>(&self, vectors: &[Vector]) -> Vec<[Code; COUNT]> {
        let [first, second] = [0, 1].map(|half| {
            let values: Vec<[f32; HALF]> = vectors.iter().map(|vector| vector.as_chunks().0[half]).collect();
            let dots = Matrix::new(values.as_flattened(), HALF).times(&self.panels[half]);
            let nearest = |dots: &[f32]| {
                lowest::<COUNT>(self.half_squares[half].iter().zip(dots).map(|(square, dot)| square - dot).zip(0..))
            };
            dots.chunks_exact(CODEVECTORS).map(nearest).collect::<Vec<_>>()
        });
        let codes = |(number, vector): (usize, &Vector)| {
            let with_second = |a: (f32, usize)| second[number].map(|b| (a.0 + b.0, a.1 * CODEVECTORS + b.1));
            lowest::<COUNT>(first[number].into_iter().flat_map(with_second))
                .map(|(_, word)| self.code(vector, word as u16))
        };
        vectors.iter().enumerate().map(codes).collect()
    }

    fn codevector(&self, word: u16) -> Vector {
        let ([first, second], word) = (&self.learnt.codevectors, usize::from(word));
        bytemuck::cast([first[word / CODEVECTORS], second[word % CODEVECTORS]])
    }

    fn code(&self, vector: &Vector, word: u16) -> Code {
        let [values, middles]: [[f32x4; DIMENSIONS / 4]; 2] = bytemuck::cast([*vector, self.codevector(word)]);
        let signs = values.iter().zip(middles).map(|(value, middle)| u64::from(value.simd_gt(middle).to_bitmask()));
        Code { word, signature: signs.rev().fold(0, |signature, four| signature << 4 | four) }
    }

    /// The likeliest vector to have given `code`.
    pub fn vector(&self, code: Code) -> Vector {
        let mut vector = self.codevector(code.word);
        for (bit, value) in vector.iter_mut().enumerate() {
            *value += [-self.learnt.spread, self.learnt.spread][(code.signature >> bit & 1) as usize];
        }
        set_length(&mut vector, 1.0);
        vector
    }
}

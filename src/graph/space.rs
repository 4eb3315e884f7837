//! From a picture's descriptors to its vector in the space of one collection.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::components;
use crate::matrix::{Panel, Rows, add_scaled, set_length};
use crate::methods::network;
use crate::methods::vocabulary::{self, MINIATURE_BYTES, WORDS};
use crate::random::{draw, seeded};
use crate::signed_bytes::{Widened, direction, inverse_length, quantise};

/// Values in a picture's vector.
pub const DIMENSIONS: usize = 256;

/// The most rows from which the mean and the components are learnt.
const SAMPLE: usize = 2048;
/// The mean is taken as if there were this many more rows of zeros. Else a lone picture would vanish, and any two would
/// be opposites.
const MEAN_SHRINKAGE: f32 = 2.0;

/// Which descriptors make up a picture's row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Recipe {
    /// The vocabulary's descriptor alone.
    Vocabulary,
    /// The vocabulary's descriptor, followed by the network's.
    Best,
}

impl Recipe {
    /// The length of a row.
    pub fn row_bytes(self) -> usize {
        match self {
            Self::Vocabulary => vocabulary::DESCRIPTOR_BYTES,
            Self::Best => vocabulary::DESCRIPTOR_BYTES + network::DESCRIPTOR_BYTES,
        }
    }

    /// The values in a row that make its vector: all but the miniature.
    fn features(self) -> usize {
        self.row_bytes() - MINIATURE_BYTES
    }

    /// Where colour, texture and the network lie among those, and the length that each is given.
    fn parts(self) -> impl Iterator<Item = (Range<usize>, f32)> {
        let parts = [(0..WORDS, 1.0), (WORDS..2 * WORDS, 0.8), (2 * WORDS..self.features(), 2.1)];
        parts.into_iter().filter(|(part, _)| !part.is_empty())
    }

    /// Gives the cosine of `row` and another without centring, which therefore does not depend on the collection.
    pub(super) fn uncentred_cosine_with(self, row: &[u8]) -> impl Fn(&[u8]) -> f32 {
        let total: f32 = self.parts().map(|(_, length)| length * length).sum();
        let prepare = |(part, length): (Range<usize>, f32)| {
            let own = &row[MINIATURE_BYTES..][part.clone()];
            (part, Widened::new(own), inverse_length(own) * length * length / total)
        };
        let parts: Vec<_> = self.parts().map(prepare).collect();
        move |other| {
            let shares = parts.iter().map(|(part, own, factor)| (&other[MINIATURE_BYTES..][part.clone()], own, factor));
            shares.map(|(other, own, factor)| own.dot(other) * inverse_length(other) * factor).sum()
        }
    }

    /// The row with each part at length 1.
    fn directions(self, row: &[u8]) -> Vec<f32> {
        assert_eq!(row.len(), self.row_bytes(), "a row of another recipe");
        self.parts().map(|(part, _)| direction(&row[MINIATURE_BYTES..][part])).collect::<Vec<_>>().concat()
    }

    /// The rows as unit vectors that say how each differs from `mean`.
    fn centred<'a>(self, rows: impl Iterator<Item = &'a [u8]>, mean: &[f32]) -> Vec<f32> {
        let centre = |row| {
            let mut vector = self.directions(row);
            add_scaled(&mut vector, mean, -1.0);
            self.parts().for_each(|(part, length)| set_length(&mut vector[part], length));
            set_length(&mut vector, 1.0);
            vector
        };
        rows.map(centre).collect::<Vec<_>>().concat()
    }
}

/// What a collection's space is made from, in the form in which it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub struct Axes {
    pub recipe: Recipe,
    mean: Vec<f32>,
    /// The principal components, in signed bytes.
    #[serde(with = "serde_bytes")]
    components: Vec<u8>,
    /// How much each component counts.
    weights: Vec<f32>,
}

impl Axes {
    pub fn learn(recipe: Recipe, rows: &[u8]) -> Self {
        let (bytes, width) = (recipe.row_bytes(), recipe.features());
        let drawn = draw(&mut seeded(0), rows.len() / bytes, SAMPLE);
        let sample = drawn.iter().map(|&slot| &rows[slot * bytes..][..bytes]);
        let mut mean = vec![0.0; width];
        let share = 1.0 / (drawn.len() as f32 + MEAN_SHRINKAGE);
        sample.clone().for_each(|row| add_scaled(&mut mean, &recipe.directions(row), share));

        let (components, variances) = components::principal(&recipe.centred(sample, &mean), width, DIMENSIONS);
        // Half-way to whitening: what many pictures share, such as a background, then counts for less. The floor keeps
        // the smallest components, which are mostly noise, from being magnified.
        let floor = 1.0 / drawn.len().clamp(1, DIMENSIONS) as f32;
        let weights = variances.iter().map(|variance| 1.0 / (variance + floor).sqrt().sqrt()).collect();
        Self { recipe, mean, components: components.chunks_exact(width).flat_map(quantise).collect(), weights }
    }

    /// Whether the sizes fit the recipe.
    pub fn is_whole(&self) -> bool {
        let width = self.recipe.features();
        (self.mean.len(), self.components.len(), self.weights.len()) == (width, DIMENSIONS * width, DIMENSIONS)
    }
}

/// A collection's space, ready to place rows in.
#[derive(Clone)]
pub struct Space {
    pub axes: Axes,
    projection: Vec<Panel>,
}

impl Space {
    pub fn new(axes: Axes) -> Self {
        let width = axes.recipe.features();
        let mut weighted = vec![0.0; DIMENSIONS * width];
        let components = axes.components.chunks_exact(width).zip(&axes.weights);
        for (target, (component, &weight)) in weighted.chunks_exact_mut(width).zip(components) {
            add_scaled(target, &direction(component), weight);
        }
        Self { projection: Rows::new(&weighted, width).panels(), axes }
    }

    /// `vector` without the weights that whiten it.
    pub fn unwhitened(&self, vector: [f32; DIMENSIONS]) -> [f32; DIMENSIONS] {
        let weights = &self.axes.weights[..DIMENSIONS];
        std::array::from_fn(|at| vector[at] / weights[at])
    }

    /// The unit vector of each row, one after another. A row's vector does not depend on the rows beside it.
    pub fn place(&self, rows: &[u8]) -> Vec<f32> {
        let Axes { recipe, mean, .. } = &self.axes;
        let centred = recipe.centred(rows.chunks(recipe.row_bytes()), mean);
        let mut vectors = Rows::new(&centred, recipe.features()).times(&self.projection);
        vectors.chunks_exact_mut(DIMENSIONS).for_each(|vector| set_length(vector, 1.0));
        vectors
    }
}

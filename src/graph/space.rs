//! From a picture's descriptors to its vector in the space of one collection.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::components;
use crate::matrix::{Matrix, Panel, add_scaled, dot, set_length};
use crate::methods::vocabulary::{MINIATURE_BYTES, WORDS};
use crate::methods::{deep, network};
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
    /// The vocabulary's descriptor, followed by the small network's.
    Quick,
    /// Those two, followed by the deep network's.
    Best,
}

/// One of the directions that a row is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// The counts of colour words.
    Colour,
    /// The counts of texture words.
    Texture,
    /// The small network's embedding.
    Network,
    /// The deep network's class token.
    Deep,
}

impl Part {
    /// Where it lies in a row, after the miniature.
    fn range(self) -> Range<usize> {
        const DEEP: usize = 2 * WORDS + network::DESCRIPTOR_BYTES;
        match self {
            Self::Colour => 0..WORDS,
            Self::Texture => WORDS..2 * WORDS,
            Self::Network => 2 * WORDS..DEEP,
            Self::Deep => DEEP..DEEP + deep::DESCRIPTOR_BYTES,
        }
    }
}

impl Recipe {
    /// Its parts in the order of a row, and the length that each is given.
    pub fn lengths(self) -> &'static [(Part, f32)] {
        match self {
            Self::Vocabulary => &[(Part::Colour, 1.0), (Part::Texture, 0.8)],
            Self::Quick => &[(Part::Colour, 1.0), (Part::Texture, 0.8), (Part::Network, 2.1)],
            Self::Best => &[(Part::Colour, 1.0), (Part::Texture, 0.8), (Part::Network, 1.5), (Part::Deep, 2.4)],
        }
    }

    /// The length of a row.
    pub fn row_bytes(self) -> usize {
        MINIATURE_BYTES + self.features()
    }

    /// The values in a row that make its vector: all but the miniature.
    fn features(self) -> usize {
        self.parts().map(|(part, _)| part.len()).sum()
    }

    /// Where each part lies among those, and its length.
    fn parts(self) -> impl Iterator<Item = (Range<usize>, f32)> {
        self.lengths().iter().map(|(part, length)| (part.range(), *length))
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
        Self { projection: Matrix::new(&weighted, width).panels(), axes }
    }

    /// `vector` without the weights that whiten it.
    pub fn unwhitened(&self, vector: [f32; DIMENSIONS]) -> [f32; DIMENSIONS] {
        let weights = &self.axes.weights[..DIMENSIONS];
        std::array::from_fn(|at| vector[at] / weights[at])
    }

    /// What each part of `row` adds to its unit vector without whitening.
    pub fn place_parts(&self, row: &[u8]) -> Vec<[f32; DIMENSIONS]> {
        let Axes { recipe, mean, .. } = &self.axes;
        let (centred, width) = (recipe.centred([row].into_iter(), mean), recipe.features());
        let place = |(part, _): (Range<usize>, f32)| {
            let mut alone = vec![0.0; width];
            alone[part.clone()].copy_from_slice(&centred[part]);
            let vector = Matrix::new(&alone, width).times(&self.projection);
            self.unwhitened(std::array::from_fn(|at| vector[at]))
        };
        let mut parts: Vec<[f32; DIMENSIONS]> = recipe.parts().map(place).collect();
        let mut whole = [0.0; DIMENSIONS];
        parts.iter().for_each(|part| add_scaled(&mut whole, part, 1.0));
        let length = dot(&whole, &whole).sqrt().max(1e-18);
        parts.as_flattened_mut().iter_mut().for_each(|value| *value /= length);
        parts
    }

    /// The unit vector of each row, one after another. A row's vector does not depend on the rows beside it.
    pub fn place(&self, rows: &[u8]) -> Vec<f32> {
        let Axes { recipe, mean, .. } = &self.axes;
        let centred = recipe.centred(rows.chunks(recipe.row_bytes()), mean);
        let mut vectors = Matrix::new(&centred, recipe.features()).times(&self.projection);
        vectors.chunks_exact_mut(DIMENSIONS).for_each(|vector| set_length(vector, 1.0));
        vectors
    }
}

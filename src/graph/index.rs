//! What an index holds, building it, and adding to it.

use super::diffusion::{self, PROFILE_LENGTH};
use super::links::{Link, Shortlist, keep_best, normalise};
use super::neighbours::nearest_with_progress;
use super::space::{Axes, DIMENSIONS, Recipe, Space};
use super::walks::Walks;
use crate::matrix::{dot, set_length};
use crate::methods::vocabulary::MINIATURE_BYTES;
use crate::signed_bytes::{Widened, inverse_length, quantise};

/// Nearest others that each picture is linked to.
pub const NEIGHBOURS: usize = 15;

/// Rows placed in the space at once.
const BATCH: usize = 128;

/// A picture's place in the collection's space, in signed bytes.
pub type Vector = [u8; DIMENSIONS];

/// A picture in 8x8 greys, by which its copies are known.
pub type Miniature = [u8; MINIATURE_BYTES];

/// Everything that a search by `vocabulary` or `best` needs. A picture is known by its *slot*, the number of its row.
#[derive(Clone)]
pub struct Index {
    pub(super) space: Space,
    /// The slots from here on were appended.
    pub(super) built: usize,
    pub(super) vectors: Vec<Vector>,
    pub(super) miniatures: Vec<Miniature>,
    /// Nearest first. The weight is the uncentred cosine, which is not known for an appended picture.
    pub(super) neighbours: Vec<[Link; NEIGHBOURS]>,
    pub(super) walks: Walks,
    pub(super) inverse_lengths: Vec<f32>,
    /// The same for the vectors without whitening.
    plain_inverse_lengths: Vec<f32>,
}

impl Index {
    /// Indexes `rows`, each of [`Recipe::row_bytes`], and tells `progress` what share is done. The same rows always
    /// give the same index.
    ///
    /// # Panics
    /// If the last row is not whole.
    pub fn build(recipe: Recipe, rows: &[u8], progress: &mut dyn FnMut(f32)) -> Self {
        let width = recipe.row_bytes();
        let space = Space::new(Axes::learn(recipe, rows));
        let mut vectors = Vec::with_capacity(rows.len() / width * DIMENSIONS);
        for (index, batch) in rows.chunks(BATCH * width).enumerate() {
            progress(0.05 + 0.1 * (index * BATCH * width) as f32 / rows.len() as f32);
            vectors.extend(space.place(batch));
        }
        let nearest = nearest_with_progress(&vectors, DIMENSIONS, NEIGHBOURS, &mut |done| progress(0.15 + 0.4 * done));
        let vectors = vectors.chunks_exact(DIMENSIONS).map(to_vector).collect();
        let profiles = diffusion::profiles(&nearest, &mut |done| progress(0.55 + 0.4 * done));

        let link = |(mut list, row): (Vec<(u32, f32)>, &[u8])| {
            let cosine_with = recipe.uncentred_cosine_with(row);
            list.iter_mut().for_each(|(slot, cosine)| *cosine = cosine_with(&rows[*slot as usize * width..][..width]));
            Link::pack(&list)
        };
        let neighbours = nearest.into_iter().zip(rows.chunks_exact(width)).map(link).collect();
        let miniatures = rows.chunks_exact(width).map(miniature_of).collect();
        let index = Self::assemble(space, rows.len() / width, vectors, miniatures, neighbours, profiles);
        progress(1.0);
        index
    }

    /// Adds what follows from the stored parts.
    pub(super) fn assemble(
        space: Space,
        built: usize,
        vectors: Vec<Vector>,
        miniatures: Vec<Miniature>,
        neighbours: Vec<[Link; NEIGHBOURS]>,
        profiles: Vec<[Link; PROFILE_LENGTH]>,
    ) -> Self {
        let mut index = Self {
            space,
            built,
            vectors,
            miniatures,
            neighbours,
            walks: Walks::of(profiles),
            inverse_lengths: Vec::new(),
            plain_inverse_lengths: Vec::new(),
        };
        (0..index.len()).for_each(|slot| index.enter(slot));
        index
    }

    fn enter(&mut self, slot: usize) {
        self.inverse_lengths.push(inverse_length(&self.vectors[slot]));
        let plain = self.unwhitened(&self.vectors[slot]);
        self.plain_inverse_lengths.push(1.0 / dot(&plain, &plain).sqrt().max(1e-18));
    }

    /// The number of slots.
    pub fn len(&self) -> usize {
        self.vectors.len()
    }

    /// Whether there are no slots.
    pub fn is_empty(&self) -> bool {
        self.vectors.is_empty()
    }

    /// Adds a row that searches find at once, and returns its slot. It borrows its profile from its neighbours and
    /// changes none of theirs, so results are provisional until the next build.
    ///
    /// # Panics
    /// If the row is not of [`Recipe::row_bytes`].
    pub fn append(&mut self, row: &[u8]) -> u32 {
        let (slot, vector) = (self.len(), self.vector_of(row));
        let nearest = Shortlist::of(&self.cosines(&vector), NEIGHBOURS);
        let mut profile = self.walks.borrowed_profile(&nearest);
        keep_best(&mut profile, PROFILE_LENGTH - 1);
        // The less it is like any other picture, the more it stands for itself, and so gathers later additions.
        let strangeness = 1.0 - nearest.first().map_or(0.0, |nearest| nearest.1);
        profile.push((slot as u32, strangeness.max(0.0)));
        normalise(&mut profile);
        self.vectors.push(vector);
        self.miniatures.push(miniature_of(row));
        self.neighbours.push(Link::pack(&nearest));
        self.walks.push(&profile);
        self.enter(slot);
        slot as u32
    }

    /// The linked pairs whose rows have at least this cosine, each once with the lower slot first, in order of slots.
    /// One of a pair is among the other's `nearest` neighbours.
    ///
    /// These cosines are uncentred, so a threshold such as [`super::SAME_SUBJECT`] means the same in every collection.
    /// Appended rows take part only after the next build.
    pub fn similar_pairs(&self, least_cosine: f32, nearest: usize) -> Vec<(u32, u32, f32)> {
        let mut pairs = Vec::new();
        for (slot, links) in (0..).zip(&self.neighbours[..self.built]) {
            let near = Link::unpack(links).take(nearest).filter(|(_, cosine)| *cosine >= least_cosine);
            pairs.extend(near.map(|(other, cosine)| (other.min(slot), other.max(slot), cosine)));
        }
        pairs.sort_by_key(|pair| (pair.0, pair.1));
        pairs.dedup_by_key(|pair| (pair.0, pair.1));
        pairs
    }

    pub(super) fn vector_of(&self, row: &[u8]) -> Vector {
        to_vector(&self.space.place(row))
    }

    /// The cosine of `vector` with each slot's, as the graph has it.
    pub(super) fn cosines(&self, vector: &Vector) -> Vec<f32> {
        self.scan(&Widened::new(vector), inverse_length(vector), &self.inverse_lengths)
    }

    /// The same without whitening. That helps the graph find the nearest pictures, but alone it ranks far ones worse.
    pub(super) fn plain_cosines(&self, vector: &Vector) -> Vec<f32> {
        // No weight is under 0.8, so the query still fits 16 bits after it has undone the others' weights too.
        const LENGTH: f32 = 16_384.0;
        let mut plain = self.unwhitened(vector);
        set_length(&mut plain, LENGTH);
        self.scan(&Widened::rounded(&self.space.unwhitened(plain)), 1.0 / LENGTH, &self.plain_inverse_lengths)
    }

    fn unwhitened(&self, vector: &Vector) -> [f32; DIMENSIONS] {
        self.space.unwhitened(vector.map(|byte| f32::from(byte as i8)))
    }

    fn scan(&self, query: &Widened, factor: f32, inverse_lengths: &[f32]) -> Vec<f32> {
        let others = self.vectors.iter().zip(inverse_lengths);
        others.map(|(other, inverse_length)| query.dot(other) * (inverse_length * factor)).collect()
    }

    /// Every slot's vector without whitening, one after another. Their cosines are the ranking without re-ranking.
    pub fn plain_vectors(&self) -> Vec<f32> {
        let scaled = |(vector, factor): (&Vector, &f32)| {
            let factor = *factor;
            self.unwhitened(vector).map(|value| value * factor)
        };
        self.vectors.iter().zip(&self.plain_inverse_lengths).flat_map(scaled).collect()
    }
}

pub fn miniature_of(row: &[u8]) -> Miniature {
    *row.first_chunk().expect("a whole row")
}

fn to_vector(values: &[f32]) -> Vector {
    quantise(values).try_into().expect("one vector")
}

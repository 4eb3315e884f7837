//! The assignment kernel: which centroid is nearest to a point.

use wide::f32x4;

/// Centroids compared in one pass over a point, as two vectors of four.
const BLOCK: usize = 8;

/// Centroids laid out so that a point meets several of them at once.
pub struct Centroids {
    /// For each block of centroids, for each dimension, the block's values.
    blocks: Vec<[f32x4; 2]>,
    dimensions: usize,
}

/// The answer of [`Centroids::nearest`].
pub struct Nearest {
    /// Which centroid; the first of several that tie.
    pub index: usize,
    /// The squared distance to it.
    pub squared: f32,
    /// The squared distance to the second nearest, infinite if there is none.
    pub runner_up: f32,
}

impl Centroids {
    /// Lays out `centroids`, which holds vectors of `dimensions` values.
    pub fn new(centroids: &[f32], dimensions: usize) -> Self {
        let blocks = centroids.chunks(BLOCK * dimensions).flat_map(|block| {
            (0..dimensions).map(move |dimension| {
                let value = |lane: usize| block.get(lane * dimensions + dimension).copied().unwrap_or(f32::INFINITY);
                [0, 4].map(|first| f32x4::from(std::array::from_fn::<_, 4, _>(|lane| value(first + lane))))
            })
        });
        Self { blocks: blocks.collect(), dimensions }
    }

    /// The centroid nearest to `point` by squared Euclidean distance.
    #[inline]
    pub fn nearest(&self, point: &[f32]) -> Nearest {
        let mut race = Race::new();
        for block in self.blocks.chunks_exact(self.dimensions) {
            let mut totals = [f32x4::ZERO; 2];
            for (values, &coordinate) in block.iter().zip(point) {
                for (total, value) in totals.iter_mut().zip(values) {
                    let difference = *value - f32x4::splat(coordinate);
                    *total += difference * difference;
                }
            }
            race.enter(totals);
        }
        race.winner()
    }
}

/// The two smallest distances so far. Each lane keeps its own two, so there is no branch to mispredict.
#[derive(Clone, Copy)]
pub(super) struct Race {
    best: f32x4,
    second: f32x4,
    best_index: f32x4,
    next_index: f32x4,
}

impl Race {
    #[inline(always)]
    pub fn new() -> Self {
        let far = f32x4::splat(f32::INFINITY);
        Self { best: far, second: far, best_index: f32x4::ZERO, next_index: f32x4::from([0.0, 1.0, 2.0, 3.0]) }
    }

    /// Takes the squared distances to the next block of centroids.
    #[inline(always)]
    pub fn enter(&mut self, block: [f32x4; 2]) {
        for squares in block {
            self.best_index = squares.simd_lt(self.best).select(self.next_index, self.best_index);
            self.second = self.second.fast_min(self.best.fast_max(squares));
            self.best = self.best.fast_min(squares);
            self.next_index += f32x4::splat(4.0);
        }
    }

    #[inline(always)]
    pub fn winner(&self) -> Nearest {
        let Self { best, second, best_index, .. } = *self;
        let squared = smallest(best);
        let index = smallest(best.simd_eq(f32x4::splat(squared)).select(best_index, f32x4::splat(f32::INFINITY)));
        let runner_up = smallest(best_index.simd_eq(f32x4::splat(index)).select(second, best));
        Nearest { index: index as usize, squared, runner_up }
    }
}

#[inline]
fn smallest(lanes: f32x4) -> f32 {
    let [p, q, r, s] = lanes.to_array().map(f32x4::splat);
    p.fast_min(q).fast_min(r.fast_min(s)).to_array()[0]
}

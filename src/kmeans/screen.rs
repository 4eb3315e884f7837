//! Finding nearest centroids with the 16-bit matrix product, wherever its rounding cannot change the answer.
//!
//! A squared distance is |a|² + |b|² - 2ab, and only the last term depends on both. That is several times quicker than
//! summing differences.

use bytemuck::cast;
use wide::f32x8;

use super::nearest::{Nearest, Race};
use crate::matrix::{LANES, Matrix, add_scaled, dot};

/// With fewer of either, preparing the product costs more than it saves.
const LEAST_DIMENSIONS: usize = 64;
const LEAST_CENTROIDS: usize = 8;
/// Points that are multiplied at once, few enough to stay in the nearest cache.
const BATCH: usize = 24;

/// The points around their mean, which keeps them short and so keeps the rounding small.
pub struct Screen {
    mean: Vec<f32>,
    points: Matrix,
    squares: Vec<f32>,
}

/// `vectors` less `mean`, and the square of each.
fn centred(vectors: &[f32], mean: &[f32]) -> (Matrix, Vec<f32>) {
    let mut centred = vectors.to_vec();
    centred.chunks_exact_mut(mean.len()).for_each(|vector| add_scaled(vector, mean, -1.0));
    (Matrix::new(&centred, mean.len()), centred.chunks_exact(mean.len()).map(|vector| dot(vector, vector)).collect())
}

impl Screen {
    pub fn if_worthwhile(points: &[f32], dimensions: usize, k: usize) -> Option<Self> {
        (dimensions >= LEAST_DIMENSIONS && k >= LEAST_CENTROIDS).then(|| {
            let (mut mean, share) = (vec![0.0; dimensions], dimensions as f32 / points.len() as f32);
            points.chunks_exact(dimensions).for_each(|point| add_scaled(&mut mean, point, share));
            let (points, squares) = centred(points, &mean);
            Self { mean, points, squares }
        })
    }

    /// For each of the `chosen` points its nearest centroid, unless that is too close to call. The distance to it is
    /// rounded up, and that to the runner-up down.
    pub fn nearest(&self, chosen: &[u32], centroids: &[f32]) -> Vec<Option<Nearest>> {
        let (centroids, mut centroid_squares) = centred(centroids, &self.mean);
        let (panels, largest) = (centroids.panels(), centroid_squares.iter().copied().fold(0.0, f32::max));
        let (product_error, sum_error) = (Matrix::error(self.mean.len()), 4.0 * self.mean.len() as f32 * f32::EPSILON);
        let decide = |(&number, race): (&u32, &Race)| {
            let (square, Nearest { index, squared, runner_up }) = (self.squares[number as usize], race.winner());
            let error = 2.0 * product_error * (square * largest).sqrt() + sum_error * (square + largest) + 1e-20;
            let (squared, runner_up) = (square + squared + error, square + runner_up - error);
            (squared < runner_up).then_some(Nearest { index, squared, runner_up })
        };
        // The lanes that fill the last panel never win.
        centroid_squares.resize(panels.len() * LANES, f32::INFINITY);
        let mut answers = Vec::with_capacity(chosen.len());
        for batch in chosen.chunks(BATCH) {
            let mut races = [Race::new(); BATCH];
            for (panel, squares) in panels.iter().zip(centroid_squares.as_chunks::<LANES>().0) {
                panel.multiply_chosen(
                    &self.points,
                    batch,
                    #[inline(always)]
                    |place, dots| races[place].enter(cast(f32x8::from(*squares) - dots * 2.0)),
                );
            }
            answers.extend(batch.iter().zip(&races).map(decide));
        }
        answers
    }
}

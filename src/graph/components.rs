//! Principal components, by orthogonal iteration from random directions.

use rand::Rng;

use crate::matrix::{LANES, Matrix, add_scaled, dot, set_length};
use crate::random::seeded;

/// The leading quarter of the components get this many iterations to themselves, as their weights differ most.
const LEADING_ITERATIONS: usize = 8;
/// The others need not be exact: they only have to span most of the remaining variance.
const ITERATIONS: usize = 2;
/// Variance pretended in every direction. Where the sample has none, the components stay random directions, which keep
/// some of what a later picture has that is new.
const BACKGROUND_VARIANCE: f32 = 1e-4;

/// `count` orthogonal unit vectors along which the `sample` of centred unit vectors varies most, and its variance along
/// each. `count` and `dimensions` are multiples of [`LANES`].
pub fn principal(sample: &[f32], dimensions: usize, count: usize) -> (Vec<f32>, Vec<f32>) {
    let random = &mut seeded(0);
    let mut components: Vec<f32> = (0..count * dimensions).map(|_| random.random::<f32>() - 0.5).collect();
    let size = sample.len() / dimensions;
    if size == 0 {
        orthonormalise(&mut components, dimensions);
        return (components, vec![0.0; count]);
    }
    let rows = Matrix::new(sample, dimensions);
    let (pictures, features) = (rows.panels(), Matrix::new(&transposed(sample, dimensions), size).panels());
    // A line for each component, with each picture's coordinate along it.
    let line = size.next_multiple_of(LANES);
    let coordinates = |components: &[f32]| Matrix::new(components, dimensions).times(&pictures);
    for improved in [count / 4; LEADING_ITERATIONS].into_iter().chain([count; ITERATIONS]) {
        let components = &mut components[..improved * dimensions];
        let mut next = Matrix::new(&coordinates(components), line).times(&features);
        add_scaled(&mut next, components, BACKGROUND_VARIANCE * size as f32);
        orthonormalise(&mut next, dimensions);
        components.copy_from_slice(&next);
    }
    let variances = coordinates(&components).chunks_exact(line).map(|line| dot(line, line) / size as f32).collect();
    (components, variances)
}

fn transposed(rows: &[f32], width: usize) -> Vec<f32> {
    let height = rows.len() / width;
    let mut columns = vec![0.0; rows.len()];
    // In strips, so that each line of the cache that is read gets used whole.
    for (strip, columns) in columns.chunks_exact_mut(LANES * height).enumerate() {
        for (y, row) in rows.chunks_exact(width).enumerate() {
            (0..LANES).for_each(|x| columns[x * height + y] = row[strip * LANES + x]);
        }
    }
    columns
}

/// Gram-Schmidt.
pub fn orthonormalise(vectors: &mut [f32], dimensions: usize) {
    for start in (0..vectors.len()).step_by(dimensions) {
        let (done, rest) = vectors.split_at_mut(start);
        let vector = &mut rest[..dimensions];
        for earlier in done.chunks_exact(dimensions) {
            add_scaled(vector, earlier, -dot(vector, earlier));
        }
        set_length(vector, 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_axes_that_hold_the_sample_come_first_and_the_rest_are_orthogonal_to_them() {
        // Nine vectors along axis 3, and one along axis 5.
        let mut sample = [[0.0; 16]; 10];
        sample.iter_mut().enumerate().for_each(|(index, vector)| vector[if index < 9 { 3 } else { 5 }] = 1.0);
        let (components, variances) = principal(sample.as_flattened(), 16, 8);
        assert!(components[3].abs() > 0.999 && components[16 + 5].abs() > 0.999);
        let expected = [0.9, 0.1, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        assert!(
            variances.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3),
            "{variances:?}"
        );
    }
}

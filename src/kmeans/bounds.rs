//! Bounds on distances, by which most points need not be compared with most centroids. A centroid that moves can come
//! no nearer to a point, and go no further from it, than it moved.

use super::Centroids;
use crate::distance::squared;

/// From so many dimensions, a bound for each centroid saves more than it costs.
const MANY_DIMENSIONS: usize = 64;

/// For each point, at least the distance to its own centroid, and at most that to the others.
pub struct Bounds {
    own: Vec<f32>,
    /// One for all other centroids (Hamerly), or one for each (Elkan). The point's own centroid has infinity.
    others: Vec<f32>,
    per_point: usize,
    /// Widens the bounds by more than rounding can add up to.
    slack: f32,
}

impl Bounds {
    pub fn new(points: usize, dimensions: usize, k: usize) -> Self {
        // They never take more memory than the points do.
        let per_point = if dimensions >= MANY_DIMENSIONS && k <= dimensions { k.max(1) } else { 1 };
        let slack = 2e-4 + 2.0 * dimensions as f32 * f32::EPSILON;
        Self { own: vec![f32::INFINITY; points], others: vec![0.0; points * per_point], per_point, slack }
    }

    /// What `layout.nearest` gives for point `number`, whose centroid was `previous`.
    #[inline]
    pub fn nearest(
        &mut self,
        number: usize,
        point: &[f32],
        previous: usize,
        centroids: &[f32],
        layout: &Centroids,
    ) -> usize {
        let (own, others) = (&mut self.own[number], &mut self.others[number * self.per_point..][..self.per_point]);
        let (more, less) = (1.0 + self.slack, 1.0 - self.slack);
        if others.iter().fold(true, |all, other| all & (*own < *other)) {
            return previous;
        }
        if let [other] = others {
            let nearest = layout.nearest(point);
            (*own, *other) = (nearest.squared.sqrt() * more, nearest.runner_up.sqrt() * less);
            return nearest.index;
        }
        let distance = |index: usize| squared(point, &centroids[index * point.len()..][..point.len()]).sqrt();
        let start = previous.min(others.len() - 1);
        let (mut best, mut least) = (start, distance(start));
        others[start] = least * less;
        for (index, bound) in others.iter_mut().enumerate().filter(|(index, _)| *index != start) {
            if *bound <= least * more {
                let found = distance(index);
                *bound = found * less;
                if found < least {
                    (best, least) = (index, found);
                }
            }
        }
        // These sums are rounded in another order than the layout's, which therefore decides a near tie.
        if others.iter().filter(|bound| **bound <= least * more).count() > 1 {
            best = layout.nearest(point).index;
            least = distance(best);
        }
        (*own, others[best]) = (least * more, f32::INFINITY);
        best
    }

    /// Follows the centroids, which moved by `shifts`.
    pub fn loosen(&mut self, clusters: &[u32], shifts: &[f32]) {
        for (own, &cluster) in self.own.iter_mut().zip(clusters) {
            *own += shifts.get(cluster as usize).unwrap_or(&0.0);
        }
        if self.per_point == 1 {
            let largest = shifts.iter().copied().fold(0.0, f32::max);
            return self.others.iter_mut().for_each(|other| *other -= largest);
        }
        for others in self.others.chunks_exact_mut(self.per_point) {
            others.iter_mut().zip(shifts).for_each(|(other, shift)| *other -= shift);
        }
    }
}

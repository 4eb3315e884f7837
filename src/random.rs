//! The one source of randomness. It is always seeded, and gives the same numbers on every platform.

use rand::SeedableRng;

/// The generator behind every random choice.
pub type Random = rand_pcg::Pcg32;

/// A generator that depends on `seed` alone.
pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// `count` different numbers below `population`, or all of them if there are fewer.
pub fn draw(random: &mut Random, population: usize, count: usize) -> Vec<usize> {
    rand::seq::index::sample(random, population, count.min(population)).into_vec()
}

//! The core of Lookalike: image search by picture.
//!
//! Everything outside `browser` is free of I/O, and builds and tests natively.

#[cfg(target_arch = "wasm32")]
pub mod browser;
pub mod collection;
pub mod copies;
pub mod distance;
pub mod evaluation;
pub mod exchange;
pub mod facts;
pub mod graph;
pub mod kmeans;
pub mod lessons;
pub mod library;
mod matrix;
pub mod methods;
pub mod own;
pub mod picture;
pub mod random;
pub mod sample;
pub mod search;
mod signed_bytes;

// In one program with the unit tests, so that the crate is optimised for testing once and not three times.
#[cfg(all(test, not(target_arch = "wasm32")))]
extern crate self as lookalike;
#[cfg(all(test, not(target_arch = "wasm32")))]
#[path = "../tests/native/mod.rs"]
mod tests;

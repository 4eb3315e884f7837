//! The core of Lookalike: image search by picture.
//!
//! Everything outside `browser` is free of I/O, and builds and tests natively.

pub mod distance;
pub mod graph;
pub mod kmeans;
mod matrix;
pub mod methods;
pub mod picture;
pub mod random;
pub mod sample;
mod signed_bytes;

//! The core's native tests. `src/lib.rs` includes them.

mod collection;
mod confirming;
mod copies;
mod deep;
mod formats;
mod graph;
mod library;
mod network;
mod originals;
mod pictures;
mod retrieval;
mod sample;
pub mod support;

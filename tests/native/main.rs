//! The core's native tests. They are one program, so that they are compiled once and keep every processor busy.
#![cfg(not(target_arch = "wasm32"))]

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

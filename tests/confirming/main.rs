//! Local features: finding the very thing, and not finding what is not there.
#![cfg(not(target_arch = "wasm32"))]

mod edits;
mod made_up;
mod real;
mod shelf;

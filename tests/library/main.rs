//! The library's rules, on a store in memory that can fail or stop at any write.
#![cfg(not(target_arch = "wasm32"))]

mod crashes;
mod export;
mod files;
mod folders;
mod importing;
mod indexes;
mod model;
mod restoring;
mod sealing;
mod unreadable;
mod workers;
mod world;

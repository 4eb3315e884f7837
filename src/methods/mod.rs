//! The search methods: from a picture to its descriptor.

mod catalogue;
pub mod codebook;
mod descriptor;
pub mod histogram;
pub mod local;
pub mod network;
pub mod psnr;
pub mod vocabulary;

pub use catalogue::Method;
pub use descriptor::{Describer, Kind, Weights};

//! The search methods: from a picture to its descriptor.

pub mod codebook;
pub mod deep;
mod descriptor;
pub mod histogram;
pub mod local;
mod method;
pub mod network;
pub mod psnr;
mod tensors;
pub mod vocabulary;

pub use descriptor::{Describer, Kind, Weights};
pub use method::Method;
pub use tensors::NetworkError;

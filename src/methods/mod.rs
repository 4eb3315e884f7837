//! The search methods: from a picture to its descriptor.

pub mod network;
pub mod vocabulary;

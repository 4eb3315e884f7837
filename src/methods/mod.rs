//! The search methods: from a picture to its descriptor.

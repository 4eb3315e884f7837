//! Pictures made by code: the built-in sample, and photo-like scenes for tests and benchmarks.
//!
//! The sample is a turntable set in the manner of COIL. Its objects share a few colours and shapes, and look different
//! from the front and the back, so that the simple methods confuse them and the strong ones do not. Only `libm` and
//! exactly rounded arithmetic are used, so every platform draws the same pixels.

mod camera;
mod lettering;
mod mesh;
mod objects;
mod paint;
mod scene;
mod studio;

pub use scene::scene;

use crate::picture::Picture;
use objects::OBJECTS;

/// The pictures of each object, evenly spread over a full turn.
pub const POSES: usize = 24;
/// The pictures in the sample.
pub const COUNT: usize = OBJECTS.len() * POSES;

fn degrees(index: usize) -> usize {
    index % POSES * (360 / POSES)
}

/// The path of a picture, such as `sample/red-mug/red-mug-015.png`: its folder is its category.
///
/// # Panics
/// If `index` is not below [`COUNT`].
pub fn path(index: usize) -> String {
    let name = OBJECTS[index / POSES].name;
    format!("sample/{name}/{name}-{:03}.png", degrees(index))
}

/// Draws a picture of the sample.
///
/// # Panics
/// If `index` is not below [`COUNT`].
pub fn render(index: usize) -> Picture {
    let parts = (OBJECTS[index / POSES].build)();
    studio::photograph(&parts, (degrees(index) as f32).to_radians())
}

//! Writing a picture as a file.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use jpeg_encoder::{ChromaSubsamplingMethod, ColorType, Encoder};

use super::Picture;

impl Picture {
    /// A baseline JPEG file of a `quality` from 1 to 100. Below 90, colour is kept at half the resolution.
    ///
    /// # Panics
    /// If a side is longer than [`MAX_SIDE`](super::MAX_SIDE), which no decoded picture's is.
    pub fn to_jpeg(&self, quality: u8) -> Vec<u8> {
        let [width, height] =
            [self.width(), self.height()].map(|side| u16::try_from(side).expect("JPEG holds the side"));
        let mut file = Vec::with_capacity(self.rgb().len() / 8);
        let mut encoder = Encoder::new(&mut file, quality);
        encoder.set_chroma_subsampling_method(ChromaSubsamplingMethod::Average);
        encoder.encode(self.rgb(), width, height, ColorType::Rgb).expect("sizes agree");
        file
    }

    /// A PNG file, compressed for speed.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Adaptive)
            .write_image(self.rgb(), self.width(), self.height(), ExtendedColorType::Rgb8)
            .expect("sizes agree");
        file
    }
}

//! Bindings for single pictures: reading, describing, comparing and drawing them.

use super::{Outcome, from_js, to_js};
use crate::collection::content_hash;
use crate::methods::codebook;
use crate::methods::psnr::Psnr;
use crate::picture::{self, Decoded, Format, Picture, Source};
use crate::{lessons, methods, sample};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// Refuses a file by its first bytes and its size, before the rest is read.
#[wasm_bindgen]
pub fn screen(head: &[u8], size: f64) -> Outcome<()> {
    Ok(picture::screen(head, size as u64).map(drop)?)
}

/// What a header says.
#[derive(Serialize, Tsify)]
pub struct Inspection {
    format: Format,
    mime: &'static str,
    /// The bytes of memory that reading it may take.
    memory: u64,
}

/// A file's bytes, copied into wasm memory once.
#[wasm_bindgen]
pub struct PictureFile {
    bytes: Vec<u8>,
    decoded: Option<(u32, u32, Vec<u8>)>,
}

#[wasm_bindgen]
impl PictureFile {
    /// Takes the bytes.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, decoded: None }
    }

    pub(super) fn source(&self) -> Source<'_> {
        let decoded =
            self.decoded.as_ref().map(|(width, height, rgba)| Decoded { width: *width, height: *height, rgba });
        Source { bytes: &self.bytes, decoded }
    }

    /// Its content hash.
    pub fn hash(&self) -> String {
        content_hash(&self.bytes)
    }

    /// Reads the header only.
    #[wasm_bindgen(unchecked_return_type = "Inspection")]
    pub fn inspect(&self) -> Outcome<JsValue> {
        let header = picture::inspect(&self.bytes)?;
        to_js(&Inspection { format: header.format, mime: header.format.mime(), memory: header.memory })
    }

    /// Takes the pixels of an AVIF or HEIC file, which are decoded elsewhere.
    #[wasm_bindgen(js_name = setDecoded)]
    pub fn set_decoded(&mut self, width: u32, height: u32, rgba: Vec<u8>) {
        self.decoded = Some((width, height, rgba));
    }

    /// All its pixels.
    pub fn decode(&self) -> Outcome<Pixels> {
        Ok(Pixels(picture::decode(self.source())?))
    }

    /// Its pixels, with the longer side at most `longest`.
    #[wasm_bindgen(js_name = decodeWithin)]
    pub fn decode_within(&self, longest: u32) -> Outcome<Pixels> {
        Ok(Pixels(picture::decode_within(self.source(), longest)?))
    }

    /// The same, on the ground that its thumbnail has.
    #[wasm_bindgen(js_name = decodeToShow)]
    pub fn decode_to_show(&self, longest: u32) -> Outcome<Pixels> {
        Ok(Pixels(picture::decode_to_show(self.source(), longest)?))
    }

    /// The pixels of its working copy.
    #[wasm_bindgen(js_name = workingPixels)]
    pub fn working_pixels(&self) -> Outcome<Pixels> {
        Ok(Pixels(picture::prepare(self.source())?.picture))
    }

    /// Its working copy, which may be the file itself.
    #[wasm_bindgen(js_name = workingCopy, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn working_copy(&self) -> Outcome<Vec<u8>> {
        Ok(picture::prepare(self.source())?.working_copy.unwrap_or_else(|| self.bytes.clone()))
    }
}

/// A decoded picture.
#[wasm_bindgen]
pub struct Pixels(pub(super) Picture);

#[wasm_bindgen]
impl Pixels {
    /// A picture of the built-in sample.
    pub fn sample(index: usize) -> Self {
        Self(sample::render(index))
    }

    /// A photo-like picture that depends on `seed` alone.
    pub fn scene(seed: u32, width: u32, height: u32) -> Self {
        Self(sample::scene(seed.into(), width.max(1), height.max(1)))
    }

    /// The default base image.
    #[wasm_bindgen(js_name = defaultBase)]
    pub fn default_base() -> Self {
        Self(methods::psnr::default_base())
    }

    /// A part, in fractions of the sides.
    pub fn cropped(&self, left: f64, top: f64, width: f64, height: f64) -> Self {
        Self(self.0.cropped([left, top, width, height]))
    }

    /// As a JPEG file.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn jpeg(&self, quality: u8) -> Vec<u8> {
        self.0.to_jpeg(quality)
    }

    /// As a PNG file.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn png(&self) -> Vec<u8> {
        self.0.to_png()
    }

    /// PSNR against `other`.
    #[wasm_bindgen(unchecked_return_type = "Psnr")]
    pub fn psnr(&self, other: &Pixels) -> Outcome<JsValue> {
        to_js(&Psnr::between(&self.0, &other.0))
    }

    /// Its LBG codebook.
    #[wasm_bindgen(unchecked_return_type = "number[][]")]
    pub fn codebook(&self, #[wasm_bindgen(unchecked_param_type = "number")] size: JsValue) -> Outcome<JsValue> {
        to_js(&codebook::describe(&self.0, from_js(size)?))
    }

    /// Every step of LBG on it.
    #[wasm_bindgen(js_name = lbgLesson, unchecked_return_type = "LbgLesson")]
    pub fn lbg_lesson(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number")] size: JsValue,
        lloyd: bool,
    ) -> Outcome<JsValue> {
        to_js(&lessons::lbg_lesson(&self.0, from_js(size)?, lloyd))
    }

    /// Whether `hit` shows what it does, step by step.
    #[wasm_bindgen(unchecked_return_type = "MatchLesson")]
    pub fn prove(&self, hit: &Pixels) -> Outcome<JsValue> {
        to_js(&lessons::match_lesson(&self.0, &hit.0))
    }

    /// Why `hit` is, or is not, near it.
    #[wasm_bindgen(unchecked_return_type = "Comparison")]
    pub fn compare(
        &self,
        hit: &Pixels,
        #[wasm_bindgen(unchecked_param_type = "number")] size: JsValue,
    ) -> Outcome<JsValue> {
        to_js(&lessons::compare(&self.0, &hit.0, from_js(size)?))
    }
}

/// The paths of the built-in sample's pictures.
#[wasm_bindgen(js_name = samplePaths)]
pub fn sample_paths() -> Vec<String> {
    (0..sample::COUNT).map(sample::path).collect()
}

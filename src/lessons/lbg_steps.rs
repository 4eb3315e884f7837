//! LBG on one picture, one split at a time.

use super::drawing_stride;
use crate::methods::codebook::{self, CodebookSize, Codevector, Lbg};
use crate::methods::psnr::Psnr;
use crate::picture::Picture;
use serde::Serialize;
use tsify::Tsify;

/// The codebook after a split.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LbgStep {
    /// Twelve numbers each.
    #[tsify(type = "number[][]")]
    pub codevectors: Vec<Codevector>,
    /// Where each codevector lies in the cloud.
    pub centroids: Vec<[f32; 2]>,
    /// The cluster of each drawn window.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub clusters: Vec<u8>,
    /// A PNG of the picture with each window replaced by its codevector.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    pub rebuilt: Vec<u8>,
    /// The total PSNR of the rebuilt picture.
    pub psnr: f64,
    /// Bits a pixel for the windows' indices alone.
    pub index_bits: f64,
    /// Bits a pixel with the codebook counted, at a byte a number.
    pub bits_per_pixel: f64,
}

/// A whole run.
#[derive(Debug, Serialize, Tsify)]
pub struct LbgLesson {
    /// A PNG of the picture as LBG sees it.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    pub picture: Vec<u8>,
    /// Its number of windows.
    pub windows: usize,
    /// The windows to draw, each as mean level and red minus blue.
    pub points: Vec<[f32; 2]>,
    /// From one codevector up to the codebook size.
    pub steps: Vec<LbgStep>,
}

/// Two of the twelve dimensions. The first is the direction of (1, ..., 1), along which the paper splits.
fn project(vector: &Codevector) -> [f32; 2] {
    let channel = |first: usize| vector[first..].iter().step_by(3).sum::<f32>() / 4.0;
    [(channel(0) + channel(1) + channel(2)) / 3.0, channel(0) - channel(2)]
}

/// Runs LBG on `picture`, with Lloyd iterations after each split if `lloyd`.
pub fn lbg_lesson(picture: &Picture, size: CodebookSize, lloyd: bool) -> LbgLesson {
    let small = codebook::shrink(picture);
    let (across, down) = (small.width() / 2, small.height() / 2);
    let seen = Picture::from_fn(2 * across, 2 * down, |x, y| small.pixel(x, y));
    let windows = codebook::windows(&seen);
    let stride = drawing_stride(windows.len());
    let step = |lbg: &Lbg| {
        let rebuilt = Picture::from_fn(seen.width(), seen.height(), |x, y| {
            let codevector = lbg.codebook()[usize::from(lbg.clusters()[(y / 2 * across + x / 2) as usize])];
            codevector.as_chunks::<3>().0[(y % 2 * 2 + x % 2) as usize].map(|level| level.round() as u8)
        });
        let index_bits = f64::from(lbg.codebook().len().ilog2()) / 4.0;
        LbgStep {
            codevectors: lbg.codebook().to_vec(),
            centroids: lbg.codebook().iter().map(project).collect(),
            clusters: lbg.clusters().iter().step_by(stride).copied().collect(),
            psnr: Psnr::between(&seen, &rebuilt).total,
            rebuilt: rebuilt.to_png(),
            index_bits,
            bits_per_pixel: index_bits + (8 * lbg.codebook().as_flattened().len()) as f64 / seen.pixels().len() as f64,
        }
    };
    let mut lbg = Lbg::new(&windows);
    let mut steps = vec![step(&lbg)];
    while lbg.codebook().len() < size.get() {
        lbg.split();
        if lloyd {
            lbg.refine();
        }
        steps.push(step(&lbg));
    }
    let points = windows.iter().step_by(stride).map(|window| project(&window.map(f32::from))).collect();
    LbgLesson { picture: seen.to_png(), windows: windows.len(), points, steps }
}
